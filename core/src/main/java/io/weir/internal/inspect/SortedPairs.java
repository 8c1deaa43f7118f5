package io.weir.internal.inspect;

import io.weir.internal.store.ScratchDirectory;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The first two words of one run's entries, for every key of a snapshot. They come in order of key number and then of
 * the words, so they are searched as they lie. Full blocks go to a scratch file, and a search reads at most one.
 */
final class SortedPairs implements AutoCloseable {
    private static final int WORDS = 3;
    private static final int ENTRY_BYTES = WORDS * Long.BYTES;
    private static final int BLOCK_ENTRIES = 1024;

    private final ScratchDirectory directory;
    private final ByteBuffer tail = ByteBuffer.allocate(BLOCK_ENTRIES * ENTRY_BYTES);
    private final ByteBuffer loaded = ByteBuffer.allocate(tail.capacity());
    private @Nullable RandomAccessFile file;
    private int loadedBlock = -1;

    /** The last entry of each block in the file. */
    private ByteBuffer lasts = ByteBuffer.allocate(ENTRY_BYTES);

    SortedPairs(ScratchDirectory directory) {
        this.directory = directory;
    }

    void add(long key, long major, long minor) {
        if (!tail.putLong(key).putLong(major).putLong(minor).hasRemaining()) {
            try {
                file().write(tail.array());
            } catch (IOException e) {
                throw directory.failure("write an index", e);
            }
            if (!lasts.hasRemaining()) {
                lasts = ByteBuffer.wrap(Arrays.copyOf(lasts.array(), 2 * lasts.capacity()))
                        .position(lasts.position());
            }
            lasts.putLong(key).putLong(major).putLong(minor);
            tail.clear();
        }
    }

    /** {@return whether a key has an entry with this first word and a second within these bounds} Add all first. */
    boolean contains(long key, long major, long leastMinor, long greatestMinor) {
        int block = offsetOf(lasts, key, major, leastMinor);
        ByteBuffer entries = block == lasts.position() ? tail : load(block / ENTRY_BYTES);
        int at = offsetOf(entries, key, major, leastMinor);
        return at < entries.position() && compare(entries, at, key, major, greatestMinor) <= 0;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private RandomAccessFile file() {
        if (file == null) {
            file = directory.open(name -> new RandomAccessFile(name, "rw"));
        }
        return file;
    }

    private ByteBuffer load(int block) {
        if (block != loadedBlock) {
            try {
                file().seek((long) block * loaded.capacity());
                file().readFully(loaded.array());
            } catch (IOException e) {
                throw directory.failure("read an index", e);
            }
            loadedBlock = block;
        }
        return loaded.position(loaded.capacity());
    }

    /** Where the first entry that is not less lies, or the buffer's position. */
    private static int offsetOf(ByteBuffer entries, long key, long major, long minor) {
        int low = 0;
        for (int high = entries.position() / ENTRY_BYTES; low < high; ) {
            int middle = (low + high) >>> 1;
            if (compare(entries, middle * ENTRY_BYTES, key, major, minor) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low * ENTRY_BYTES;
    }

    private static int compare(ByteBuffer entries, int at, long key, long major, long minor) {
        int order = Long.compare(entries.getLong(at), key);
        order = order != 0 ? order : Long.compare(entries.getLong(at + Long.BYTES), major);
        return order != 0 ? order : Long.compare(entries.getLong(at + 2 * Long.BYTES), minor);
    }
}
