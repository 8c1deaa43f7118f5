package io.weir.internal.memory;

import static io.weir.internal.memory.Memory.PAGE_SHIFT;
import static io.weir.internal.memory.PageSet.NONE;
import static io.weir.internal.store.PageStore.PAGE_WORDS;

import io.weir.internal.memory.Tally.Count;
import io.weir.internal.store.PageStore;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which page is in which frame. A <em>low</em> page, whose number is also a frame's, has that frame as its <em>home</em>.
 * When no frame is empty, one that has not been used for a while leaves for the store. The tables grow with the frames, and not
 * with the state.
 */
final class PageCache {
    /** The low bits of a page's last use count the times that the hand will pass it by. */
    private static final long MOST_CHANCES = 3;

    private static final long ONE_USE = MOST_CHANCES + 1;

    /** Uses this close together earn no chance: they are one message's. */
    private static final long ONE_VISIT = 16 * ONE_USE;

    /** A caller may hold the offsets of the last three pages that it used. */
    private static final long HELD = 3 * ONE_USE;

    private static final int MOST_PASSES = 64;

    private static final byte NO_COPY = 0;
    private static final byte CLEAN = 1;

    /** An outdated copy stays, so that the store can write the page in its place. */
    private static final byte STALE = 2;

    private final long[] words;
    private final int frames;
    private final @Nullable PageStore store;
    private final Tally tally;
    private final int mostCopies;

    private final PageSet freeLowPages;
    private final PageSet emptyFrames;

    /** The frames that are empty and are the homes of free pages. */
    private final PageSet vacant;

    // These are empty without a store. Page numbers are dense, so their low bits spread well.
    private final int[] pageIn;
    private final int[] firstInBucket;
    private final int[] nextInBucket;
    private final long[] lastUse;

    /** By frame, what the store has of its page. */
    private final byte[] copy;

    private int copies;
    private int pagesAtHome;
    private long uses;
    private int hand;

    PageCache(long[] words, MemorySize size, @Nullable PageStore store, Tally tally) {
        this.words = words;
        this.store = store;
        this.tally = tally;
        frames = size.frames();
        mostCopies = size.mostCopies();
        freeLowPages = new PageSet(frames);
        emptyFrames = new PageSet(frames);
        vacant = new PageSet(frames);
        int tracked = store == null ? 0 : frames;
        pageIn = new int[tracked];
        firstInBucket = new int[Integer.highestOneBit(tracked) * 2];
        nextInBucket = new int[tracked];
        lastUse = new long[tracked];
        copy = new byte[tracked];
        Arrays.fill(pageIn, NONE);
        Arrays.fill(firstInBucket, NONE);
    }

    int residentPages() {
        return frames - emptyFrames.size();
    }

    boolean areLowPagesAtHome() {
        return pagesAtHome == frames - freeLowPages.size();
    }

    boolean hasCopies() {
        return copies > 0;
    }

    boolean isFree(int lowPage) {
        return freeLowPages.contains(lowPage);
    }

    /** The free low page to use next, or {@code NONE}. */
    int freeLowPage() {
        return vacant.size() > 0 ? vacant.least() : freeLowPages.least();
    }

    /** The page's frame, or {@code NONE}. */
    int find(int page) {
        if (store == null) {
            return page;
        }
        int frame = firstInBucket[page & (firstInBucket.length - 1)];
        while (frame != NONE && pageIn[frame] != page) {
            frame = nextInBucket[frame];
        }
        return frame;
    }

    void use(int frame) {
        long last = lastUse[frame];
        uses += ONE_USE;
        long chances = last & MOST_CHANCES;
        lastUse[frame] = uses | (uses - last > ONE_VISIT ? Math.min(chances + 1, MOST_CHANCES) : chances);
    }

    /** Gives a frame to a page that was free, and returns it. */
    int adopt(int page) {
        int frame = frameFor(page);
        if (page < frames) {
            freeLowPages.remove(page);
            vacant.remove(page);
        }
        enter(frame, page);
        return frame;
    }

    /** Brings a page in from the store, and returns its frame. */
    int load(int page) {
        int frame = frameFor(page);
        disk().read(page, words, frame << PAGE_SHIFT);
        tally.add(Count.PAGES_READ, 1);
        enter(frame, page);
        copy[frame] = CLEAN;
        // Under a limit, the store has room for only so many pages that are in memory too.
        if (++copies > mostCopies) {
            dropCopy(frame);
        }
        return frame;
    }

    /** Notes that a frame is about to change. */
    void soil(int frame) {
        if (copies > 0 && copy[frame] == CLEAN) {
            copy[frame] = STALE;
        }
    }

