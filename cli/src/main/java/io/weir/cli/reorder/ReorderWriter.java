package io.weir.cli.reorder;

import io.weir.Orphan;
import io.weir.ReorderRow;
import io.weir.cli.feed.Journal;
import io.weir.cli.job.RowWriter;
import io.weir.cli.job.Summary;
import io.weir.cli.write.RowSink;
import org.jspecify.annotations.Nullable;

/** Writes a reorder's rows, and accounts for its orphans. */
final class ReorderWriter implements RowWriter<ReorderRow> {
    private final boolean hasDependencies;
    private long orphans;

    ReorderWriter(boolean hasDependencies) {
        this.hasDependencies = hasDependencies;
    }

    @Override
    public void write(ReorderRow row, RowSink sink) {
        RowPayload.addRow(row, sink.row());
        sink.endRow(1, row.time(), row.id(), 0, 0);
    }

    @Override
    public void orphaned(Orphan orphan, @Nullable Journal journal) {
        orphans++;
        if (journal != null) {
            journal.orphaned(orphan, RowPayload.textOf(orphan));
        }
    }

    @Override
    public void report(Summary summary) {
        if (hasDependencies) {
            summary.addLost("orphans", orphans);
        }
    }
}
