package io.weir.internal.join;

import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Match;
import io.weir.internal.memory.Audit;
import io.weir.internal.operator.Codec;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.LoggedOperator;
import io.weir.internal.operator.Operator;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import io.weir.internal.timeline.Timeline;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the interval join and the as-of join share.
 *
 * <p>Both rest on one fact: an event that is not late can match no sealed event. So a message never meets work that is
 * due but not yet done, and sealed events may linger without harm.
 */
public abstract class JoinOperator extends LoggedOperator {
    /** What an insert may spend on cleaning its own run. */
    static final int CLEANING_BUDGET = 16;

    final JoinRows rows;
    final PairTest test;
    final JoinSide[] sides;
    final JoinSide left;
    final JoinSide right;
    final boolean pairsAtOnce;

    /** @param uses by input, what a side's events are read for; null if they must be laid out by key */
    JoinOperator(Workspace workspace, Join plan, Output<JoinRow> output, IntFunction<Timeline.@Nullable Uses> uses) {
        super(workspace);
        rows = new JoinRows(memory, output);
        test = new PairTest(memory, plan);
        left = new JoinSide(workspace, plan, 0, rows, uses.apply(0));
        right = new JoinSide(workspace, plan, 1, rows, uses.apply(1));
        sides = new JoinSide[] {left, right};
        pairsAtOnce = plan.emit() != Emit.FINAL;
    }

    public static Operator create(Workspace workspace, Join plan, Output<JoinRow> output) {
        if (plan.match() == Match.ALL) {
            return new IntervalJoin(workspace, plan, output);
        }
        boolean plain = plan.match() != Match.NEAREST
                && plan.offsets().isEmpty()
                && plan.condition().isEmpty();
        return plain ? new AsOfJoin(workspace, plan, output) : MarkoutJoin.create(workspace, plan, output);
    }

    @Override
    protected final EventLog log(int input) {
        return sides[input].log;
    }

    @Override
    public final Codec newCodec(Workspace workspace) {
        return new JoinCodec(workspace, sides);
    }

    @Override
    public final void restored(long key) {
        left.log.checkRestored(key);
        right.log.checkRestored(key);
    }

    @Override
    public final long progressAt(long frontier) {
        long progress = left.reach.firstUnsealed(frontier);
        return right.outer ? Math.min(progress, right.reach.firstUnsealed(frontier)) : progress;
    }

    @Override
    public final int insertionsPerMessage() {
        // The event, its id or retraction, and the key's timers.
        return 3 + (left.guesses ? 1 : 0) + (right.guesses ? 1 : 0);
    }

    @Override
    public final void audit(Audit audit, EventLog.Holds holds) {
        left.log.audit(audit, holds);
        right.log.audit(audit, holds);
    }

    /** Settles both sides' retracted events, and returns whether the key still has any state. */
    final boolean settleRest(long key, long frontier) {
        boolean leftRetracted = settleRetracted(key, 0, frontier);
        boolean rightRetracted = settleRetracted(key, 1, frontier);
        return leftRetracted || rightRetracted || left.log.hasEvents(key) || right.log.hasEvents(key);
    }
}
