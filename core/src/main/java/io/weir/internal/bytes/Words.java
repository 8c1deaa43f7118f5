package io.weir.internal.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;

/** A run of bytes as little-endian words. Its methods are those of {@code Bytes}, for a subclass to implement that. */
public abstract class Words {
    protected static final VarHandle ARRAY_LONG =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    protected static final VarHandle ARRAY_INT =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** How many words hold this many bytes. */
    public static int countFor(int bytes) {
        return (bytes + Long.BYTES - 1) >>> 3;
    }

    public abstract int length();

    /** Eight bytes, with zeros for those past the end. */
    public abstract long word(int index);

    /** Whether reading may move pages of a shard's memory. */
    public boolean isPaged() {
        return false;
    }

    public void copyWords(int first, int count, long[] target, int at) {
        for (int i = 0; i < count; i++) {
            target[at + i] = word(first + i);
        }
    }

    public byte getByte(int offset) {
        Objects.checkIndex(offset, length());
        return (byte) (word(offset >>> 3) >>> (offset << 3));
    }

    public long getLong(int offset) {
        if (offset < 0 || offset > length() - Long.BYTES) {
            throw noLongAt(offset);
        }
        long low = word(offset >>> 3);
        int shift = (offset & 7) << 3;
        return shift == 0 ? low : low >>> shift | word((offset >>> 3) + 1) << -shift;
    }

    public void copyTo(byte[] target, int offset) {
        int length = length();
        Objects.checkFromIndexSize(offset, length, target.length);
        int whole = length >>> 3;
        for (int i = 0; i < whole; i++) {
            ARRAY_LONG.set(target, offset + (i << 3), word(i));
        }
        if ((length & 7) == 0) {
            return;
        }
        if (whole > 0) {
            ARRAY_LONG.set(target, offset + length - Long.BYTES, getLong(length - Long.BYTES));
            return;
        }
        long tail = word(0);
        for (int i = 0; i < length; i++) {
            target[offset + i] = (byte) (tail >>> (i << 3));
        }
    }

    protected final IndexOutOfBoundsException noLongAt(int offset) {
        return new IndexOutOfBoundsException("no long at offset " + offset + " of " + length() + " bytes");
    }
}
