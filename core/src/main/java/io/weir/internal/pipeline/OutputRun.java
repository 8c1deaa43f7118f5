package io.weir.internal.pipeline;

import io.weir.Listener;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import io.weir.internal.time.Times;
import io.weir.tuple.Tuple;

/** One shard's share of an output. */
final class OutputRun implements TableSink {
    private final String name;
    private final Listener<Tuple> listener;
    private final Tally tally;
    private final TableSink least;
    private long reached = Times.START;

    /** @param least takes the progress too, to find the least of all outputs */
    OutputRun(String name, Listener<Tuple> listener, Tally tally, TableSink least) {
        this.name = name;
        this.listener = listener;
        this.tally = tally;
        this.least = least;
    }

    @Override
    public void row(TableRow row) {
        tally.add(row.diff() > 0 ? Count.ROWS : Count.RETRACTIONS, 1);
        row.setOutput(name);
        listener.onRow(row);
    }

    @Override
    public void progress(long time) {
        if (time > reached) {
            reached = time;
            listener.onProgress(name, time);
            least.progress(time);
        }
    }
}
