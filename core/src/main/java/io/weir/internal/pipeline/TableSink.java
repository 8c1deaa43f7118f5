package io.weir.internal.pipeline;

import io.weir.Message;
import java.util.List;

/** What takes one table's rows on one thread. A row is valid until the call returns, and must be left as it is. */
public interface TableSink {
    void row(TableRow row);

    /** Takes the promise that no row or retraction to come is before this time. */
    void progress(long time);

    /** Takes an input's promise about one key. It goes no further than the first stage. */
    default void advanceKey(Message message) {}

    static TableSink of(List<TableSink> sinks) {
        return sinks.size() == 1 ? sinks.get(0) : new FanOut(sinks);
    }
}
