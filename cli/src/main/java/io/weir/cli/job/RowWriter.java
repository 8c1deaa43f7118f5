package io.weir.cli.job;

import io.weir.Row;
import io.weir.cli.write.RowSink;

/** Turns one shard's rows into output, on that shard's thread. */
public interface RowWriter<R extends Row> {
    /** Writes a row to the shard's sink, or leaves it out. */
    void write(R row, RowSink sink);

    /** Adds whatever it counted to the summary, once the engine has stopped. */
    default void report(Summary summary) {}
}
