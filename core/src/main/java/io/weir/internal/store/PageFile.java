package io.weir.internal.store;

import static io.weir.internal.store.PageStore.PAGE_BYTES;
import static io.weir.internal.store.PageStore.PAGE_WORDS;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * One thread's way to the pages in a file. It is a {@link RandomAccessFile} because a {@code FileChannel} closes when its
 * thread is interrupted, which would lose every spilled page.
 */
public final class PageFile implements Closeable {
    private static final long UNKNOWN = -1;

    private final RandomAccessFile file;
    private final byte[] buffer;
    private final LongBuffer bufferWords;
    private final int bufferPages;

    /** The file's own position, which saves a system call when pages follow one another. */
    private long pointer;

    /** @param buffer whole pages; the files of one thread may share it */
    public PageFile(File name, byte[] buffer) throws IOException {
        this.buffer = buffer;
        bufferWords = ByteBuffer.wrap(buffer).order(ByteOrder.nativeOrder()).asLongBuffer();
        bufferPages = buffer.length / PAGE_BYTES;
        file = new RandomAccessFile(name, "rw");
    }

    /** Writes pages that lie side by side to the slots that a mask picks, where its lowest bit is the slot at a position. */
    public void write(long position, long mask, long[] words, int offset) throws IOException {
        for (long rest = mask; rest != 0; ) {
            int start = Long.numberOfTrailingZeros(rest);
            int pages = Math.min(bufferPages, Long.numberOfTrailingZeros(~(rest >>> start)));
            bufferWords.put(0, words, offset, pages * PAGE_WORDS);
            writeBuffer(position + (long) start * PAGE_BYTES, pages * PAGE_BYTES);
            offset += pages * PAGE_WORDS;
            rest &= ~(-1L >>> -pages << start);
        }
    }

    void read(long position, int pages, long[] words, int offset) throws IOException {
        for (int done = 0; done < pages; done += bufferPages) {
            int count = Math.min(bufferPages, pages - done);
            readBuffer(position + (long) done * PAGE_BYTES, count * PAGE_BYTES);
            bufferWords.get(0, words, offset + done * PAGE_WORDS, count * PAGE_WORDS);
        }
    }

    /** Writes the file over itself, which fills its holes or fails. */
    public void reserve() throws IOException {
        for (long position = 0, end = file.length(); position < end; position += buffer.length) {
            int bytes = (int) Math.min(buffer.length, end - position);
            readBuffer(position, bytes);
            writeBuffer(position, bytes);
        }
    }

    void truncate(long length) throws IOException {
        pointer = UNKNOWN;
        file.setLength(length);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void readBuffer(long position, int bytes) throws IOException {
        seek(position);
        file.readFully(buffer, 0, bytes);
        pointer = position + bytes;
    }

    private void writeBuffer(long position, int bytes) throws IOException {
        seek(position);
        file.write(buffer, 0, bytes);
        pointer = position + bytes;
    }

    private void seek(long position) throws IOException {
        if (position != pointer) {
            file.seek(position);
        }
        pointer = UNKNOWN;
    }
}
