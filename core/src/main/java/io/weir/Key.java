package io.weir;

/**
 * A key: a {@code long}, or up to {@value #MAX_BYTES} bytes. The two kinds are never equal, although a {@code long}
 * reads as its eight bytes. It lives as long as the event or row that it came from. Not for implementing.
 */
public interface Key extends Bytes {
    /** The length of the longest key. */
    int MAX_BYTES = 255;

    /** {@return whether the key was given as a {@code long}} */
    boolean isLong();

    /**
     * {@return the key as it was given}
     *
     * @throws IllegalStateException if it was given as bytes
     */
    default long asLong() {
        if (!isLong()) {
            throw new IllegalStateException("the key is a byte string, not a long");
        }
        return getLong(0);
    }

    /** {@return a {@code long} key in decimal, or a byte key decoded as UTF-8} */
    @Override
    default String toText() {
        return isLong() ? Long.toString(asLong()) : Bytes.super.toText();
    }
}
