package io.weir;

import io.weir.internal.aggregate.AggregateFunction;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One result of a {@link Window} or a {@link RangePlan}. All but {@link #count()} and a reducer pass over events whose value is absent, and
 * all but the counts are absent if that leaves none. No result depends on the order in which events arrived, except
 * that arrival breaks a tie for first or last. Immutable.
 */
public final class Aggregate {
    /** What an aggregate works out. */
    public enum Kind {
        /** See {@link Aggregate#count()} and {@link Aggregate#count(int)}. */
        COUNT,
        /** See {@link Aggregate#sum}. */
        SUM,
        /** See {@link Aggregate#min}. */
        MIN,
        /** See {@link Aggregate#max}. */
        MAX,
        /** See {@link Aggregate#mean}. */
        MEAN,
        /** See {@link Aggregate#first}. */
        FIRST,
        /** See {@link Aggregate#last}. */
        LAST,
        /** See {@link Aggregate#weightedMean}. */
        WEIGHTED_MEAN,
        /** See {@link Aggregate#reduce}. */
        REDUCE,
        /** See {@link Aggregate#variance}. */
        VARIANCE,
        /** See {@link Aggregate#stddev}. */
        STDDEV,
        /** See {@link Aggregate#quantile}. */
        QUANTILE,
        /** See {@link Aggregate#median}. */
        MEDIAN,
        /** See {@link Aggregate#approxQuantile}. */
        APPROX_QUANTILE,
        /** See {@link Aggregate#distinct}. */
        DISTINCT,
        /** See {@link Aggregate#minBy}. */
        MIN_BY,
        /** See {@link Aggregate#maxBy}. */
        MAX_BY,
        /** See {@link Aggregate#increase}. */
        INCREASE
    }

    private static final int NONE = -1;
    private static final Pattern SPELLING = Pattern.compile("([a-z_]+)\\((\\d{1,9})(?:, ?(\\d{1,9}(?:\\.\\d+)?))?\\)");

    private final Kind kind;
    private final int column;
    private final int secondColumn;
    private final double fraction;
    private final @Nullable Reducer reducer;

    private Aggregate(Kind kind, int column, int secondColumn, double fraction, @Nullable Reducer reducer) {
        this.kind = kind;
        this.column = column;
        this.secondColumn = secondColumn;
        this.fraction = fraction;
        this.reducer = reducer;
    }

    /** {@return the number of events, as a long} */
    public static Aggregate count() {
        return new Aggregate(Kind.COUNT, NONE, NONE, NONE, null);
    }

    /** {@return the number of events that have a value in a column, as a long} */
    public static Aggregate count(int column) {
        return of(Kind.COUNT, column);
    }

    /**
     * {@return the sum of a column} That of longs is a long while it fits one, and a decimal beyond. That of decimals is
     * exact, with the greatest scale among them. Doubles are added without rounding, down to at least 128 bits below the
     * largest, and the total is rounded once.
     */
    public static Aggregate sum(int column) {
        return of(Kind.SUM, column);
    }

    /** {@return the least value of a column} Doubles are in the order of {@link Double#compare}. */
    public static Aggregate min(int column) {
        return of(Kind.MIN, column);
    }

    /** {@return the greatest value of a column} Doubles are in the order of {@link Double#compare}. */
    public static Aggregate max(int column) {
        return of(Kind.MAX, column);
    }

    /**
     * {@return the sum of a column over its count, as a double} For longs and decimals, {@link Values#decimalValue}
     * gives the exact quotient rounded to 34 digits.
     */
    public static Aggregate mean(int column) {
        return of(Kind.MEAN, column);
    }

    /** {@return a column's number or text in the earliest event that has one, by time and then id} */
    public static Aggregate first(int column) {
        return of(Kind.FIRST, column);
    }

    /** {@return a column's number or text in the latest event that has one, by time and then id} */
    public static Aggregate last(int column) {
        return of(Kind.LAST, column);
    }

    /**
     * {@return the sum of value times weight over the sum of weights, among events that have both} It is read as a
     * {@linkplain #mean mean} is, and is absent if the weights add up to zero. If either column holds doubles, each
     * product is rounded to a double.
     */
    public static Aggregate weightedMean(int column, int weight) {
        return ofTwo(Kind.WEIGHTED_MEAN, column, weight);
    }

    /**
     * {@return the sample variance of a column, as a double} It is absent for fewer than two values, and NaN if one is
     * not finite. Values and their squares are summed without rounding, so those that lie close together lose nothing.
     */
    public static Aggregate variance(int column) {
        return of(Kind.VARIANCE, column);
    }

    /** {@return the square root of the {@linkplain #variance sample variance}} */
    public static Aggregate stddev(int column) {
        return of(Kind.STDDEV, column);
    }

    /**
     * {@return the value that lies a fraction of the way through a column's sorted values, as a double} Between two
     * values it is interpolated, as SQL's {@code PERCENTILE_CONT} is. For longs and decimals,
     * {@link Values#decimalValue} gives it exactly. Its state grows with the number of different values.
     *
     * @param fraction from 0 to 1, taken as it is written in decimal, to 18 places
     */
    public static Aggregate quantile(int column, double fraction) {
        return ofFraction(Kind.QUANTILE, column, fraction);
    }

    /** {@return the {@linkplain #quantile quantile} at one half} */
    public static Aggregate median(int column) {
        return of(Kind.MEDIAN, column);
    }

    /**
     * {@return the {@linkplain #quantile quantile} of a column's values, each rounded to seven bits, as a double} It is
     * within 1% of the exact one; between a negative value and a positive one, within 1% of the larger magnitude. A
     * window's state has at most 64 counts for each power of two that its values span.
     */
    public static Aggregate approxQuantile(int column, double fraction) {
        return ofFraction(Kind.APPROX_QUANTILE, column, fraction);
    }

    /**
     * {@return the exact number of different numbers or texts in a column, as a long} Equal numbers are one, such as
     * 1.0 and 1.00, or the two zeros of a double, and so are all NaNs. Its state grows with that number.
     */
    public static Aggregate distinct(int column) {
        return of(Kind.DISTINCT, column);
    }

    /**
     * {@return a column's value in the event with the least value of another, among events that have both} Either may
     * hold texts. A tie goes to the earliest by time and then id, and then to the least value.
     */
    public static Aggregate minBy(int column, int by) {
        return ofTwo(Kind.MIN_BY, column, by);
    }

    /** {@return as {@link #minBy}, in the event with the greatest value of another column} Ties go the same way. */
    public static Aggregate maxBy(int column, int by) {
        return ofTwo(Kind.MAX_BY, column, by);
    }

    /**
     * {@return the sum of the steps between a counter's readings} They are in order of time, then id, then value. A drop
     * is a reset, and its step is the new value. One reading gives zero. Longs and decimals are exact, with no zeros at
     * the end of a fraction; doubles are rounded once, and give NaN if one is not finite. Its state grows with the
     * readings.
     */
    public static Aggregate increase(int column) {
        return of(Kind.INCREASE, column);
    }

    /** {@return a reducer's state} Its first word reads as a long, and {@link WindowRow#stateWord} reads any. */
    public static Aggregate reduce(Reducer reducer) {
        if (Objects.requireNonNull(reducer.name(), "name").isBlank()) {
            throw new IllegalArgumentException("a reducer's name must not be blank");
        }
        Plan.checkAtLeast("stateWords of reducer " + reducer.name(), reducer.stateWords(), 1);
        return new Aggregate(Kind.REDUCE, NONE, NONE, NONE, reducer);
    }

    /**
     * {@return the aggregate whose {@link #toString} is this text} The tool's names, such as {@code wmean}, are read too.
     *
     * @throws IllegalArgumentException if there is none, or if it is a reducer, whose code no text holds
     */
    public static Aggregate parse(String text) {
        if (text.equals("count")) {
            return count();
        }
        Matcher parts = SPELLING.matcher(text);
        AggregateFunction function = parts.matches() ? AggregateFunction.named(parts.group(1)) : null;
        String second = function == null ? null : parts.group(3);
        if (function == null || function.parameters().size() != (second == null ? 1 : 2)) {
            throw new IllegalArgumentException("\"" + text + "\" is not an aggregate, such as count or sum(0)");
        }
        int column = Integer.parseInt(parts.group(2));
        if (second == null) {
            return of(Kind.valueOf(function.name()), column);
        }
        return function.parameters().get(1) == AggregateFunction.Parameter.FRACTION
                ? ofFraction(Kind.valueOf(function.name()), column, Double.parseDouble(second))
                : ofTwo(Kind.valueOf(function.name()), column, Integer.parseInt(second));
    }

    /** {@return what it works out} */
    public Kind kind() {
        return kind;
    }

    /** {@return the column that it reads; none for a count of events or a reducer} */
    public OptionalInt column() {
        return column == NONE ? OptionalInt.empty() : OptionalInt.of(column);
    }

    /** {@return a weighted mean's column of weights} */
    public OptionalInt weight() {
        return kind == Kind.WEIGHTED_MEAN ? OptionalInt.of(secondColumn) : OptionalInt.empty();
    }

    /** {@return its reducer, if it has one} */
    public Optional<Reducer> reducer() {
        return Optional.ofNullable(reducer);
    }

    /** {@return all the columns that it reads, in the order of its arguments} */
    public List<Integer> columns() {
        return column == NONE ? List.of() : secondColumn == NONE ? List.of(column) : List.of(column, secondColumn);
    }

    /** {@return a quantile's fraction} */
    public OptionalDouble fraction() {
        return fraction == NONE ? OptionalDouble.empty() : OptionalDouble.of(fraction);
    }

    /** {@return all that defines it, in a form that does not change between releases, such as {@code sum(0)}} */
    @Override
    public String toString() {
        if (reducer != null) {
            return "reduce(" + reducer.name() + ", version " + reducer.version() + ", " + reducer.stateWords()
                    + " words)";
        }
        String second = secondColumn != NONE
                ? ", " + secondColumn
                : fraction != NONE ? ", " + AggregateFunction.digitsOf(fraction).toPlainString() : "";
        return function().settingsName() + (column == NONE ? "" : "(" + column + second + ")");
    }

    /** Throws unless it can read columns of these types. */
    void checkColumns(List<ValueType> types) {
        List<Integer> read = columns();
        for (int i = 0; i < read.size(); i++) {
            int index = read.get(i);
            if (index >= types.size()) {
                throw new IllegalArgumentException(
                        "aggregate " + this + " reads column " + index + ", but columns declares only " + types.size());
            }
            if (types.get(index) == ValueType.TEXT
                    && function().parameters().get(i) == AggregateFunction.Parameter.NUMBER) {
                throw new IllegalArgumentException(
                        "aggregate " + this + " needs numbers, but column " + index + " is TEXT");
            }
        }
    }

    static int checkColumn(int column) {
        if (column < 0 || column >= Window.MAX_COLUMNS) {
            throw new IllegalArgumentException(
                    "a column must be from 0 to " + (Window.MAX_COLUMNS - 1) + ", not " + column);
        }
        return column;
    }

    private static Aggregate of(Kind kind, int column) {
        return new Aggregate(kind, checkColumn(column), NONE, NONE, null);
    }

    private static Aggregate ofTwo(Kind kind, int column, int secondColumn) {
        return new Aggregate(kind, checkColumn(column), checkColumn(secondColumn), NONE, null);
    }

    private static Aggregate ofFraction(Kind kind, int column, double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("a quantile must be from 0 to 1, such as 0.99, not " + fraction);
        }
        return new Aggregate(kind, checkColumn(column), NONE, fraction, null);
    }

    private AggregateFunction function() {
        return AggregateFunction.valueOf(kind.name());
    }
}
