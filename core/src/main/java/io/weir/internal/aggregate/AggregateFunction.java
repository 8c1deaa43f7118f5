package io.weir.internal.aggregate;

import static io.weir.internal.aggregate.AggregateFunction.Parameter.FRACTION;
import static io.weir.internal.aggregate.AggregateFunction.Parameter.NUMBER;
import static io.weir.internal.aggregate.AggregateFunction.Parameter.PRESENCE;
import static io.weir.internal.aggregate.AggregateFunction.Parameter.VALUE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The definition of each {@code Aggregate.Kind}, under the same name: its spellings in the tool, its accumulator, its result and
 * its parameters. The operators, settings, traces, Flink, the planner and the tool all go by this line.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable, and the factories have no state.
public enum AggregateFunction {
    COUNT("count(c)", Count::of, Result.LONG, PRESENCE),
    SUM("sum(c)", Sum::of, Result.AS_COLUMN, NUMBER),
    MIN("min(c)", Extremum::of, Result.AS_COLUMN, NUMBER),
    MAX("max(c)", Extremum::of, Result.AS_COLUMN, NUMBER),
    MEAN("mean(c) avg(c)", Mean::of, Result.DOUBLE, NUMBER),
    FIRST("first(c)", Candidates::byTime, Result.AS_COLUMN, VALUE),
    LAST("last(c)", Candidates::byTime, Result.AS_COLUMN, VALUE),
    WEIGHTED_MEAN("wmean(c,weight)", Mean::weighted, Result.DOUBLE, NUMBER, NUMBER),
    REDUCE("", ReducerAccumulator::of, Result.LONG),
    VARIANCE("var(c)", Variance::of, Result.DOUBLE, NUMBER),
    STDDEV("stddev(c)", Variance::of, Result.DOUBLE, NUMBER),
    QUANTILE("quantile(c,q)", ColumnValues::quantile, Result.DOUBLE, NUMBER, FRACTION),
    MEDIAN("median(c)", ColumnValues::quantile, Result.DOUBLE, NUMBER),
    APPROX_QUANTILE("approx_quantile(c,q)", RoundedValues::quantile, Result.DOUBLE, NUMBER, FRACTION),
    DISTINCT("distinct(c)", ColumnValues::distinct, Result.LONG, VALUE),
    MIN_BY("min_by(c,by)", Candidates::of, Result.AS_COLUMN, VALUE, VALUE),
    MAX_BY("max_by(c,by)", Candidates::of, Result.AS_COLUMN, VALUE, VALUE),
    INCREASE("increase(c)", CounterReadings::increase, Result.AS_COLUMN, NUMBER);

    /** What an argument is. */
    public enum Parameter {
        /** A column of numbers. */
        NUMBER,
        /** A column of numbers or of texts. */
        VALUE,
        /** A column of which it only matters whether it has a value. */
        PRESENCE,
        /** A constant from 0 to 1. */
        FRACTION
    }

    /** The type of a result. */
    public enum Result {
        LONG,
        DOUBLE,
        /** That of the first argument. */
        AS_COLUMN
    }

    private static final int FRACTION_PLACES = 18;

    private final List<String> spellings;
    private final Function<Call, Accumulator> factory;
    private final Result result;
    private final List<Parameter> parameters;

    AggregateFunction(String spellings, Function<Call, Accumulator> factory, Result result, Parameter... parameters) {
        this.factory = factory;
        this.spellings = List.of(spellings.split(" ", -1));
        this.result = result;
        this.parameters = List.of(parameters);
    }

    /** The function with this name in settings or in the tool, if there is one. No text names a reducer. */
    public static @Nullable AggregateFunction named(String name) {
        for (AggregateFunction function : values()) {
            boolean inTool = function.spellings.stream().anyMatch(spelling -> spelling.startsWith(name + "("));
            if (function != REDUCE && (inTool || function.settingsName().equals(name))) {
                return function;
            }
        }
        return null;
    }

    /** A fraction as it was typed, which is what a quantile goes by: 0.1 is one tenth, and not the double nearest it. */
    public static BigDecimal digitsOf(double fraction) {
        // Not Double.toString, whose digits differ between Java releases.
        BigDecimal exact = new BigDecimal(fraction);
        int places = 0;
        while (places < FRACTION_PLACES
                && exact.setScale(places, RoundingMode.HALF_EVEN).doubleValue() != fraction) {
            places++;
        }
        return exact.setScale(places, RoundingMode.HALF_EVEN).stripTrailingZeros();
    }

    public String settingsName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** How the tool shows it, such as {@code wmean(c,weight)}; empty for a reducer. */
    public String usage() {
        return spellings.get(0);
    }

    public Result result() {
        return result;
    }

    public List<Parameter> parameters() {
        return parameters;
    }

    Accumulator accumulator(Call call) {
        return factory.apply(call);
    }
}
