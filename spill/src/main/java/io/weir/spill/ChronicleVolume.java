package io.weir.spill;

import static io.weir.internal.store.PageStore.PAGE_BYTES;
import static io.weir.internal.store.PageStore.PAGE_WORDS;
import static io.weir.spill.BlockMaps.BLOCK_PAGES;

import io.weir.internal.store.IntTable;
import io.weir.internal.store.MappedTable;
import io.weir.internal.store.ScratchDirectory;
import io.weir.internal.store.Uninterrupted;
import io.weir.internal.store.Volume;
import io.weir.spill.BlockMaps.Block;
import java.io.IOException;
import java.util.Objects;
import net.openhft.chronicle.core.UnsafeMemory;

/**
 * Slots in the values of Chronicle Maps. An entry holds a block of slots and never moves, so it is looked up once, when it is
 * added: a {@code put} or {@code get} for each page would spend more on hashing and locking than on the copy. A page is read
 * from the mapping, and written through the map's file. Writeback takes the right to write away from each page that was
 * changed in a mapping, which interrupts every core of the process, the shards' included.
 */
final class ChronicleVolume implements Volume {
    private final ScratchDirectory directory;
    private final BlockMaps maps;
    private final long limit;

    /** By block. A reader never looks beyond the size that the volume is being cut to. */
    private volatile Block[] blocks = {};

    ChronicleVolume(ScratchDirectory directory, long limit, int bufferPages) {
        this.directory = directory;
        this.limit = limit;
        maps = new BlockMaps(directory, limit, bufferPages);
    }

    @Override
    public void warmUp() {
        BlockMaps.loadChronicle();
    }

    /** One block always stays, so that a state that hovers at the cap does not make a map each time. */
    @Override
    public void resize(long slots) {
        int count = (int) Math.max(1, (slots + BLOCK_PAGES - 1) / BLOCK_PAGES);
        if (!maps.fits(count)) {
            blocks = Uninterrupted.call(() -> maps.resize(count));
        }
    }

    @Override
    public void write(long firstSlot, long mask, long[] words, int offset) {
        // The slots of one write lie in one block.
        Block block = blockOf(firstSlot + Long.SIZE - 1 - Long.numberOfLeadingZeros(mask));
        try {
            block.file().write(block.position() + offsetInBlock(firstSlot), mask, words, offset);
        } catch (IOException e) {
            throw directory.failure("write a page", e);
        }
    }

    @Override
    public void readRun(long firstSlot, int slots, long[] words, int offset) {
        for (int i = 0; i < slots; i++) {
            read(firstSlot + i, words, offset + i * PAGE_WORDS);
        }
    }

    @Override
    public void read(long slot, long[] words, int offset) {
        long address = blockOf(slot).address() + offsetInBlock(slot);
        UnsafeMemory.UNSAFE.copyMemory(null, address, words, Heap.offsetOfPage(words, offset), PAGE_BYTES);
    }

    @Override
    public IntTable newTable() {
        return new MappedTable(directory);
    }

    @Override
    public long diskBytes() {
        return maps.diskBytes();
    }

    @Override
    public void close() {
        // From here on an address would point into unmapped memory.
        blocks = new Block[0];
        boolean interrupted = Thread.interrupted();
        try (directory) {
            maps.close();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private Block blockOf(long slot) {
        return blocks[(int) (Objects.checkIndex(slot, limit) / BLOCK_PAGES)];
    }

    private static long offsetInBlock(long slot) {
        return slot % BLOCK_PAGES * PAGE_BYTES;
    }

    /** Apart, so that a store that never spills never initializes Chronicle. */
    private static final class Heap {
        private static final long FIRST_WORD = UnsafeMemory.MEMORY.arrayBaseOffset(long[].class);

        static long offsetOfPage(long[] words, int offset) {
            return FIRST_WORD + (long) Objects.checkFromIndexSize(offset, PAGE_WORDS, words.length) * Long.BYTES;
        }
    }
}
