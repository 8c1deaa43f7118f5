package io.weir.sql.internal.expr;

import static io.weir.sql.type.SqlType.BIGINT;
import static io.weir.sql.type.SqlType.DOUBLE;
import static io.weir.sql.type.SqlType.INTERVAL;
import static io.weir.sql.type.SqlType.TIMESTAMP;

import io.weir.CalendarUnit;
import io.weir.sql.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The arithmetic and functions of timestamps and intervals. */
public final class TimeFunctions {
    private static final Map<String, Duration> LENGTHS = Map.of(
            "NANOSECOND", Duration.ofNanos(1),
            "MICROSECOND", Duration.ofNanos(1_000),
            "MILLISECOND", Duration.ofMillis(1),
            "SECOND", Duration.ofSeconds(1),
            "MINUTE", Duration.ofMinutes(1),
            "HOUR", Duration.ofHours(1),
            "DAY", Duration.ofDays(1),
            "WEEK", Duration.ofDays(7));
    private static final Map<String, String> SHORT_NAMES = Map.of(
            "NS", "NANOSECOND", "US", "MICROSECOND", "MS", "MILLISECOND", "S", "SECOND", "MIN", "MINUTE", "H", "HOUR");
    private static final Map<String, TemporalField> PARTS = Map.of(
            "YEAR", ChronoField.YEAR,
            "QUARTER", IsoFields.QUARTER_OF_YEAR,
            "MONTH", ChronoField.MONTH_OF_YEAR,
            "WEEK", IsoFields.WEEK_OF_WEEK_BASED_YEAR,
            "DAY", ChronoField.DAY_OF_MONTH,
            "DOY", ChronoField.DAY_OF_YEAR,
            "ISODOW", ChronoField.DAY_OF_WEEK,
            "HOUR", ChronoField.HOUR_OF_DAY,
            "MINUTE", ChronoField.MINUTE_OF_HOUR,
            "SECOND", ChronoField.SECOND_OF_MINUTE);

    /** The Monday from which DuckDB counts buckets. */
    private static final Duration BUCKET_ORIGIN =
            Duration.between(Instant.EPOCH, Instant.parse("2000-01-03T00:00:00Z"));

    private TimeFunctions() {}

    /** An expression, and a constant that is added to it. */
    public record Shifted(Expr base, long ticks) {
        public static Shifted of(Expr time) {
            List<Expr> terms = time.argumentsOf("+");
            return time.type() == TIMESTAMP
                            && terms.size() == 2
                            && terms.get(1) instanceof Expr.Constant by
                            && by.value() instanceof Long ticks
                    ? new Shifted(terms.get(0), ticks)
                    : new Shifted(time, 0);
        }
    }

