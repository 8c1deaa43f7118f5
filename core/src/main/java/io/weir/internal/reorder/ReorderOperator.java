package io.weir.internal.reorder;

import io.weir.Bytes;
import io.weir.Key;
import io.weir.Listener;
import io.weir.Reorder;
import io.weir.ReorderRow;
import io.weir.internal.memory.Cursor;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.EventView;
import io.weir.internal.operator.LoggedOperator;
import io.weir.internal.operator.Operator;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;

/** Releases each key's events in order, as the frontier passes them. */
public final class ReorderOperator extends LoggedOperator implements ReorderRow {
    private final Workspace workspace;
    private final EventLog log;
    private final EventView view;
    private final Output<ReorderRow> output;

    private ReorderOperator(Workspace workspace, Reorder plan, Output<ReorderRow> output) {
        super(workspace, plan.dedup());
        this.workspace = workspace;
        this.output = output;
        log = new EventLog(workspace, "events", plan.dedup(), time -> time, 0);
        view = new EventView(workspace.memory());
    }

    public static Operator create(Workspace workspace, Reorder plan, Output<ReorderRow> output, Listener<?> listener) {
        if (plan.horizon().isPresent()) {
            throw new IllegalArgumentException("horizon is not supported yet");
        }
        return new ReorderOperator(workspace, plan, output);
    }

    @Override
    protected EventLog log(int input) {
        return log;
    }

    @Override
    protected void arrived(long key, int input, long entry) {
        workspace.agenda().sealBy(key, workspace.memory().get(entry));
    }

    @Override
    protected void leaving(long key, int input, long entry) {}

    @Override
    public boolean settle(long key, long frontier) {
        Cursor cursor = log.cursor();
        while (cursor.first(log.events().root(key))
                && cursor.major() < frontier
                && workspace.budget().remains()) {
            if (log.events().isLive(cursor.entry())) {
                view.point(key, cursor.entry());
                output.send(this);
            }
            log.remove(key);
            workspace.budget().spend(1);
        }
        long due = cursor.isValid() ? cursor.major() : Times.END;
        workspace.agenda().sealBy(key, due);
        return settleRetracted(key, 0, frontier) || due != Times.END;
    }

    @Override
    public long progressAt(long frontier) {
        return frontier;
    }

    @Override
    public int insertionsAMessage() {
        return 3;
    }

    @Override
    public int diff() {
        return 1;
    }

    @Override
    public Key key() {
        return view.key();
    }

    @Override
    public long time() {
        return view.time();
    }

    @Override
    public long id() {
        return view.id();
    }

    @Override
    public Bytes payload() {
        return view.payload();
    }
}
