package io.weir.trace;

import io.weir.Values;
import java.io.IOException;

/**
 * Writes a window's values exactly and without allocating: a long as a number, a decimal as a string of its digits, a double as a string in hexadecimal floating point, and a text as an object. The JDK formats the wide ones only into new strings.
 */
final class NumberText {
    private static final int FRACTION_BITS = 52;
    private static final long LIMB = 0xFFFF_FFFFL;

    private static final Literal TEXT = Literal.of("{\"text\":");
    private static final Literal TEXT_HEX = Literal.of("{\"textHex\":");

    private final JsonOutput out;

    /** The magnitude of a decimal's digits, 32 bits each, the highest first. */
    private final long[] limbs = new long[4];

    private final byte[] digits = new byte[Values.MAX_SCALE + 1];

    NumberText(JsonOutput out) {
        this.out = out;
    }

    void write(Values values, int column) throws IOException {
        switch (values.valueType(column)) {
            case ABSENT -> out.ascii("null");
            case TEXT -> {
                out.field(TEXT, TEXT_HEX, values.text(column));
                out.add('}');
            }
            case LONG -> out.number(values.longValue(column));
            case DOUBLE -> writeDouble(values.doubleValue(column));
            case DECIMAL -> writeDecimal(values.unscaledHigh(column), values.unscaledLow(column), values.scale(column));
        }
    }

    private void writeDouble(double value) throws IOException {
        if (!Double.isFinite(value)) {
            out.ascii(Double.isNaN(value) ? "\"NaN\"" : value > 0 ? "\"Infinity\"" : "\"-Infinity\"");
            return;
        }
        long bits = Double.doubleToLongBits(value);
        int exponent = Math.getExponent(value);
        out.ascii(bits < 0 ? "\"-0x" : "\"0x");
        out.ascii(exponent < Double.MIN_EXPONENT ? "0." : "1.");
        long fraction = bits << (Long.SIZE - FRACTION_BITS);
        do {
            out.hexDigit(fraction >>> (Long.SIZE - 4));
            fraction <<= 4;
        } while (fraction != 0);
        out.add('p');
        out.number(value == 0 ? 0 : Math.max(exponent, Double.MIN_EXPONENT));
        out.add('"');
    }

    private void writeDecimal(long high, long low, int scale) throws IOException {
        boolean negative = high < 0;
        long magnitudeHigh = negative ? ~high + (low == 0 ? 1 : 0) : high;
        long magnitudeLow = negative ? -low : low;
        limbs[0] = magnitudeHigh >>> 32;
        limbs[1] = magnitudeHigh & LIMB;
        limbs[2] = magnitudeLow >>> 32;
        limbs[3] = magnitudeLow & LIMB;
        int count = 0;
        while (count <= scale || (limbs[0] | limbs[1] | limbs[2] | limbs[3]) != 0) {
            digits[count++] = takeLastDigit();
        }
        out.ascii(negative ? "\"-" : "\"");
        for (int place = count - 1; place >= 0; place--) {
            out.add('0' + digits[place]);
            if (place == scale && scale > 0) {
                out.add('.');
            }
        }
        out.add('"');
    }

    private byte takeLastDigit() {
        long rest = 0;
        for (int i = 0; i < limbs.length; i++) {
            long part = rest << 32 | limbs[i];
            limbs[i] = part / 10;
            rest = part % 10;
        }
        return (byte) rest;
    }
}