    void dropCopy(int frame) {
        if (copies > 0 && copy[frame] != NO_COPY) {
            copy[frame] = NO_COPY;
            copies--;
            disk().discard(pageIn[frame]);
        }
    }

    /** Frees a page, wherever it is. */
    void discard(int page) {
        int frame = find(page);
        if (page < frames) {
            freeLowPages.add(page);
            if (emptyFrames.contains(page)) {
                vacant.add(page);
            }
        }
        if (frame == NONE) {
            disk().discard(page);
        } else {
            dropCopy(frame);
            leave(frame, page);
        }
    }

    /** Copies a page, wherever it is, and moves nothing. */
    void peek(int page, long[] to, int offset) {
        int frame = find(page);
        if (frame == NONE) {
            disk().read(page, to, offset);
        } else {
            System.arraycopy(words, frame << PAGE_SHIFT, to, offset, PAGE_WORDS);
        }
    }

    /** Whether a high page is in use. */
    boolean exists(int page) {
        return find(page) != NONE || disk().has(page);
    }

    /**
     * Makes a frame hold its own page, if that is in use, and leaves the store no copy of what it then holds. Some frame
     * must be empty, and no offset may be held. It returns whether any page moved.
     */
    boolean bringHome(int home) {
        boolean moves = !isFree(home) && pageIn[home] != home;
        if (moves) {
            if (pageIn[home] != NONE) {
                move(home, frameFor(pageIn[home]));
            }
            int frame = find(home);
            if (frame == NONE) {
                load(home);
            } else {
                move(frame, home);
            }
        }
        dropCopy(home);
        return moves;
    }

    /** Forgets what every frame holds. */
    void clear() {
        for (int frame = 0; frame < frames; frame++) {
            freeLowPages.remove(frame);
            vacant.remove(frame);
            if (pageIn[frame] != NONE) {
                leave(frame, pageIn[frame]);
            }
        }
    }

    private void move(int from, int to) {
        int page = pageIn[from];
        dropCopy(from);
        leave(from, page);
        System.arraycopy(words, from << PAGE_SHIFT, words, to << PAGE_SHIFT, PAGE_WORDS);
        enter(to, page);
    }

    /** An empty frame: the page's home, or the one that is least likely to be wanted as another's. */
    private int frameFor(int page) {
        if (page < frames && emptyFrames.contains(page)) {
            return page;
        }
        if (emptyFrames.size() == 0) {
            return evict();
        }
        return vacant.size() > 0 ? vacant.greatest() : emptyFrames.greatest();
    }

    private int evict() {
        int victim = nextVictim();
        if (copy[victim] != CLEAN) {
            disk().write(pageIn[victim], words, victim << PAGE_SHIFT);
            tally.add(Count.PAGES_WRITTEN, 1);
        }
        copies -= copy[victim] == NO_COPY ? 0 : 1;
        copy[victim] = NO_COPY;
        leave(victim, pageIn[victim]);
        return victim;
    }

    /**
     * The clock algorithm: events that are read once do not push out the keys and their index, and pages that are left alone
     * go to the store in about the order that they came.
     */
    private int nextVictim() {
        for (int passes = 0; ; passes++) {
            int frame = hand;
            hand = hand + 1 == frames ? 0 : hand + 1;
            long chances = lastUse[frame] & MOST_CHANCES;
            if (chances > 0 && passes < MOST_PASSES) {
                lastUse[frame]--;
            } else if (uses - (lastUse[frame] - chances) >= HELD) {
                return frame;
            }
        }
    }

    private void enter(int frame, int page) {
        emptyFrames.remove(frame);
        vacant.remove(frame);
        pagesAtHome += frame == page ? 1 : 0;
        if (store != null) {
            int bucket = page & (firstInBucket.length - 1);
            pageIn[frame] = page;
            nextInBucket[frame] = firstInBucket[bucket];
            firstInBucket[bucket] = frame;
            uses += ONE_USE;
            lastUse[frame] = uses;
        }
    }

    private void leave(int frame, int page) {
        emptyFrames.add(frame);
        if (freeLowPages.contains(frame)) {
            vacant.add(frame);
        }
        pagesAtHome -= frame == page ? 1 : 0;
        if (store == null) {
            return;
        }
        int bucket = page & (firstInBucket.length - 1);
        if (firstInBucket[bucket] == frame) {
            firstInBucket[bucket] = nextInBucket[frame];
        } else {
            int before = firstInBucket[bucket];
            while (nextInBucket[before] != frame) {
                before = nextInBucket[before];
            }
            nextInBucket[before] = nextInBucket[frame];
        }
        pageIn[frame] = NONE;
    }

    private PageStore disk() {
        return Objects.requireNonNull(store);
    }
}
