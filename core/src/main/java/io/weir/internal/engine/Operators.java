package io.weir.internal.engine;

import io.weir.Join;
import io.weir.Listener;
import io.weir.Plan;
import io.weir.Reorder;
import io.weir.Row;
import io.weir.Window;
import io.weir.internal.join.JoinOperator;
import io.weir.internal.operator.Operator;
import io.weir.internal.operator.Output;
import io.weir.internal.reorder.ReorderOperator;
import io.weir.internal.state.Workspace;
import io.weir.internal.window.Windows;

/** Picks the operator for a plan. */
final class Operators {
    private Operators() {}

    static <R extends Row> Operator create(Plan<R> plan, Workspace workspace, Listener<R> listener) {
        Plan<?> any = plan;
        if (any instanceof Join join) {
            return JoinOperator.create(workspace, join, output(listener, workspace));
        }
        if (any instanceof Reorder reorder) {
            return ReorderOperator.create(workspace, reorder, output(listener, workspace), listener);
        }
        if (any instanceof Window window) {
            return Windows.create(workspace, window, output(listener, workspace));
        }
        throw new IllegalArgumentException("no operator for " + plan);
    }

    @SuppressWarnings("unchecked") // A plan's class fixes its row type, which the compiler cannot carry over.
    private static <R extends Row> Output<R> output(Listener<?> listener, Workspace workspace) {
        return new Output<>((Listener<R>) listener, workspace.tally());
    }
}
