package io.weir.internal.memory;

/**
 * Undoes a spill, a few pages at a time, once the state fits in memory again: it empties the store and moves every low
 * page to its home frame, after which their addresses need no translation. High pages that are still in use stay in the
 * frames of free ones.
 */
final class SpillReloader {
    /** Looking at this many pages costs about what moving one does. */
    private static final int LOOKS_PER_MOVE = 32;

    private final PageCache cache;
    private final HighPages highPages;
    private final int frames;
    private int nextLow;
    private int nextHigh;

    SpillReloader(PageCache cache, HighPages highPages, int frames) {
        this.cache = cache;
        this.highPages = highPages;
        this.frames = frames;
    }

    /** Does about this many moves, and returns whether all is done. No offset may be held. */
    boolean step(int moves, int usedPages) {
        for (int looks = moves * LOOKS_PER_MOVE; looks > 0; ) {
            boolean moved;
            if (highPages.dropList()) {
                moved = true;
            } else if (!cache.areLowPagesAtHome() || cache.hasCopies()) {
                nextLow = nextLow + 1 == frames ? 0 : nextLow + 1;
                moved = cache.bringHome(nextLow);
            } else if (cache.residentPages() < usedPages) {
                nextHigh = nextHigh < frames || nextHigh + 1 >= highPages.end() ? frames : nextHigh + 1;
                moved = cache.find(nextHigh) == PageSet.NONE && cache.exists(nextHigh);
                if (moved) {
                    cache.dropCopy(cache.load(nextHigh));
                }
            } else {
                return true;
            }
            looks -= moved ? LOOKS_PER_MOVE : 1;
        }
        return false;
    }
}
