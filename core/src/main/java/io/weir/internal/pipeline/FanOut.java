package io.weir.internal.pipeline;

import io.weir.Message;
import java.util.List;

/** Gives one table to all that read it. */
final class FanOut implements TableSink {
    private final TableSink[] sinks;

    FanOut(List<TableSink> sinks) {
        this.sinks = sinks.toArray(TableSink[]::new);
    }

    @Override
    public void row(TableRow row) {
        for (TableSink sink : sinks) {
            sink.row(row);
        }
    }

    @Override
    public void progress(long time) {
        for (TableSink sink : sinks) {
            sink.progress(time);
        }
    }

    @Override
    public void advanceKey(Message message) {
        for (TableSink sink : sinks) {
            sink.advanceKey(message);
        }
    }
}
