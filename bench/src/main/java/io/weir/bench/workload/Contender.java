package io.weir.bench.workload;

import io.weir.Counters;
import java.util.Optional;

/** A running implementation of a workload, fed by one thread. Its rows go to the {@link Sink} it was opened with. */
public interface Contender extends AutoCloseable {
    /** Takes one event. A workload with one input ignores the side. */
    void accept(boolean left, long key, long time, long id, long payload);

    /** Waits until the events so far have been handled. */
    default void flush() {}

    /** Ends the input, and returns once every row has reached its sink. */
    default void finish() {}

    /** Weir's counters; other contenders have none. */
    default Optional<Counters> counters() {
        return Optional.empty();
    }

    @Override
    default void close() {}
}
