package io.weir.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers as the results page writes them: three significant digits and a unit. */
public final class Figures {
    private static final MathContext DIGITS = new MathContext(3);

    private Figures() {}

    public static String number(double value) {
        return new BigDecimal(value, DIGITS).stripTrailingZeros().toPlainString();
    }

    public static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String rate(double perSecond) {
        return scaled(perSecond, 1_000, "", " k", " M", " G");
    }

    public static String nanos(double nanos) {
        return scaled(nanos, 1_000, " ns", " µs", " ms", " s");
    }

    public static String size(double bytes) {
        return scaled(bytes, 1_024, " B", " KiB", " MiB", " GiB");
    }

    public static String ratio(double ratio) {
        return number(ratio) + "×";
    }

    /** Bytes an event, to two places where they are few. */
    public static String bytes(double bytes) {
        return bytes < 10 ? String.format(Locale.ROOT, "%.2f", bytes) : count(Math.round(bytes));
    }

    private static String scaled(double value, int step, String... units) {
        int unit = 0;
        double rest = value;
        while (Math.abs(rest) >= step - 0.5 && unit < units.length - 1) {
            rest /= step;
            unit++;
        }
        return number(rest) + units[unit];
    }
}
