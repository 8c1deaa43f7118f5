package io.weir.internal.memory;

import io.weir.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;

/** A reusable view of the bytes in a {@linkplain Cells cell}. It reads them in place, wherever their pages are. */
public class CellBytes implements Bytes {
    private static final VarHandle ARRAY_LONG =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final Memory memory;
    private int length;
    private long inline;
    private long blob;

    // The page of a chain that was read last, so that reading forward does not start again from its head.
    private long chainPage;
    private int chainWord;

    public CellBytes(Memory memory) {
        this.memory = memory;
    }

    public final CellBytes wrap(long cell) {
        if (Cells.isPlain(cell)) {
            wrapLong(cell);
        } else if (Cells.isBlob(cell)) {
            blob = Cells.blobOf(cell);
            length = (int) memory.get(blob);
            chainPage = blob;
            chainWord = 0;
        } else {
            wrapLong(Cells.inlineWord(cell));
            length = Cells.inlineLength(cell);
        }
        return this;
    }

    protected final void wrapLong(long value) {
        length = Long.BYTES;
        inline = value;
        blob = 0;
    }

    @Override
    public final int length() {
        return length;
    }

    @Override
    public final byte getByte(int offset) {
        Objects.checkIndex(offset, length);
        return (byte) (word(offset >>> 3) >>> (offset << 3));
    }

    @Override
    public final long getLong(int offset) {
        if (offset < 0 || offset > length - Long.BYTES) {
            throw new IndexOutOfBoundsException("no long at offset " + offset + " of " + length + " bytes");
        }
        long low = word(offset >>> 3);
        int shift = (offset & 7) << 3;
        return shift == 0 ? low : low >>> shift | word((offset >>> 3) + 1) << -shift;
    }

    @Override
    public final void copyTo(byte[] target, int offset) {
        Objects.checkFromIndexSize(offset, length, target.length);
        int whole = length >>> 3;
        for (int i = 0; i < whole; i++) {
            ARRAY_LONG.set(target, offset + (i << 3), word(i));
        }
        long tail = (length & 7) == 0 ? 0 : word(whole);
        for (int i = whole << 3; i < length; i++) {
            target[offset + i] = (byte) (tail >>> (i << 3));
        }
    }

    /** Eight bytes, with zeros for those past the end. */
    final long word(int index) {
        if (blob == 0) {
            return inline;
        }
        return length <= Cells.MOST_UNCHAINED_BYTES ? memory.get(blob + 1 + index) : chainedWord(index);
    }

    private long chainedWord(int index) {
        if (index < chainWord) {
            chainPage = blob;
            chainWord = 0;
        }
        while (index >= chainWord + Cells.CHAIN_WORDS) {
            chainPage = memory.get(chainPage + Cells.CHAIN_NEXT);
            chainWord += Cells.CHAIN_WORDS;
        }
        return memory.get(chainPage + Cells.CHAIN_HEADER + index - chainWord);
    }
}
