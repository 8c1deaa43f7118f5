package io.weir.internal.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/**
 * A table in a mapped scratch file. Java cannot unmap, so the mapping runs well ahead of the file and seldom changes, and
 * space is given back by cutting the file under it.
 */
public final class MappedTable implements IntTable {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final byte[] ZEROS = new byte[16 << 10];
    private static final int STEP = ZEROS.length / Integer.BYTES;

    private final ScratchDirectory directory;
    private final RandomAccessFile file;
    private volatile ByteBuffer mapped = ByteBuffer.allocate(0);
    private volatile int size;

    public MappedTable(ScratchDirectory directory) {
        this.directory = directory;
        file = directory.open(name -> new RandomAccessFile(name, "rw"));
    }

    @Override
    public int get(int index) {
        return index < size ? (int) INT.getAcquire(mapped, index * Integer.BYTES) : 0;
    }

    @Override
    public void set(int index, int value) {
        while (index >= size) {
            grow(index);
        }
        INT.setRelease(mapped, index * Integer.BYTES, value);
    }

    @Override
    public void truncate(int entries) {
        int kept = (entries + STEP - 1) / STEP * STEP;
        for (int index = entries; index < Math.min(kept, size); index++) {
            set(index, 0);
        }
        if (kept < size) {
            size = kept;
            cutFile(diskBytes());
        }
    }

    @Override
    public long diskBytes() {
        return (long) size * Integer.BYTES;
    }

    @Override
    public void close() {
        truncate(0);
        try {
            file.close();
        } catch (IOException e) {
            throw directory.failure("close a file", e);
        }
    }

    /** Writes real zeros, so that a full disk is an error here and not a signal at some later store. */
    private void grow(int towards) {
        long bytes = diskBytes() + ZEROS.length;
        try {
            file.seek(diskBytes());
            file.write(ZEROS);
        } catch (IOException e) {
            throw directory.failure("grow a table of pages", e);
        }
        if (bytes > mapped.capacity()) {
            long wanted = Math.max(bytes, (long) towards * Integer.BYTES);
            mapped = Uninterrupted.call(() -> map(Math.min(4 * wanted, Integer.MAX_VALUE)));
            cutFile(bytes);
        }
        size = (int) (bytes / Integer.BYTES);
    }

    private ByteBuffer map(long bytes) throws UncheckedIOException {
        try {
            return file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        } catch (IOException e) {
            throw directory.failure("map a table of pages", e);
        }
    }

    private void cutFile(long bytes) {
        try {
            file.setLength(bytes);
        } catch (IOException ignored) {
            // Windows cannot cut a mapped file, and so keeps the space until the mapping is collected.
        }
    }
}
