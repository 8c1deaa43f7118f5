package io.weir.internal.memory;

import io.weir.Bytes;

/**
 * Stores any run of bytes as one word, a <em>cell</em>. Nearly every eight-byte value is its own cell; one rare pattern
 * of the top thirteen bits sets the other forms apart.
 *
 * <pre>
 *  escape | length 0-6 | the bytes
 *  escape | 7 | 0      | address of a blob
 *  escape | 7 | 1      | a mark: 47 bits that are not bytes at all
 *
 *  blob of up to a page   length, words
 *  each page of a chain   length, next page, words
 * </pre>
 */
public final class Cells {
    static final int CHAIN_NEXT = 1;
    static final int CHAIN_HEADER = 2;
    static final int CHAIN_WORDS = Blocks.MOST_WORDS - CHAIN_HEADER;
    static final int MOST_UNCHAINED_BYTES = (Blocks.MOST_WORDS - 1) * Long.BYTES;

    private static final long ESCAPE = 0xFFE8L << 48;
    private static final int LENGTH_SHIFT = 48;
    static final int MOST_INLINE_BYTES = 6;
    private static final long BLOB = ESCAPE | 7L << LENGTH_SHIFT;
    private static final long MARK = BLOB | 1L << 47;
    private static final long LOW_47_BITS = (1L << 47) - 1;

    private final Blocks blocks;
    private final Memory memory;
    private final CellBytes stored;

    public Cells(Blocks blocks) {
        this.blocks = blocks;
        this.memory = blocks.memory();
        this.stored = new CellBytes(memory);
    }

    /** A cell that holds the low 47 bits of a number and no bytes. */
    public static long mark(long bits) {
        return MARK | (bits & LOW_47_BITS);
    }

    public static long bitsOfMark(long cell) {
        return cell & LOW_47_BITS;
    }

    public static boolean isMark(long cell) {
        return (cell & ~LOW_47_BITS) == MARK;
    }

    /** At most how many pages storing this many bytes takes, less one. */
    public static int extraPagesFor(int length) {
        return length / (CHAIN_WORDS * Long.BYTES);
    }

    /** Eight bytes from an offset, with zeros for those past the end. */
    public static long wordAt(Bytes bytes, int offset) {
        int length = bytes.length();
        if (length >= Long.BYTES) {
            int start = Math.min(offset, length - Long.BYTES);
            return bytes.getLong(start) >>> ((offset - start) * Byte.SIZE);
        }
        long word = 0;
        for (int i = length - 1; i >= offset; i--) {
            word = word << Byte.SIZE | (bytes.getByte(i) & 0xFF);
        }
        return word;
    }

    public long store(Bytes bytes) {
        if (bytes.length() == Long.BYTES) {
            long word = bytes.getLong(0);
            if (isPlain(word)) {
                return word;
            }
        }
        return storeEscaped(bytes);
    }

    public void free(long cell) {
        if (isBlob(cell)) {
            freeBlob(blobOf(cell));
        }
    }

    public boolean holds(long cell, Bytes bytes) {
        stored.wrap(cell);
        if (stored.length() != bytes.length()) {
            return false;
        }
        for (int offset = 0; offset < bytes.length(); offset += Long.BYTES) {
            if (stored.word(offset / Long.BYTES) != wordAt(bytes, offset)) {
                return false;
            }
        }
        return true;
    }

    static boolean isPlain(long cell) {
        return (cell ^ ESCAPE) >>> 51 != 0;
    }

    public static boolean isBlob(long cell) {
        return (cell & ~LOW_47_BITS) == BLOB;
    }

    static long blobOf(long cell) {
        return cell & LOW_47_BITS;
    }

    static int inlineLength(long cell) {
        return (int) (cell >>> LENGTH_SHIFT) & 7;
    }

    static long inlineWord(long cell) {
        return cell & ((1L << LENGTH_SHIFT) - 1);
    }

    private long storeEscaped(Bytes bytes) {
        int length = bytes.length();
        if (length <= MOST_INLINE_BYTES) {
            return ESCAPE | (long) length << LENGTH_SHIFT | wordAt(bytes, 0);
        }
        if (length <= MOST_UNCHAINED_BYTES) {
            long blob = blocks.allocate(1 + wordsIn(length));
            memory.set(blob, length);
            fill(blob + 1, bytes, 0, wordsIn(length));
            return BLOB | blob;
        }
        long next = 0;
        for (int word = (wordsIn(length) - 1) / CHAIN_WORDS * CHAIN_WORDS; word >= 0; word -= CHAIN_WORDS) {
            long page = memory.allocatePage();
            memory.set(page, length);
            memory.set(page + CHAIN_NEXT, next);
            fill(page + CHAIN_HEADER, bytes, word, Math.min(CHAIN_WORDS, wordsIn(length) - word));
            next = page;
        }
        return BLOB | next;
    }

    private void fill(long address, Bytes bytes, int firstWord, int words) {
        for (int i = 0; i < words; i++) {
            memory.set(address + i, wordAt(bytes, (firstWord + i) * Long.BYTES));
        }
    }

    private void freeBlob(long blob) {
        int length = (int) memory.get(blob);
        if (length <= MOST_UNCHAINED_BYTES) {
            blocks.free(blob, 1 + wordsIn(length));
            return;
        }
        for (long page = blob; page != 0; ) {
            long next = memory.get(page + CHAIN_NEXT);
            memory.freePage(page);
            page = next;
        }
    }

    private static int wordsIn(int length) {
        return (length + Long.BYTES - 1) / Long.BYTES;
    }
}
