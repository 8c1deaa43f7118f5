package io.weir.internal.aggregate;

/** A measure that can be one side of a {@link Ratio}. */
abstract class Total extends Measure {
    Total(int at, int words) {
        super(at, words);
    }

    /** Fills an array with the digits of an exact total. */
    void widen(long[] state, long[] target) {
        Wide.set(target, unscaled(state, 1), unscaled(state, 0));
    }

    /** The total without its decimal point. */
    double digits(long[] state) {
        return toDouble(state);
    }
}
