package io.weir.cli.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.weir.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A reusable array that grows as bytes are added. */
public final class ByteBuilder {
    private static final int MOST_LONG_BYTES = 20;

    private byte[] bytes = new byte[256];
    private int length;

    public ByteBuilder add(int value) {
        reserve(1);
        bytes[length++] = (byte) value;
        return this;
    }

    public ByteBuilder add(byte[] source, int start, int end) {
        reserve(end - start);
        System.arraycopy(source, start, bytes, length, end - start);
        length += end - start;
        return this;
    }

    public ByteBuilder add(Slice text) {
        return add(text.bytes(), text.start(), text.end());
    }

    /** Adds what remains of a buffer. */
    public ByteBuilder add(ByteBuffer source) {
        int count = source.remaining();
        reserve(count);
        source.get(bytes, length, count);
        length += count;
        return this;
    }

    public ByteBuilder add(Bytes source) {
        reserve(source.length());
        source.copyTo(bytes, length);
        length += source.length();
        return this;
    }

    /** Adds text that has only ASCII characters. */
    public ByteBuilder addAscii(CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            add(text.charAt(i));
        }
        return this;
    }

    public ByteBuilder addNumber(long value) {
        reserve(MOST_LONG_BYTES);
        length = NumberOutput.outputLong(value, bytes, length);
        return this;
    }

    /** {@return the array, which a later addition may replace} */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public void truncate(int shorterLength) {
        length = shorterLength;
    }

    public ByteBuilder clear() {
        length = 0;
        return this;
    }

    /** Points a slice at everything added so far. */
    public Slice view(Slice slice) {
        return slice.set(bytes, 0, length);
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, length + more));
        }
    }
}
