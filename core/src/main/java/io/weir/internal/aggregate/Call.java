package io.weir.internal.aggregate;

import io.weir.Aggregate;
import io.weir.ValueType;
import java.util.List;

/**
 * What an {@link Accumulator} is made from.
 *
 * @param types of all the columns
 * @param at the first word of the state that is free
 * @param tiesByValue whether events of one time and id may be retracted, so that their order of arrival cannot count
 */
record Call(Aggregate aggregate, List<ValueType> types, int at, Holistics holistics, boolean tiesByValue) {
    Accumulator accumulator() {
        return AggregateFunction.valueOf(aggregate.kind().name()).accumulator(this);
    }

    /** A median has none of its own. */
    double fraction() {
        return aggregate.fraction().orElse(0.5);
    }

    int column() {
        return aggregate.columns().get(0);
    }

    /** The weight of a weighted mean, or what orders a {@code min_by}; for the rest, the only column. */
    int lastColumn() {
        return aggregate.columns().get(aggregate.columns().size() - 1);
    }

    ValueType type() {
        return types.get(column());
    }

    ValueType lastType() {
        return types.get(lastColumn());
    }
}
