package io.weir.internal.memory;

import io.weir.Bytes;
import io.weir.internal.bytes.Words;

/**
 * Stores any run of bytes as one word, a <em>cell</em>. Nearly every eight-byte value is its own cell; one rare pattern
 * of the top thirteen bits sets the other forms apart.
 *
 * <pre>
 *  escape | length 0-6 | the bytes
 *  escape | 7 | 0      | length | address of the words, side by side
 *  escape | 7 | 0      | 0      | address of the first piece
 *  escape | 7 | 1      | a mark: 47 bits that are not bytes at all
 *
 *  a piece   its size | the next piece, then in the first piece the length, then words
 * </pre>
 */
public final class Cells {
    /** Where the words of a cell go. */
    public interface Space {
        /** How many of the wanted words can lie side by side: all, or at least {@link #LEAST_PIECE_WORDS}. */
        int grant(int wanted);

        /** Returns the address of words that have just been granted. */
        long allocate(int words);
    }

    public static final int LEAST_PIECE_WORDS = 8;

    static final int MOST_INLINE_BYTES = 6;
    static final int PIECE_LENGTH = 1;

    private static final long ESCAPE = 0xFFE8L << 48;
    private static final int LENGTH_SHIFT = 48;
    private static final long BLOB = ESCAPE | 7L << LENGTH_SHIFT;
    private static final long MARK = BLOB | 1L << 47;
    private static final long LOW_47_BITS = (1L << 47) - 1;

    /** No cell is this: a blob at no address. */
    public static final long NOT_INLINE = BLOB;

    /** A page, less the headers of a timeline and of a piece. */
    private static final int LEAST_BYTES_PER_PAGE = (Blocks.MOST_WORDS - 3) * Long.BYTES;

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

    /** How many whole pages this many bytes may take, beside those for the last few pieces. */
    public static int extraPagesFor(int length) {
        return length / LEAST_BYTES_PER_PAGE;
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

    /** Loads both ends of a cell's bytes, and returns a sum that means nothing. */
    public static long touch(Memory memory, long cell) {
        long first = isBlob(cell) ? Memory.addressIn(cell) : 0;
        return memory.get(first) + memory.get(first + (first == 0 ? 0 : Math.max(0, wholeLength(cell) - 1) >> 3));
    }

    /** Returns a cell that the caller must {@link #free}. */
    public long store(Bytes bytes) {
        long cell = inlineCell(bytes);
        return cell == NOT_INLINE ? storeBlob(bytes, blocks) : cell;
    }

    /** The cell that is its own bytes, or {@link #NOT_INLINE}. */
    public static long inlineCell(Bytes bytes) {
        int length = bytes.length();
        if (length > Long.BYTES) {
            return NOT_INLINE;
        }
        long word = length > 0 && bytes instanceof Words packed ? packed.word(0) : wordAt(bytes, 0);
        if (length == Long.BYTES && isPlain(word)) {
            return word;
        }
        return length <= MOST_INLINE_BYTES ? ESCAPE | (long) length << LENGTH_SHIFT | word : NOT_INLINE;
    }

    /** Returns a cell for bytes that are not inline, which lasts as long as its space. */
    public long storeBlob(Bytes bytes, Space space) {
        int length = bytes.length();
        int words = Words.countFor(length);
        if (space.grant(words) < words) {
            return BLOB | storePieces(bytes, space);
        }
        long address = space.allocate(words);
        fill(address, bytes, 0, words);
        return BLOB | Memory.pack(length, address);
    }

    public void free(long cell) {
        if (!isBlob(cell)) {
            return;
        }
        if (wholeLength(cell) > 0) {
            blocks.free(Memory.addressIn(cell), Words.countFor(wholeLength(cell)));
        } else {
            freePieces(Memory.addressIn(cell));
        }
    }

    /** {@linkplain Blocks#relocate Relocates} the blocks of the cell at an address, which came from {@link #store(Bytes)}. */
    public void relocate(long address, Budget budget) {
        long cell = memory.get(address);
        if (!isBlob(cell)) {
            return;
        }
        if (wholeLength(cell) > 0) {
            relocateBlock(address, Words.countFor(wholeLength(cell)));
            return;
        }
        for (long link = address; Memory.addressIn(memory.get(link)) != 0; budget.spend(1)) {
            link = relocateBlock(link, Memory.numberIn(memory.get(Memory.addressIn(memory.get(link)))));
        }
    }

    private long relocateBlock(long link, int words) {
        long block = Memory.addressIn(memory.get(link));
        long moved = blocks.relocate(block, words);
        if (moved != block) {
            memory.set(link, memory.get(link) + moved - block);
        }
        return moved;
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

    /** Reports the blocks of a cell that came from {@link #store(Bytes)}. */
    public void audit(long cell, Audit audit) {
        if (!isBlob(cell)) {
            return;
        }
        if (wholeLength(cell) > 0) {
            audit.block(Memory.addressIn(cell), Words.countFor(wholeLength(cell)));
            return;
        }
        for (long piece = Memory.addressIn(cell); piece != 0; piece = Memory.addressIn(memory.get(piece))) {
            audit.block(piece, Memory.numberIn(memory.get(piece)));
        }
    }

    static boolean isPlain(long cell) {
        return (cell ^ ESCAPE) >>> 51 != 0;
    }

    static boolean isBlob(long cell) {
        return (cell & ~LOW_47_BITS) == BLOB;
    }

    /** The length of a blob whose words lie side by side, and zero for one in pieces. */
    static int wholeLength(long cell) {
        return Memory.numberIn(cell & LOW_47_BITS);
    }

    static int inlineLength(long cell) {
        return (int) (cell >>> LENGTH_SHIFT) & 7;
    }

    static long inlineWord(long cell) {
        return cell & ((1L << LENGTH_SHIFT) - 1);
    }

    private long storePieces(Bytes bytes, Space space) {
        int words = Words.countFor(bytes.length());
        long first = 0;
        long previous = 0;
        for (int done = 0; done < words; ) {
            int header = previous == 0 ? 2 : 1;
            // The words alone did not fit well, and two more must not make them seem to.
            int size = space.grant(previous == 0 ? words : header + words - done);
            long piece = space.allocate(size);
            memory.set(piece, Memory.pack(size, 0));
            if (previous == 0) {
                first = piece;
                memory.set(piece + PIECE_LENGTH, bytes.length());
            } else {
                memory.set(previous, memory.get(previous) | piece);
            }
            fill(piece + header, bytes, done, size - header);
            done += size - header;
            previous = piece;
        }
        return first;
    }

    private void fill(long address, Bytes bytes, int firstWord, int words) {
        // Bytes that lie in this memory may send the target's page to the spill as they are read.
        if (bytes instanceof Words packed && !packed.isPaged()) {
            packed.copyWords(firstWord, words, memory.words, memory.offsetToWrite(address));
            return;
        }
        for (int i = 0; i < words; i++) {
            memory.set(address + i, wordAt(bytes, (firstWord + i) * Long.BYTES));
        }
    }

    private void freePieces(long piece) {
        while (piece != 0) {
            long header = memory.get(piece);
            blocks.free(piece, Memory.numberIn(header));
            piece = Memory.addressIn(header);
        }
    }
}
