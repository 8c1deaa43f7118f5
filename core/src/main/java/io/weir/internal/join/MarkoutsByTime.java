package io.weir.internal.join;

import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Match;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.EventRun;
import io.weir.internal.operator.Output;
import io.weir.internal.operator.TimedLog;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import io.weir.internal.timeline.Timeline;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;

/**
 * Keeps final left events in a timeline, where they need no timers. Once they are late it passes them into one list in
 * order of time, which each offset's head walks along.
 */
final class MarkoutsByTime extends MarkoutJoin {
    private final TimedLog left;
    private final Timeline timeline;

    /** How far behind the frontier an event may wait for its first turn. */
    private final long lag;

    /** The event that was passed last, or zero if it has gone. */
    private long tail;

    MarkoutsByTime(Workspace workspace, Join plan, Output<JoinRow> output) {
        super(workspace, plan, output);
        Dedup dedup = workspace.dedup(0);
        Timeline.Uses uses = new Timeline.Uses(1, true, dedup != Dedup.NONE, OptionalLong.empty());
        left = (TimedLog) EventLog.of(workspace, "left", dedup, LongUnaryOperator.identity(), uses);
        timeline = left.timeline();
        timeline.setLinger(Times.plus(matchers[matchers.length - 1].reach.sealedAfter(0), 1));
        lag = matchers[0].reach.sealedAfter(0);
        Arrays.fill(dues, Times.END);
    }

    /** Whether every turn comes a fixed time after its event. */
    static boolean suits(Join plan) {
        return plan.emit() == Emit.FINAL
                && plan.upper() != Join.UNBOUNDED_FUTURE
                && (plan.match() == Match.LATEST || plan.condition().isPresent());
    }

    @Override
    protected EventLog log(int input) {
        return input == 0 ? left : right;
    }

    @Override
    protected void arrived(long key, int input, long entry) {
        if (input == 1) {
            askToCleanAfter(key, memory.get(entry));
        }
    }

    @Override
    protected void leaving(long key, int input, long entry) {}

    @Override
    public void sealAllKeys(long frontier) {
        while (budget.remains()) {
            int next = soonest();
            long due = dues[next];
            // An event may have a turn at its own time, so those up to the next turn's due time are passed first.
            long limit = Math.min(frontier, due == Times.END ? due : Times.due(due, 1));
            if (left.oldestTime(EventLog.ALL_KEYS, limit) < limit) {
                pass(left.current());
            } else if (due < frontier && budget.remains()) {
                takeTurn(next);
            } else {
                return;
            }
        }
    }

    @Override
    public boolean settle(long key, long frontier) {
        clean(key, frontier, false);
        return settleRest(key, frontier);
    }

    @Override
    public int insertionsPerMessage() {
        // The event, its id or retraction, and the key's timer.
        return 3;
    }

    @Override
    long oldestWaiting(long key, int index) {
        return heads[index] == 0 ? left.floor(key) : memory.get(heads[index]);
    }

    @Override
    long outOfRangeAfter(long time) {
        return Times.due(matchers[0].back.sealedAfter(time), lag);
    }

    /** An event of a snapshot may have had some of its turns. */
    private void pass(long event) {
        budget.spend(1);
        if (!left.isLive(event) || taken(event) == matchers.length) {
            left.remove(EventLog.ALL_KEYS);
            return;
        }
        timeline.passOldest(tail);
        tail = event;
        for (int index = (int) taken(event); index < heads.length; index++) {
            if (heads[index] == 0) {
                setHead(index, event);
            }
        }
    }

    private void takeTurn(int index) {
        long event = heads[index];
        sendTurn(timeline.keyOf(event), index);
        memory.set(event + EventRun.STATE, index + 1);
        long next = timeline.nextPassed(event);
        while (next != 0 && taken(next) > index) {
            next = timeline.nextPassed(next);
        }
        setHead(index, next);
        if (index == heads.length - 1) {
            tail = tail == event ? 0 : tail;
            timeline.release(event);
        }
    }

    private void setHead(int index, long event) {
        heads[index] = event;
        dues[index] = event == 0 ? Times.END : matchers[index].reach.sealedAfter(memory.get(event));
    }

    private long taken(long event) {
        return memory.get(event + EventRun.STATE);
    }
}
