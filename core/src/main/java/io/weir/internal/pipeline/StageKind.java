package io.weir.internal.pipeline;

import io.weir.Message;
import io.weir.Plan;
import io.weir.Row;
import java.util.List;
import java.util.function.Consumer;

/**
 * An operator as a stage: how rows with columns become its events, and its rows become rows with columns. Immutable.
 *
 * @param <R> the type of the operator's rows
 */
public interface StageKind<R extends Row> {
    /** The plan as the user set it. */
    Plan<?> asked();

    /** The plan that one thread runs, with the settings that the pipeline decides. */
    Plan<R> plan(Consumer<Plan.Builder<?>> decided);

    RowLayout layout();

    /** See {@link Vertex#delay}. */
    long delay();

    /**
     * What is added to an input's times and progress on their way in. An operator has one frontier, so this is how one
     * input is spared the wait that only the other owes.
     */
    default long shift(int input) {
        return 0;
    }

    /** How much less than its {@link #delay} some of its final rows wait. */
    default long delaySpread() {
        return 0;
    }

    /** Whether an input's events are its rows' bytes, and nothing else. */
    default boolean takesBytes(int input) {
        return true;
    }

    /** The columns that become the operator's values. */
    default List<String> reads() {
        return List.of();
    }

    /** The progress of the stage's table, at some progress of the operator that is not the end. */
    default long progressAt(long time) {
        return time;
    }

    Translator<R> newTranslator();

    /** For one thread. */
    @FunctionalInterface
    interface Translator<R extends Row> {
        TableRow read(R row);

        /** Sets an event's payload and values. */
        default void write(int input, TableRow row, Message event) {
            row.asPayload(event);
        }
    }
}
