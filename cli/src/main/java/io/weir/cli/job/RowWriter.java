package io.weir.cli.job;

import io.weir.Orphan;
import io.weir.Row;
import io.weir.cli.feed.Journal;
import io.weir.cli.write.RowSink;
import org.jspecify.annotations.Nullable;

/** Turns one shard's rows into output, on that shard's thread. */
public interface RowWriter<R extends Row> {
    /** Writes a row to the shard's sink, or leaves it out. */
    void write(R row, RowSink sink);

    /** Takes an event that a reorder gave up on, with the journal if there is a {@code --refused} file. */
    default void orphaned(Orphan orphan, @Nullable Journal journal) {}

    /** Adds whatever it counted to the summary, once the engine has stopped. */
    default void report(Summary summary) {}
}
