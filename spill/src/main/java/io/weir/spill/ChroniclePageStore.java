package io.weir.spill;

import static io.weir.spill.BlockMaps.BLOCK_PAGES;

import io.weir.internal.store.PageStore;
import java.util.Objects;
import net.openhft.chronicle.core.UnsafeMemory;

/**
 * Pages in the values of Chronicle Maps. An entry holds a block of pages and never moves, so it is looked up once, when
 * it is added. After that a page is one copy to or from the value, as through one of Chronicle's own flyweights: a
 * {@code put} or {@code get} for each page would spend more on hashing and locking than on the copy.
 */
final class ChroniclePageStore implements PageStore {
    /** How far growth runs ahead of need, in blocks: as far again as the store has come, within these bounds. */
    private static final int LEAST_LEAD = 2;

    private static final int GREATEST_LEAD = 32;

    private final Grower grower;
    private final long slots;

    /** The first {@link #knownBlocks} of these are the addresses of blocks. */
    private long[] addresses = {};

    private int knownBlocks;
    private long expectedSlots;

    ChroniclePageStore(Grower grower, long slots) {
        this.grower = grower;
        this.slots = slots;
    }

    @Override
    public void expect(long slotsSoon) {
        if (slotsSoon > expectedSlots) {
            long blocks = BlockMaps.blocksFor(Math.min(slotsSoon, slots));
            expectedSlots = blocks * BLOCK_PAGES;
            grower.want(blocks + Math.max(LEAST_LEAD, Math.min(blocks, GREATEST_LEAD)));
        }
    }

    @Override
    public void write(long slot, long[] words, int offset) {
        expect(Objects.checkIndex(slot, slots) + 1);
        if (slot / BLOCK_PAGES >= knownBlocks) {
            knownBlocks = grower.await(slot / BLOCK_PAGES + 1);
            addresses = grower.addresses();
        }
        long address = address(slot);
        UnsafeMemory.MEMORY.copyMemory(words, Heap.offsetOfPage(words, offset), address, PAGE_BYTES);
    }

    @Override
    public void read(long slot, long[] words, int offset) {
        long address = address(Objects.checkIndex(slot, slots));
        UnsafeMemory.MEMORY.copyMemory(address, words, Heap.offsetOfPage(words, offset), PAGE_BYTES);
    }

    @Override
    public void close() {
        // From here on an address would point into unmapped memory.
        knownBlocks = 0;
        grower.close();
    }

    private long address(long slot) {
        return addresses[(int) Objects.checkIndex(slot / BLOCK_PAGES, knownBlocks)] + slot % BLOCK_PAGES * PAGE_BYTES;
    }

    /** Apart, so that a store that never spills never initializes Chronicle. */
    private static final class Heap {
        private static final long FIRST_WORD = UnsafeMemory.MEMORY.arrayBaseOffset(long[].class);

        static long offsetOfPage(long[] words, int offset) {
            return FIRST_WORD + (long) Objects.checkFromIndexSize(offset, PAGE_WORDS, words.length) * Long.BYTES;
        }
    }
}
