package io.weir.bench.lab;

import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * A memory cap.
 *
 * @param amount bytes, or the numerator of a share of the workload's state
 * @param parts the share's denominator; zero for bytes
 */
public record Cap(long amount, long parts) {
    public long bytes(LongSupplier stateBytes) {
        return parts == 0 ? amount : stateBytes.getAsLong() * amount / parts;
    }

    public String label() {
        return parts == 0 ? amount + " bytes" : parts == 1 ? Long.toString(amount) : amount + "/" + parts;
    }

    /** Reads {@code --cap}. */
    public static final class Converter implements ITypeConverter<Cap> {
        private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,8})(?:/([1-9]\\d{0,8})|([KMG]))?");

        @Override
        public Cap convert(String text) {
            Matcher form = FORM.matcher(text.toUpperCase(Locale.ROOT));
            if (!form.matches()) {
                throw new TypeConversionException("'" + text + "' is neither a size (4M) nor a share (1/10)");
            }
            long amount = Long.parseLong(form.group(1));
            if (form.group(2) != null) {
                return new Cap(amount, Long.parseLong(form.group(2)));
            }
            return new Cap(form.group(3) == null ? amount : amount << (10 * (1 + "KMG".indexOf(form.group(3)))), 0);
        }
    }
}
