package io.weir.internal.reorder;

import io.weir.ReorderRow;
import io.weir.internal.operator.Codec;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.LogCodec;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import io.weir.internal.timeline.Timeline;
import java.util.OptionalLong;

/**
 * Gives the verdicts of a pipeline's input, for the steps after it that keep no events: it passes each change on at once,
 * with the content that a retraction lacks, and remembers an event until it is late.
 */
public final class Deduplicator extends ReorderOperator<EventLog> {
    private final Output<ReorderRow> output;
    private final EventRow change;

    public Deduplicator(Workspace workspace, Output<ReorderRow> output) {
        super(
                workspace,
                EventLog.of(
                        workspace,
                        "events",
                        workspace.dedup(0),
                        time -> time,
                        new Timeline.Uses(0, false, true, OptionalLong.empty())));
        this.output = output;
        change = new EventRow(memory);
    }

    @Override
    protected void arrived(long key, int input, long entry) {
        log.sealBy(key, memory.get(entry));
        send(1, key, entry);
    }

    @Override
    protected void leaving(long key, int input, long entry) {
        send(-1, key, entry);
    }

    @Override
    public void cleanAllKeys(long frontier) {
        log.removeBefore(EventLog.ALL_KEYS, frontier);
    }

    @Override
    long releaseDue(long key, long frontier) {
        log.removeBefore(key, frontier);
        return log.oldestTime(key, frontier);
    }

    @Override
    public Codec newCodec(Workspace workspace) {
        return new LogCodec(workspace, log);
    }

    @Override
    public long progressAt(long frontier) {
        return frontier;
    }

    private void send(int diff, long key, long entry) {
        output.send(change.of(diff, key, entry));
    }
}
