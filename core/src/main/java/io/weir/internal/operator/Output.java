package io.weir.internal.operator;

import io.weir.Listener;
import io.weir.Row;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;

/** Hands rows to the listener, and counts them. */
public final class Output<R extends Row> {
    private final Listener<R> listener;
    private final Tally tally;

    public Output(Listener<R> listener, Tally tally) {
        this.listener = listener;
        this.tally = tally;
    }

    public void send(R row) {
        if (row.diff() > 0) {
            tally.add(Count.ROWS, 1);
        } else {
            tally.add(Count.RETRACTIONS, 1);
        }
        listener.onRow(row);
    }
}
