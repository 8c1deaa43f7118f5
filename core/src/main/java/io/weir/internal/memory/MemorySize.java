package io.weir.internal.memory;

import static io.weir.internal.store.PageStore.PAGE_BYTES;
import static io.weir.internal.store.PageStore.PAGE_WORDS;

import io.weir.internal.store.StoreBuffers;

/**
 * How one shard's share of the cap and of the spill limit turn into pages.
 *
 * @param frames the pages of state that fit in memory
 * @param storeSlots the pages that the store may hold; zero if there is none
 * @param snapshotPages kept back for a snapshot that is written while the stream runs
 */
public record MemorySize(int frames, int storeSlots, StoreBuffers spillBuffers, int snapshotPages, int stages) {
    public static final long LEAST_BYTES_WITH_SPILL = 8 << 10;
    public static final long LEAST_BYTES_WITHOUT_SPILL = 64 << 10;
    public static final long LEAST_SPILL_BYTES = 64 << 10;

    /** The frames are one {@code long[]}. */
    public static final long MOST_BYTES = 16L << 30;

    /** The key index's directory, the timelines' tables of open segments and recent generations, and the free frames. */
    private static final int DIRECTORY_BYTES_PER_FRAME = 10;

    /** The page cache's tables, which only a spill needs. */
    private static final int CACHE_BYTES_PER_FRAME = 26;

    private static final int FIXED_BOOKKEEPING_BYTES = 1024;

    /** A little under what an address can name, so that a table of them all is one mapping. */
    private static final int MOST_PAGES = (int) ((1L << Memory.ADDRESS_BITS) / PAGE_WORDS / 64 * 61);

    private static final int HEADROOM_SHARE = 16;
    private static final int MOST_SNAPSHOT_PAGES = 1600;
    private static final int LEAST_VIEW_FRAMES = 8;

    /** Sizes a shard whose store may hold {@code spillBytes}, which is zero if it has no store. */
    public static MemorySize of(long capBytes, long spillBytes) {
        return of(capBytes, spillBytes, 1);
    }

    /** As the other form, for a memory that several stages share. Each has directories of its own. */
    public static MemorySize of(long capBytes, long spillBytes, int stages) {
        int perFrame = DIRECTORY_BYTES_PER_FRAME * stages + (spillBytes == 0 ? 0 : CACHE_BYTES_PER_FRAME);
        int pages = (int) ((capBytes - FIXED_BOOKKEEPING_BYTES) / (PAGE_BYTES + perFrame));
        StoreBuffers buffers = StoreBuffers.forSpill(pages);
        int snapshotPages = Math.min(MOST_SNAPSHOT_PAGES, pages / 128);
        int frames = pages - snapshotPages - (spillBytes == 0 ? 0 : buffers.pages());
        return new MemorySize(
                frames, (int) Math.min(spillBytes / PAGE_BYTES, MOST_PAGES - frames), buffers, snapshotPages, stages);
    }

    /** The pages that may be in use at once. */
    public int capacityPages() {
        return frames + storeSlots - overlapPages();
    }

    /** The pages that inputs and optional hash tables leave to the rows that are on their way between stages. */
    public int headroomPages() {
        return stages > 1 ? capacityPages() / HEADROOM_SHARE : 0;
    }

    /** The pages that may be in memory and in the store at once. One more is, while two change places. */
    int mostCopies() {
        return overlapPages() - 1;
    }

    public long bookkeepingBytes() {
        int perFrame = DIRECTORY_BYTES_PER_FRAME * stages + (storeSlots == 0 ? 0 : CACHE_BYTES_PER_FRAME);
        return FIXED_BOOKKEEPING_BYTES + (long) frames * perFrame;
    }

    /** The buffers for the copies that a snapshot needs of pages that change. */
    public StoreBuffers snapshotBuffers() {
        return StoreBuffers.forWriting(snapshotPages * 2 / 3 - snapshotPages / 40);
    }

    /** The size of the memory through which a snapshot reads this one, in the rest of its pages. */
    public MemorySize ofView() {
        int viewFrames = Math.max(
                LEAST_VIEW_FRAMES + stages - 1,
                snapshotPages - snapshotBuffers().pages());
        return new MemorySize(viewFrames, MOST_PAGES - viewFrames, spillBuffers, 0, stages);
    }

    private int overlapPages() {
        return Math.min(frames + 1, storeSlots / 8);
    }
}
