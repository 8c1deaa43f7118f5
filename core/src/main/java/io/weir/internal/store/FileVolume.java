package io.weir.internal.store;

import static io.weir.internal.store.PageStore.PAGE_BYTES;

import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Slots side by side in one file. */
final class FileVolume implements Volume {
    private final ScratchDirectory directory;
    private final int bufferPages;
    private volatile @Nullable Handles handles;
    private long length;

    record Handles(PageFile writer, PageFile reader) {}

    FileVolume(ScratchDirectory directory, int bufferPages) {
        this.directory = directory;
        this.bufferPages = bufferPages;
    }

    /** Opens the file, unless it is open. */
    Handles open() {
        Handles open = handles;
        if (open == null) {
            open = directory.open(name -> open(name, bufferPages));
            handles = open;
        }
        return open;
    }

    private static Handles open(File name, int bufferPages) throws IOException {
        PageFile writer = new PageFile(name, new byte[bufferPages * PAGE_BYTES]);
        try {
            return new Handles(writer, new PageFile(name, new byte[PAGE_BYTES]));
        } catch (IOException e) {
            writer.close();
            throw e;
        }
    }

    /** The file grows as it is written. */
    @Override
    public void resize(long slots) {
        PageFile writer = open().writer();
        try {
            if (slots < length) {
                writer.truncate(slots * PAGE_BYTES);
                length = slots;
            }
        } catch (IOException e) {
            throw directory.failure("shorten a file", e);
        }
    }

    @Override
    public void write(long firstSlot, long mask, long[] words, int offset) {
        try {
            open().writer().write(firstSlot * PAGE_BYTES, mask, words, offset);
        } catch (IOException e) {
            throw directory.failure("write a page", e);
        }
        length = Math.max(length, firstSlot + Long.SIZE - Long.numberOfLeadingZeros(mask));
    }

    @Override
    public void readRun(long firstSlot, int slots, long[] words, int offset) {
        read(open().writer(), firstSlot, (int) Math.min(slots, length - firstSlot), words, offset);
    }

    @Override
    public void read(long slot, long[] words, int offset) {
        read(open().reader(), slot, 1, words, offset);
    }

    @Override
    public IntTable newTable() {
        return new MappedTable(directory);
    }

    @Override
    public long diskBytes() {
        return length * PAGE_BYTES;
    }

    @Override
    public void close() {
        Handles open = handles;
        if (open == null) {
            return;
        }
        try (directory;
                PageFile other = open.reader()) {
            open.writer().close();
        } catch (IOException e) {
            throw directory.failure("close a file", e);
        }
    }

    private void read(PageFile file, long slot, int slots, long[] words, int offset) {
        try {
            file.read(slot * PAGE_BYTES, slots, words, offset);
        } catch (IOException e) {
            throw directory.failure("read a page", e);
        }
    }
}
