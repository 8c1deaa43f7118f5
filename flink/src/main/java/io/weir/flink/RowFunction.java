package io.weir.flink;

import io.weir.Orphan;
import io.weir.Row;
import java.io.Serializable;
import org.apache.flink.util.Collector;

/**
 * Turns the engine's rows into elements of the output stream, which Flink stamps with the {@linkplain Row#time() row's
 * time}. Each subtask has its own copy, and calls it on Flink's thread. Rows and orphans are reused views that are
 * valid until the call returns, so collect something made from them and never the view.
 *
 * @param <K> the key's type
 * @param <R> the plan's row type
 * @param <O> the output's type
 */
@FunctionalInterface
public interface RowFunction<K, R extends Row, O> extends Serializable {
    /** Takes a row or a retraction: {@link Row#diff()} says which. */
    void onRow(K key, R row, Collector<O> out);

    /** Takes an event that a reorder has given up on. By default it is only counted, and logged once. */
    default void onOrphan(K key, Orphan orphan, Collector<O> out) {
        orphan.reportUnhandled();
    }
}
