package io.weir.internal.reorder;

import io.weir.Dedup;
import io.weir.Reorder;
import io.weir.ReorderRow;
import io.weir.internal.operator.Codec;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.LogCodec;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import io.weir.internal.timeline.Timeline;
import java.util.OptionalLong;

/** The reorder without dependencies: each event leaves as soon as it is due. */
final class TimeOrder extends ReorderOperator<EventLog> {
    private final Output<ReorderRow> output;
    private final EventRow row;

    TimeOrder(Workspace workspace, Reorder plan, Output<ReorderRow> output) {
        super(workspace, EventLog.of(workspace, "events", workspace.dedup(0), time -> time, uses(plan)));
        this.output = output;
        row = new EventRow(memory);
    }

    private static Timeline.Uses uses(Reorder plan) {
        return new Timeline.Uses(0, true, plan.dedup() != Dedup.NONE, OptionalLong.empty());
    }

    @Override
    protected void arrived(long key, int input, long entry) {
        log.sealBy(key, memory.get(entry));
    }

    @Override
    protected void leaving(long key, int input, long entry) {}

    @Override
    public void sealAllKeys(long frontier) {
        releaseDue(EventLog.ALL_KEYS, frontier);
    }

    @Override
    long releaseDue(long scope, long frontier) {
        long time = log.oldestTime(scope, frontier);
        while (time < frontier && budget.remains()) {
            long entry = log.current();
            if (log.isLive(entry)) {
                output.send(row.of(1, log.keyOf(scope), entry));
            }
            log.remove(scope);
            budget.spend(1);
            time = log.oldestTime(scope, frontier);
        }
        return time;
    }

    @Override
    public Codec newCodec(Workspace workspace) {
        return new LogCodec(workspace, log);
    }

    @Override
    public long progressAt(long frontier) {
        return frontier;
    }
}
