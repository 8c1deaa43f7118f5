package io.weir;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * A read-only run of bytes. Numbers are little-endian, and a read past the end throws {@link
 * IndexOutOfBoundsException}. One that the engine hands out lives as long as the event or row that it came from.
 */
public interface Bytes {
    /** {@return the number of bytes} */
    int length();

    /** {@return the byte at an offset} */
    byte getByte(int offset);

    /** {@return the four bytes at an offset} */
    default int getInt(int offset) {
        return (getByte(offset) & 0xFF)
                | (getByte(offset + 1) & 0xFF) << 8
                | (getByte(offset + 2) & 0xFF) << 16
                | getByte(offset + 3) << 24;
    }

    /** {@return the eight bytes at an offset} */
    default long getLong(int offset) {
        return (getInt(offset) & 0xFFFF_FFFFL) | (long) getInt(offset + 4) << 32;
    }

    /** {@return the eight bytes at an offset, as a double} */
    default double getDouble(int offset) {
        return Double.longBitsToDouble(getLong(offset));
    }

    /** Copies all the bytes into an array, starting at an offset in it. */
    default void copyTo(byte[] target, int offset) {
        Objects.checkFromIndexSize(offset, length(), target.length);
        for (int i = 0; i < length(); i++) {
            target[offset + i] = getByte(i);
        }
    }

    /** {@return a new array of the bytes} */
    default byte[] toByteArray() {
        byte[] copy = new byte[length()];
        copyTo(copy, 0);
        return copy;
    }

    /** {@return the bytes decoded as UTF-8} */
    default String toText() {
        return new String(toByteArray(), StandardCharsets.UTF_8);
    }
}