    static void define(Functions all) {
        all.add("DATE_TRUNC", 2, 2, (in, clock) -> floor(unit(in.get(0)), time(in.get(1), clock), clock));
        all.add(
                "TIME_BUCKET",
                2,
                2,
                (in, clock) -> new Shape.Tumbling(positive(in.get(0)), clock.span(BUCKET_ORIGIN), clock)
                        .bound(List.of(time(in.get(1), clock))));
        all.add("EXTRACT", 2, 2, (in, clock) -> extract(unit(in.get(0)), in.get(1), clock));
        all.alias("EXTRACT", "DATE_PART");
        for (String part : List.of("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "EPOCH")) {
            all.add(part, 1, 1, (in, clock) -> extract(part, in.get(0), clock));
        }
        all.add("DAYOFWEEK", 1, 1, (in, clock) -> extract("DOW", in.get(0), clock));
        all.add(
                "EPOCH_MS",
                1,
                1,
                (in, clock) -> Casts.isNumber(in.get(0).type())
                        ? fromCount(in.get(0), 1_000, clock)
                        : count(in.get(0), 1_000, clock));
        all.add("EPOCH_US", 1, 1, (in, clock) -> count(in.get(0), 1_000_000, clock));
        all.add("EPOCH_NS", 1, 1, (in, clock) -> count(in.get(0), 1_000_000_000, clock));
        all.add("TO_TIMESTAMP", 1, 1, (in, clock) -> fromCount(in.get(0), 1, clock));
        all.add("MAKE_TIMESTAMP_NS", 1, 1, (in, clock) -> fromCount(in.get(0), 1_000_000_000, clock));
        all.add("INTERVAL", 2, 2, (in, clock) -> multiply(length(in.get(1), clock), in.get(0), clock));
        all.add(
                "TIMESTAMPADD",
                3,
                3,
                (in, clock) -> add(1, time(in.get(2), clock), multiply(length(in.get(0), clock), in.get(1), clock)));
        all.add(
                "TIMESTAMPDIFF",
                3,
                3,
                (in, clock) -> Expr.strict(
                        "WHOLE",
                        BIGINT,
                        List.of(add(-1, time(in.get(2), clock), time(in.get(1), clock)), length(in.get(0), clock)),
                        (out, x) -> out.whole = x[0].whole / x[1].whole));
        all.add("DATE_DIFF", 3, 3, (in, clock) -> {
            String unit = unit(in.get(0));
            Expr between =
                    add(-1, floor(unit, time(in.get(2), clock), clock), floor(unit, time(in.get(1), clock), clock));
            // Rounded, for a day that has 23 or 25 hours.
            return Expr.strict(
                    "STEPS",
                    BIGINT,
                    List.of(between, length(in.get(0), clock)),
                    (out, x) -> out.whole = Math.floorDiv(x[0].whole + x[1].whole / 2, x[1].whole));
        });
        all.alias("DATE_DIFF", "DATEDIFF");
    }

    /** {@return the length of a unit such as {@code minutes}, or null if it has none} */
    public static @Nullable Duration lengthOf(String unit) {
        return LENGTHS.get(plainName(unit));
    }

    /** {@return the ticks of a constant interval} */
    public static long ticks(Expr interval) {
        String what = "an interval such as INTERVAL '5' SECOND";
        if (interval.type() != INTERVAL) {
            throw new Problem(interval + " must be " + what);
        }
        return Functions.constant(interval, Long.class, what);
    }

    public static long positive(Expr interval) {
        if (ticks(interval) <= 0) {
            throw new Problem("the interval must be above zero");
        }
        return ticks(interval);
    }

    /** {@return a timestamp plus a constant, in the form that {@link Shifted} takes apart} */
    public static Expr shift(Expr time, long ticks) {
        Shifted known = Shifted.of(time);
        long total = Math.addExact(known.ticks, ticks);
        return total == 0
                ? known.base
                : Expr.strict("+", TIMESTAMP, List.of(known.base, Expr.Constant.interval(total)), Numbers.addLongs(1));
    }

    /** {@return a double, rounded to so many ticks} */
    public static Expr ofTicks(Expr ticks, SqlType type) {
        return Expr.strict("TICKS", type, List.of(ticks), (out, in) -> out.whole = Casts.toLong(in[0].real));
    }

    static boolean anyOf(List<Expr> values) {
        return values.stream().anyMatch(value -> value.type() == TIMESTAMP || value.type() == INTERVAL);
    }

    static Expr add(int sign, Expr a, Expr b) {
        if (sign > 0 && a.type() == INTERVAL && b.type() == TIMESTAMP) {
            return add(1, b, a);
        }
        boolean difference = sign < 0 && a.type() == TIMESTAMP && b.type() == TIMESTAMP;
        if (!difference && !(b.type() == INTERVAL && anyOf(List.of(a)))) {
            throw new Problem("there is no " + a.type() + (sign > 0 ? " + " : " - ") + b.type()
                    + "; write a length of time as INTERVAL '5' SECOND, and declare a column of times as TIMESTAMP");
        }
        if (a.type() == TIMESTAMP && !difference && b instanceof Expr.Constant && !b.isNull()) {
            return shift(a, Math.multiplyExact(ticks(b), sign));
        }
        return Expr.strict(
                sign > 0 ? "+" : "-", difference ? INTERVAL : a.type(), List.of(a, b), Numbers.addLongs(sign));
    }

    static Expr multiply(Expr interval, Expr factor, Clock clock) {
        Expr span = Casts.expect(interval, INTERVAL, clock);
        return factor.type() == BIGINT
                ? Expr.strict(
                        "*",
                        INTERVAL,
                        List.of(span, factor),
                        (out, in) -> out.whole = Math.multiplyExact(in[0].whole, in[1].whole))
                : ofTicks(Functions.call("*", clock, asNumber(span), Casts.expect(factor, DOUBLE, clock)), INTERVAL);
    }

    static Expr divide(Expr interval, Expr divisor, Clock clock) {
        Expr ticks = asNumber(Casts.expect(interval, INTERVAL, clock));
        return divisor.type() == INTERVAL
                ? Functions.call("/", clock, ticks, asNumber(divisor))
                : ofTicks(Functions.call("/", clock, ticks, divisor), INTERVAL);
    }

    private static Expr floor(String unit, Expr time, Clock clock) {
        Duration length = LENGTHS.get(unit);
        if (List.of("DAY", "WEEK", "MONTH", "QUARTER", "YEAR").contains(unit)
                && !(unit.equals("DAY") && clock.zone().getRules().isFixedOffset())) {
            return new Shape.Calendar(CalendarUnit.valueOf(unit), clock).bound(List.of(time));
        } else if (length == null) {
            throw new Problem(unit + " is not a unit from NANOSECOND to YEAR");
        }
        long size = Math.max(1, clock.unit().convert(length));
        long[] offsets = LongStream.range(4 * 30, 4 * 70)
                .mapToObj(quarter -> Instant.EPOCH.plus(Duration.ofHours(2_191 * quarter)))
                .mapToLong(instant -> clock.zone().getRules().getOffset(instant).getTotalSeconds())
                .map(seconds -> Math.floorMod(-seconds * clock.second(), size))
                .distinct()
                .toArray();
        if (offsets.length > 1) {
            throw new Problem("the clocks of " + clock.zone() + " have moved by part of that unit; use TIME_BUCKET");
        }
        return new Shape.Tumbling(size, offsets[0], clock).bound(List.of(time));
    }

    private static Expr extract(String part, Expr value, Clock clock) {
        if (part.equals("EPOCH")) {
            return Functions.call("/", clock, asNumber(timeOrSpan(value, clock)), Expr.Constant.of(clock.second()));
        } else if (part.equals("DOW")) {
            return Functions.call("%", clock, extract("ISODOW", value, clock), Expr.Constant.of(7));
        }
        TemporalField field = PARTS.get(part);
        if (field == null || value.type() == INTERVAL) {
            throw new Problem("a " + value.type() + " has no part " + part + "; EPOCH gives its seconds");
        }
        return Expr.strict(
                part,
                BIGINT,
                List.of(time(value, clock)),
                (out, in) -> out.whole = clock.local(in[0].whole).getLong(field));
    }

    private static Expr count(Expr value, long perSecond, Clock clock) {
        long up = Math.max(1, perSecond / clock.second());
        long down = Math.max(1, clock.second() / perSecond);
        boolean isTime = value.type() != INTERVAL;
        return Expr.strict(
                "EPOCH_" + perSecond,
                BIGINT,
                List.of(timeOrSpan(value, clock)),
                (out, in) -> out.whole =
                        Math.multiplyExact(isTime ? Math.floorDiv(in[0].whole, down) : in[0].whole / down, up));
    }

    private static Expr fromCount(Expr count, long perSecond, Clock clock) {
        BigDecimal each = BigDecimal.valueOf(clock.second())
                .divide(BigDecimal.valueOf(perSecond), 9, RoundingMode.UNNECESSARY)
                .stripTrailingZeros();
        Expr ticks = Casts.cast(Functions.call("*", clock, count, Expr.Constant.of(each)), BIGINT, clock);
        return Expr.strict("TIMESTAMP", TIMESTAMP, List.of(ticks), (out, in) -> out.whole = in[0].whole);
    }

    private static Expr asNumber(Expr value) {
        return Expr.strict("TICKS", BIGINT, List.of(value), (out, in) -> out.whole = in[0].whole);
    }

    private static Expr time(Expr value, Clock clock) {
        return Casts.expect(value, TIMESTAMP, clock);
    }

    private static Expr timeOrSpan(Expr value, Clock clock) {
        return value.type() == INTERVAL ? value : time(value, clock);
    }

    private static Expr length(Expr unit, Clock clock) {
        Duration length = LENGTHS.get(unit(unit));
        if (length == null) {
            throw new Problem(unit(unit) + " has no fixed length; use a unit from NANOSECOND to WEEK");
        }
        return Expr.Constant.interval(clock.span(length));
    }

    private static String unit(Expr argument) {
        return plainName(Functions.constant(argument, String.class, "a unit such as 'minute'"));
    }

    private static String plainName(String unit) {
        String name = unit.toUpperCase(Locale.ROOT);
        return SHORT_NAMES.getOrDefault(name, name.replaceFirst("S$", ""));
    }
}
