package io.weir;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message's key or payload: one {@code long}, or a window on the caller's array or buffer. */
final class MessageBytes implements Key {
    private static final VarHandle ARRAY_LONG =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte @Nullable [] array;
    private @Nullable ByteBuffer buffer;
    private int start;
    private int length;
    private long word;

    void setEmpty() {
        set(0);
        length = 0;
    }

    void set(long value) {
        array = null;
        buffer = null;
        length = Long.BYTES;
        word = value;
    }

    void wrap(byte[] bytes, int offset, int count) {
        start = Objects.checkFromIndexSize(offset, count, bytes.length);
        length = count;
        array = bytes;
        buffer = null;
    }

    void wrap(ByteBuffer bytes) {
        start = bytes.position();
        length = bytes.remaining();
        array = null;
        buffer = bytes;
    }

    @Override
    public boolean isLong() {
        return array == null && buffer == null;
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public byte getByte(int offset) {
        Objects.checkIndex(offset, length);
        if (array != null) {
            return array[start + offset];
        }
        return buffer != null ? buffer.get(start + offset) : (byte) (word >>> (offset << 3));
    }

    @Override
    public long getLong(int offset) {
        if (offset < 0 || offset > length - Long.BYTES) {
            throw new IndexOutOfBoundsException("no long at offset " + offset + " of " + length + " bytes");
        }
        if (array != null) {
            return (long) ARRAY_LONG.get(array, start + offset);
        }
        if (buffer == null) {
            return word;
        }
        long value = buffer.getLong(start + offset);
        return buffer.order() == ByteOrder.LITTLE_ENDIAN ? value : Long.reverseBytes(value);
    }

    @Override
    public void copyTo(byte[] target, int offset) {
        if (array != null) {
            System.arraycopy(array, start, target, offset, length);
        } else if (buffer != null) {
            buffer.get(start, target, offset, length);
        } else {
            Key.super.copyTo(target, offset);
        }
    }
}
