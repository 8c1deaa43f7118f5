package io.weir.internal.memory;

import static io.weir.internal.memory.Memory.PAGE_SHIFT;
import static io.weir.internal.store.PageStore.PAGE_WORDS;

import io.weir.internal.memory.Tally.Count;
import io.weir.internal.store.PageStore;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides which pages are in the frames that are not pinned: the least recently used one leaves. Its tables grow with
 * the frames and not with the state. Pages and frames are both numbered from the first that is not pinned, so a page's
 * number is its slot in the store.
 */
final class PageCache {
    private static final int NONE = -1;

    private final long[] words;
    private final int pinned;
    private final @Nullable PageStore store;
    private final Tally tally;

    private final int[] pageIn;
    private final boolean[] dirty;

    // A chained hash of the resident pages. Page numbers are dense, so their low bits spread well.
    private final int[] firstInBucket;
    private final int[] nextInBucket;

    // A ring of all frames: `newer` leads from the newest round to the oldest.
    private final int[] newer;
    private final int[] older;
    private int newest;
    private int emptyFrames;

    /** Starts with each page in the frame of its own number, which is where it is until the first one leaves. */
    PageCache(long[] words, int pinned, @Nullable PageStore store, Tally tally) {
        this.words = words;
        this.pinned = pinned;
        this.store = store;
        this.tally = tally;
        int frames = words.length / PAGE_WORDS - pinned;
        pageIn = new int[frames];
        dirty = new boolean[frames];
        firstInBucket = new int[Integer.highestOneBit(frames) * 2];
        nextInBucket = new int[frames];
        newer = new int[frames];
        older = new int[frames];
        Arrays.fill(firstInBucket, NONE);
        Arrays.fill(dirty, true);
        for (int frame = 0; frame < frames; frame++) {
            enter(frame, frame);
            newer[frame] = (frame + 1) % frames;
            older[frame] = (frame + frames - 1) % frames;
        }
        newest = frames - 1;
    }

    int emptyFrames() {
        return emptyFrames;
    }

    int offsetToRead(long address) {
        return offsetOf(touch(pageOf(address), true)) + (int) (address & (PAGE_WORDS - 1));
    }

    int offsetToWrite(long address) {
        int offset = offsetToRead(address);
        dirty[newest] = true;
        return offset;
    }

    /** Gives a frame to a page whose old content does not matter. */
    void adopt(long address) {
        dirty[touch(pageOf(address), false)] = true;
    }

    /** Frees the frame, if any, of a page whose content does not matter. */
    void discard(long address) {
        int frame = find(pageOf(address));
        if (frame != NONE) {
            leave(frame);
            makeNewest(frame);
            newest = older[frame];
        }
    }

    private int touch(int page, boolean needsContent) {
        if (pageIn[newest] != page) {
            int frame = find(page);
            if (frame == NONE) {
                replaceOldest(page, needsContent);
            } else {
                tally.add(Count.PAGE_HITS, 1);
                makeNewest(frame);
            }
        }
        return newest;
    }

    private void replaceOldest(int page, boolean needsContent) {
        PageStore disk = Objects.requireNonNull(store);
        int frame = newer[newest];
        if (pageIn[frame] != NONE) {
            if (dirty[frame]) {
                disk.write(pageIn[frame], words, offsetOf(frame));
                tally.add(Count.PAGES_WRITTEN, 1);
            }
            leave(frame);
        }
        if (needsContent) {
            disk.read(page, words, offsetOf(frame));
            tally.add(Count.PAGES_READ, 1);
        }
        dirty[frame] = false;
        emptyFrames--;
        enter(frame, page);
        newest = frame;
    }

    private void makeNewest(int frame) {
        if (frame == newest) {
            return;
        }
        newer[older[frame]] = newer[frame];
        older[newer[frame]] = older[frame];
        int oldest = newer[newest];
        newer[frame] = oldest;
        older[oldest] = frame;
        older[frame] = newest;
        newer[newest] = frame;
        newest = frame;
    }

    private int find(int page) {
        int frame = firstInBucket[bucketOf(page)];
        while (frame != NONE && pageIn[frame] != page) {
            frame = nextInBucket[frame];
        }
        return frame;
    }

    private void enter(int frame, int page) {
        pageIn[frame] = page;
        nextInBucket[frame] = firstInBucket[bucketOf(page)];
        firstInBucket[bucketOf(page)] = frame;
    }

    private void leave(int frame) {
        int bucket = bucketOf(pageIn[frame]);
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
        emptyFrames++;
    }

    private int bucketOf(int page) {
        return page & (firstInBucket.length - 1);
    }

    private int pageOf(long address) {
        return (int) (address >>> PAGE_SHIFT) - pinned;
    }

    private int offsetOf(int frame) {
        return (frame + pinned) << PAGE_SHIFT;
    }
}
