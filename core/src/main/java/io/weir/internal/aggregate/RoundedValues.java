package io.weir.internal.aggregate;

import io.weir.Message;
import io.weir.ValueType;

/**
 * A column's values as doubles of seven significant bits, which makes the multiset a histogram with 64 buckets for each
 * power of two. Rounding moves a value by at most one part in 128.
 */
final class RoundedValues extends Multiset {
    private static final int FRACTION_BITS = 6;
    private static final long INFINITY_BITS = DoubleBits.magnitude(Double.POSITIVE_INFINITY);

    /** Sizing takes the values to span a factor of a million. */
    private static final int USUAL_BUCKETS = 20 << FRACTION_BITS;

    private final int column;

    private RoundedValues(int column) {
        this.column = column;
    }

    static Holistic quantile(Call call) {
        Multiset values = call.holistics().share(new RoundedValues(call.column()), RoundedValues.class, call.column());
        return call.holistics().add(values, new Quantile(new SortEncoding(ValueType.DOUBLE), call.fraction()));
    }

    @Override
    public boolean encode(Message event, SortKey element) {
        if (!event.hasValue(column)) {
            return false;
        }
        element.clear().add(SortEncoding.ofDouble(round(event.doubleValue(column)) + 0.0));
        return true;
    }

    @Override
    public int mostWords(Message event) {
        return 1;
    }

    @Override
    public int usualWords(int textBytes) {
        return 1;
    }

    @Override
    public double different(double events) {
        return USUAL_BUCKETS * -Math.expm1(-events / USUAL_BUCKETS);
    }

    @Override
    public boolean isPossible(SortKey element) {
        return element.count == 1;
    }

    private static double round(double value) {
        if (!Double.isFinite(value)) {
            return value;
        }
        long bits = DoubleBits.magnitude(value);
        // A subnormal double has fewer significant bits to drop.
        int leading = Math.min(DoubleBits.FRACTION_BITS, Long.SIZE - 1 - Long.numberOfLeadingZeros(bits));
        long unit = 1L << Math.max(0, leading - FRACTION_BITS);
        long rounded = (bits + unit / 2) & -unit;
        return Math.copySign(Double.longBitsToDouble(rounded == INFINITY_BITS ? rounded - unit : rounded), value);
    }
}
