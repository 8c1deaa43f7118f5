package io.weir.internal.bytes;

/** A decimal's digits, as the two halves of a 128-bit two's-complement integer. */
public final class Digits {
    private Digits() {}

    public static double toDouble(long high, long low, int scale) {
        double digits = Math.scalb((double) high + (double) (low >>> 63), Long.SIZE) + (double) low;
        return scale == 0 ? digits : digits / Math.pow(10, scale);
    }
}
