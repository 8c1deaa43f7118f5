package io.weir.internal.store;

import static io.weir.internal.store.PageStore.PAGE_WORDS;
import static io.weir.internal.store.SlotMap.EXTENT_SLOTS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where a store puts a page that it already has. The tests take the steps of the store's thread themselves. */
class RewrittenPagesTest {
    private static final int PAGES = 32 * EXTENT_SLOTS;
    private static final int APART = 20;

    @TempDir
    Path directory;

    private final BitSet written = new BitSet();

    @Test
    void aPageWithNoFreeSlotBelowItIsWrittenInPlace() {
        try (PageStore store = filled()) {
            BitSet own = new BitSet();
            for (int page = 0; page < PAGES; page += APART) {
                own.set(page);
            }
            assertEquals(own, rewriteFrom(0, store));
        }
    }

    @Test
    void pagesThatKeepChangingGatherAtTheStartAndStayThere() {
        int freed = 2 * EXTENT_SLOTS;
        try (PageStore store = filled()) {
            for (int page = 0; page < freed; page++) {
                store.discard(page);
            }
            for (int round = 0; round < 3; round++) {
                rewriteFrom(freed, store);
            }
            BitSet slots = rewriteFrom(freed, store);
            assertTrue(slots.get(0, freed).cardinality() > slots.cardinality() * 0.9, slots.toString());
            assertEquals(slots, rewriteFrom(freed, store));
        }
    }

    /** So few pages come again within one piece, take slots that it has just freed, and lie in extents that are read ahead. */
    @Test
    void aReadGivesTheLastWriteBetweenAnyTwoSteps() {
        int pages = 3 * EXTENT_SLOTS;
        SplittableRandom random = new SplittableRandom(1);
        long[] versions = new long[pages];
        long[] found = new long[PAGE_WORDS];
        try (PageStore store = open(pages, new StoreBuffers(32, 2))) {
            for (int version = 1; version < 30_000; version++) {
                int page = (version / 40 * 7 + random.nextInt(12)) % pages;
                if (random.nextInt(3) == 0) {
                    store.discard(page);
                    versions[page] = 0;
                } else {
                    store.write(page, filledWith(version), 0);
                    versions[page] = version;
                }
                if (random.nextInt(4) == 0) {
                    store.step();
                }
                int other = random.nextInt(pages);
                assertEquals(versions[other] != 0, store.has(other));
                if (versions[other] != 0) {
                    store.read(other, found, 0);
                    assertArrayEquals(filledWith(versions[other]), found);
                }
            }
        }
    }

    /** A store in which each page has the slot of its own number. */
    private PageStore filled() {
        PageStore store = open(2 * PAGES, StoreBuffers.forWriting(32));
        for (int page = 0; page < PAGES; page++) {
            store.write(page, filledWith(page), 0);
        }
        catchUp(store);
        return store;
    }

    /** Writes pages that are far apart, and returns the slots that they went to. */
    private BitSet rewriteFrom(int first, PageStore store) {
        written.clear();
        for (int page = first; page < PAGES; page += APART) {
            store.write(page, filledWith(-page), 0);
        }
        catchUp(store);
        return (BitSet) written.clone();
    }

    /** Less than a piece is written only after a step in which nothing more came. */
    private static void catchUp(PageStore store) {
        for (int idle = 0; idle < 2; ) {
            idle = store.step() ? 0 : idle + 1;
        }
    }

    private static long[] filledWith(long word) {
        long[] words = new long[PAGE_WORDS];
        Arrays.fill(words, word);
        return words;
    }

    private PageStore open(int limit, StoreBuffers buffers) {
        Volume file = new FileVolume(ScratchDirectory.ofSpill(directory), buffers.piecePages());
        return new WriteBehindStore(new Watched(file, written), limit, buffers, bytes -> {}, store -> Worker.NONE);
    }

    private record Watched(Volume volume, BitSet written) implements Volume {
        @Override
        public void write(long firstSlot, long mask, long[] words, int offset) {
            for (long rest = mask; rest != 0; rest &= rest - 1) {
                written.set((int) firstSlot + Long.numberOfTrailingZeros(rest));
            }
            volume.write(firstSlot, mask, words, offset);
        }

        @Override
        public void resize(long slots) {
            volume.resize(slots);
        }

        @Override
        public void readRun(long firstSlot, int slots, long[] words, int offset) {
            volume.readRun(firstSlot, slots, words, offset);
        }

        @Override
        public void read(long slot, long[] words, int offset) {
            volume.read(slot, words, offset);
        }

        @Override
        public IntTable newTable() {
            return volume.newTable();
        }

        @Override
        public long diskBytes() {
            return volume.diskBytes();
        }

        @Override
        public void close() {
            volume.close();
        }
    }
}
