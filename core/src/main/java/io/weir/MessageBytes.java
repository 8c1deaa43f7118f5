package io.weir;

import io.weir.internal.bytes.Words;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message's payload: one {@code long}, or a window on the caller's array or buffer. As a key it is the same. */
final class MessageBytes extends Words implements Key {
    private byte @Nullable [] array;
    private @Nullable ByteBuffer buffer;
    private int start;
    private int length;
    private long word;

    /** One of the words of some bytes in an array, with zeros for those past their end. */
    static long wordOf(byte[] bytes, int start, int length, int index) {
        int offset = index << 3;
        if (length >= Long.BYTES) {
            int from = Math.min(offset, length - Long.BYTES);
            return (long) ARRAY_LONG.get(bytes, start + from) >>> ((offset - from) << 3);
        }
        long word = 0;
        for (int i = length - 1; i >= 0; i--) {
            word = word << Byte.SIZE | (bytes[start + i] & 0xFF);
        }
        return word;
    }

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
        // Storing a reference costs a collector's write barrier, and this one seldom changes.
        if (array != bytes) {
            array = bytes;
            buffer = null;
        }
    }

    @SuppressWarnings("ReferenceEquality") // Equal buffers may be two.
    void wrap(ByteBuffer bytes) {
        start = bytes.position();
        length = bytes.remaining();
        if (buffer != bytes) {
            array = null;
            buffer = bytes;
        }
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
    public long word(int index) {
        if (array != null) {
            return wordOf(array, start, length, index);
        }
        return buffer == null ? word : wordOf(buffer, index);
    }

    @Override
    public void copyWords(int first, int count, long[] target, int at) {
        byte[] bytes = array;
        if (bytes == null || count == 0) {
            super.copyWords(first, count, target, at);
            return;
        }
        int last = count - 1;
        int from = start + (first << 3);
        for (int i = 0; i < last; i++) {
            target[at + i] = (long) ARRAY_LONG.get(bytes, from + (i << 3));
        }
        target[at + last] = wordOf(bytes, start, length, first + last);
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
    public int getInt(int offset) {
        return array == null
                ? Key.super.getInt(offset)
                : (int) ARRAY_INT.get(array, start + Objects.checkFromIndexSize(offset, Integer.BYTES, length));
    }

    @Override
    public long getLong(int offset) {
        if (offset < 0 || offset > length - Long.BYTES) {
            throw noLongAt(offset);
        }
        if (array != null) {
            return (long) ARRAY_LONG.get(array, start + offset);
        }
        return buffer == null ? word : longAt(buffer, offset);
    }

    @Override
    public void copyTo(byte[] target, int offset) {
        if (array != null) {
            System.arraycopy(array, start, target, offset, length);
        } else if (buffer != null) {
            buffer.get(start, target, offset, length);
        } else {
            super.copyTo(target, offset);
        }
    }

    private long wordOf(ByteBuffer bytes, int index) {
        int offset = index << 3;
        if (length >= Long.BYTES) {
            int from = Math.min(offset, length - Long.BYTES);
            return longAt(bytes, from) >>> ((offset - from) << 3);
        }
        long value = 0;
        for (int i = length - 1; i >= 0; i--) {
            value = value << Byte.SIZE | (bytes.get(start + i) & 0xFF);
        }
        return value;
    }

    private long longAt(ByteBuffer bytes, int offset) {
        long value = bytes.getLong(start + offset);
        return bytes.order() == ByteOrder.LITTLE_ENDIAN ? value : Long.reverseBytes(value);
    }
}
