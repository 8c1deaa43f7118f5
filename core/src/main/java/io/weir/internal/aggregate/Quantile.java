package io.weir.internal.aggregate;

import io.weir.ValueType;
import java.math.BigDecimal;

/** Interpolates between the two sorted values on either side of {@code fraction * (n - 1)}. */
final class Quantile implements Holistic.Function {
    private final SortEncoding encoding;

    // The fraction, as a decimal.
    private final long numerator;
    private final int places;

    private final SortKey lower = new SortKey();
    private final SortKey upper = new SortKey();
    private final long[] scratch = new long[Answer.WORDS];

    Quantile(SortEncoding encoding, double fraction) {
        this.encoding = encoding;
        BigDecimal digits = AggregateFunction.digitsOf(fraction);
        numerator = digits.unscaledValue().longValueExact();
        places = digits.scale();
    }

    @Override
    public void answer(SortedElements elements, long[] summary, Answer answer) {
        if (elements.size() == 0) {
            answer.setAbsent();
            return;
        }
        WideInteger.set(scratch, 0, elements.size() - 1);
        WideInteger.multiply(scratch, 0, scratch.length, numerator);
        long past = WideInteger.takeDigits(scratch, places);
        elements.select(scratch[0], lower);
        elements.select(past == 0 ? scratch[0] : scratch[0] + 1, upper);
        if (encoding.type == ValueType.DOUBLE) {
            double share = (double) past / (double) WideInteger.powerOfTen(places);
            answer.setDouble(
                    interpolate(SortEncoding.toDouble(lower.word(0)), SortEncoding.toDouble(upper.word(0)), share));
        } else {
            interpolateExactly(past, answer);
        }
    }

    private static double interpolate(double from, double to, double share) {
        if (from == to) {
            return from;
        }
        double step = to - from;
        return Double.isFinite(step) ? from + step * share : from * (1 - share) + to * share;
    }

    private void interpolateExactly(long past, Answer answer) {
        long[] digits = answer.digits;
        int lowerScale = encoding.readDigits(lower, 0, digits);
        int upperScale = encoding.readDigits(upper, 0, scratch);
        WideInteger.shiftDigits(digits, 0, digits.length, upperScale - lowerScale);
        WideInteger.shiftDigits(scratch, 0, scratch.length, lowerScale - upperScale);
        WideInteger.multiply(digits, 0, digits.length, WideInteger.powerOfTen(places) - past);
        WideInteger.multiply(scratch, 0, scratch.length, past);
        WideInteger.add(digits, 0, scratch);
        answer.setExact(ValueType.DOUBLE, WideInteger.stripZeros(digits, Math.max(lowerScale, upperScale) + places));
    }
}
