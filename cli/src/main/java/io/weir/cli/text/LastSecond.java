package io.weir.cli.text;

import java.util.Arrays;

/** The last time that was read with a fraction. In a dense file, most times differ from it only in those digits. */
final class LastSecond {
    static final long OTHER = Long.MIN_VALUE;

    private final ByteBuilder spelling = new ByteBuilder();
    private int fractionStart;
    private int fractionEnd;
    private int nanosPerUnit;
    private long secondNanos;

    /** Takes a time whose fraction has up to nine digits at an index of its array, and its whole second. */
    void remember(Slice text, int fractionAt, int digits, long wholeSecondNanos) {
        spelling.clear().add(text);
        fractionStart = fractionAt - text.start();
        fractionEnd = fractionStart + digits;
        secondNanos = wholeSecondNanos;
        nanosPerUnit = 1;
        for (int i = digits; i < 9; i++) {
            nanosPerUnit *= 10;
        }
    }

    void forget() {
        spelling.clear();
    }

    /** {@return the nanoseconds of a time in the same second and spelling, or else {@link #OTHER}} */
    long nanosOf(Slice text) {
        byte[] bytes = text.bytes();
        byte[] known = spelling.bytes();
        int start = text.start();
        if (text.isEmpty()
                || text.length() != spelling.length()
                || !Arrays.equals(bytes, start, start + fractionStart, known, 0, fractionStart)
                || !Arrays.equals(bytes, start + fractionEnd, text.end(), known, fractionEnd, spelling.length())) {
            return OTHER;
        }
        int units = 0;
        for (int i = start + fractionStart; i < start + fractionEnd; i++) {
            int digit = bytes[i] - '0';
            if (digit < 0 || digit > 9) {
                return OTHER;
            }
            units = 10 * units + digit;
        }
        return secondNanos + (long) units * nanosPerUnit;
    }
}
