package io.weir.model;

import io.weir.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A model that takes over at a mark. Swaps form a list, along which each shard moves at its own pace. */
final class Swap<R extends Row> {
    final long mark;
    final Label label;

    /** One for each listener, in the order in which the stage made them. */
    final List<Estimator<R>> estimators;

    volatile @Nullable Swap<R> next;

    Swap(long mark, Label label, List<Estimator<R>> estimators) {
        this.mark = mark;
        this.label = label;
        this.estimators = estimators;
    }
}
