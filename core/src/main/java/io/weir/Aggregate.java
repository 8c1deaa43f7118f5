package io.weir;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One result of a {@link Window}. All but {@link #count()} and a reducer pass over events whose value is absent, and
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
        REDUCE
    }

    private static final int NONE = -1;

    private final Kind kind;
    private final int column;
    private final int weight;
    private final @Nullable Reducer reducer;

    private Aggregate(Kind kind, int column, int weight, @Nullable Reducer reducer) {
        this.kind = kind;
        this.column = column;
        this.weight = weight;
        this.reducer = reducer;
    }

    /** {@return the number of events, as a long} */
    public static Aggregate count() {
        return new Aggregate(Kind.COUNT, NONE, NONE, null);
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

    /** {@return a column's value in the earliest event that has one, by time and then id} */
    public static Aggregate first(int column) {
        return of(Kind.FIRST, column);
    }

    /** {@return a column's value in the latest event that has one, by time and then id} */
    public static Aggregate last(int column) {
        return of(Kind.LAST, column);
    }

    /**
     * {@return the sum of value times weight over the sum of weights, among events that have both} It is read as a
     * {@linkplain #mean mean} is, and is absent if the weights add up to zero. If either column holds doubles, each
     * product is rounded to a double.
     */
    public static Aggregate weightedMean(int column, int weight) {
        return new Aggregate(Kind.WEIGHTED_MEAN, checkColumn(column), checkColumn(weight), null);
    }

    /** {@return a reducer's state} Its first word reads as a long, and {@link WindowRow#stateWord} reads any. */
    public static Aggregate reduce(Reducer reducer) {
        if (Objects.requireNonNull(reducer.name(), "name").isBlank()) {
            throw new IllegalArgumentException("a reducer's name must not be blank");
        }
        Plan.checkAtLeast("stateWords of reducer " + reducer.name(), reducer.stateWords(), 1);
        return new Aggregate(Kind.REDUCE, NONE, NONE, reducer);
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
        return weight == NONE ? OptionalInt.empty() : OptionalInt.of(weight);
    }

    /** {@return its reducer, if it has one} */
    public Optional<Reducer> reducer() {
        return Optional.ofNullable(reducer);
    }

    /** {@return all that defines it, in a form that does not change between releases, such as {@code sum(0)}} */
    @Override
    public String toString() {
        if (reducer != null) {
            return "reduce(" + reducer.name() + ", version " + reducer.version() + ", " + reducer.stateWords()
                    + " words)";
        }
        String columns = column == NONE ? "" : weight == NONE ? "(" + column + ")" : "(" + column + ", " + weight + ")";
        return kind.name().toLowerCase(Locale.ROOT) + columns;
    }

    static int checkColumn(int column) {
        if (column < 0 || column >= Window.MAX_COLUMNS) {
            throw new IllegalArgumentException(
                    "a column must be from 0 to " + (Window.MAX_COLUMNS - 1) + ", not " + column);
        }
        return column;
    }

    private static Aggregate of(Kind kind, int column) {
        return new Aggregate(kind, checkColumn(column), NONE, null);
    }
}
