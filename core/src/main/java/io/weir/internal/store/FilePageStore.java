package io.weir.internal.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Objects;

/**
 * Pages side by side in one file. It is a {@link RandomAccessFile} because a {@code FileChannel} closes when its thread
 * is interrupted, which would lose every spilled page.
 */
final class FilePageStore implements PageStore {
    private static final long UNKNOWN = -1;

    private final ScratchDirectory directory;
    private final RandomAccessFile file;
    private final long slots;
    private final byte[] page = new byte[PAGE_BYTES];
    private final LongBuffer pageWords =
            ByteBuffer.wrap(page).order(ByteOrder.nativeOrder()).asLongBuffer();
    private long slotAtFilePointer;

    FilePageStore(ScratchDirectory directory, long slots) {
        this.directory = directory;
        this.slots = slots;
        this.file = directory.open(name -> new RandomAccessFile(name, "rw"));
    }

    @Override
    public void write(long slot, long[] words, int offset) {
        pageWords.put(0, words, offset, PAGE_WORDS);
        try {
            seek(slot);
            file.write(page);
            slotAtFilePointer = slot + 1;
        } catch (IOException e) {
            throw directory.failure("write a page", e);
        }
    }

    @Override
    public void read(long slot, long[] words, int offset) {
        try {
            seek(slot);
            file.readFully(page);
            slotAtFilePointer = slot + 1;
        } catch (IOException e) {
            throw directory.failure("read a page", e);
        }
        pageWords.get(0, words, offset, PAGE_WORDS);
    }

    @Override
    public void close() {
        try (directory) {
            file.close();
        } catch (IOException e) {
            throw directory.failure("close a file", e);
        }
    }

    private void seek(long slot) throws IOException {
        // A seek is a system call, and a growing spill is written in slot order.
        if (Objects.checkIndex(slot, slots) != slotAtFilePointer) {
            file.seek(slot * PAGE_BYTES);
        }
        slotAtFilePointer = UNKNOWN;
    }
}
