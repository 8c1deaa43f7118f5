package io.weir.spill;

import static io.weir.internal.store.PageStore.PAGE_BYTES;

import io.weir.internal.store.PageFile;
import io.weir.internal.store.ScratchDirectory;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import net.openhft.chronicle.core.OS;
import net.openhft.chronicle.hash.Data;
import net.openhft.chronicle.hash.impl.VanillaChronicleHash;
import net.openhft.chronicle.hash.serialization.SizeMarshaller;
import net.openhft.chronicle.map.ChronicleMap;
import net.openhft.chronicle.map.ChronicleMapBuilder;
import net.openhft.chronicle.map.ExternalMapQueryContext;
import net.openhft.posix.PosixAPI;
import net.openhft.posix.internal.noop.NoOpPosixAPI;
import org.jspecify.annotations.Nullable;

/**
 * One shard's Chronicle Maps, from block number to a block of pages. A map's size is fixed, so more room is one more map, and
 * less is one fewer. Every block has {@link #BLOCK_PAGES}, except a last one that a limit cuts short. One thread at a time
 * may use it.
 */
final class BlockMaps implements AutoCloseable {
    static final int BLOCK_PAGES = 1024;

    /** A new map adds this share of what there is, which bounds both the idle disk and the number of files. */
    private static final int GROWTH_DIVISOR = 20;

    private static final int GREATEST_MAP_BLOCKS = 1024;
    private static final int CACHE_LINE_BYTES = 64;
    private static final int MOST_HEADER_BYTES = 64 << 10;
    private static final String GROW = "grow a Chronicle Map";

    private static boolean loaded;

    /** A block's value: its address in the mapping, and its position in the map's file. */
    record Block(long address, PageFile file, long position) {}

    private record Part(
            ChronicleMap<Integer, byte[]> map, PageFile file, int firstBlock, int endBlock, long fileBytes) {}

    private final ScratchDirectory directory;
    private final long slots;
    private final Deque<Part> parts = new ArrayDeque<>();
    private final byte[] buffer;
    private Block[] blocks = {};
    private long diskBytes;

    BlockMaps(ScratchDirectory directory, long slots, int bufferPages) {
        this.directory = directory;
        this.slots = slots;
        buffer = new byte[bufferPages * PAGE_BYTES];
    }

    /** Does the slow first loading of Chronicle with no file, because a file keeps its name until its map is open. */
    static synchronized void loadChronicle() {
        if (loaded) {
            return;
        }
        // As it loads, Chronicle makes this directory unless it finds a build's, and then puts nothing in it.
        File litter = new File(System.getProperty("java.io.tmpdir"), "target");
        boolean existed = litter.exists();
        builder(1, PAGE_BYTES).create().close();
        if (!existed) {
            litter.delete();
        }
        loaded = true;
    }

    /** Whether Chronicle's {@code fallocate} works. Where JNR cannot load, it reports success and does nothing. */
    static boolean chronicleReserves() {
        return OS.isLinux() && !(PosixAPI.posix() instanceof NoOpPosixAPI);
    }

    /** Whether it has this many blocks, and no map to spare. */
    boolean fits(int count) {
        return count <= blocks.length && count > parts.getLast().firstBlock();
    }

    /** Makes it {@linkplain #fits fit}, and returns the blocks. */
    Block[] resize(int count) {
        loadChronicle();
        while (blocks.length < count) {
            grow();
        }
        while (!fits(count)) {
            removeLastMap();
        }
        return blocks;
    }

    long diskBytes() {
        return diskBytes;
    }

    @Override
    public void close() {
        while (!parts.isEmpty()) {
            removeLastMap();
        }
    }

    /** Adds a map with all its blocks, so that growth is rare: it takes a thread, and makes garbage. */
    private void grow() {
        int first = blocks.length;
        long slotsLeft = slots - (long) first * BLOCK_PAGES;
        int blockBytes = (int) Math.min(slotsLeft, BLOCK_PAGES) * PAGE_BYTES;
        int step = Math.min(first / GROWTH_DIVISOR, GREATEST_MAP_BLOCKS);
        addMap((int) Math.max(1, Math.min(step, slotsLeft / BLOCK_PAGES)), blockBytes);
        Part part = parts.getLast();
        Block[] more = Arrays.copyOf(blocks, part.endBlock());
        for (int block = first; block < more.length; block++) {
            more[block] = insert(part, block, blockBytes);
        }
        blocks = more;
    }

    private static Block insert(Part part, int block, int bytes) {
        try (ExternalMapQueryContext<Integer, byte[], ?> entry = part.map().queryContext(block)) {
            entry.updateLock().lock();
            entry.insert(entry.absentEntry(), new UnwrittenValue(bytes));
            Data<byte[]> value = entry.entry().value();
            long address = value.bytes().addressForRead(value.offset());
            // A map with no extra tiers is one mapping of its whole file.
            return new Block(
                    address, part.file(), address - ((VanillaChronicleHash<?, ?, ?, ?>) part.map()).bsAddress());
        }
    }

    private void addMap(int entries, int blockBytes) {
        long bytes = (long) entries * blockBytes + MOST_HEADER_BYTES;
        try {
            directory.checkSpace(GROW, bytes);
            parts.add(directory.open(file -> create(file, entries, blockBytes)));
            diskBytes += parts.getLast().fileBytes();
        } catch (UncheckedIOException e) {
            if (entries == 1) {
                // Chronicle reports a full disk as a number.
                directory.checkSpace(GROW, bytes);
                throw e;
            }
            // A disk that is nearly full may still take a smaller map.
            addMap(entries / 2, blockBytes);
        }
    }

    private Part create(File name, int entries, int blockBytes) throws IOException {
        ChronicleMap<Integer, byte[]> map = builder(entries, blockBytes).createPersistedTo(name);
        PageFile file = null;
        try {
            file = new PageFile(name, buffer);
            if (!chronicleReserves()) {
                file.reserve();
            }
            return new Part(map, file, blocks.length, blocks.length + entries, name.length());
        } catch (IOException e) {
            close(map, file);
            throw e;
        }
    }

    private void removeLastMap() {
        Part last = parts.removeLast();
        blocks = Arrays.copyOf(blocks, last.firstBlock());
        diskBytes -= last.fileBytes();
        close(last.map(), last.file());
    }

    private void close(ChronicleMap<Integer, byte[]> map, @Nullable PageFile file) {
        try (file) {
            map.close();
        } catch (IOException e) {
            throw directory.failure("close a file", e);
        }
    }

    private static ChronicleMapBuilder<Integer, byte[]> builder(int entries, int blockBytes) {
        return ChronicleMapBuilder.of(Integer.class, byte[].class)
                .averageValueSize(blockBytes)
                .valueSizeMarshaller(SizeMarshaller.constant(blockBytes))
                .entryAndValueOffsetAlignment(CACHE_LINE_BYTES)
                .entries(entries)
                .entriesPerSegment(entries)
                .actualSegments(1)
                .allowSegmentTiering(false)
                .checksumEntries(false)
                // A sparse file on a full disk fails at some later write, and may lose it.
                .sparseFile(false)
                // The hook would unmap the file under a shard that is still running.
                .skipCloseOnExitHook(true);
    }
}
