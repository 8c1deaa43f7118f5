package io.weir.internal.join;

import io.weir.Bytes;
import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Message;
import io.weir.Reason;
import io.weir.internal.memory.Cursor;
import io.weir.internal.operator.Codec;
import io.weir.internal.operator.Damage;
import io.weir.internal.operator.KeyedLog;
import io.weir.internal.operator.LogCodec;
import io.weir.internal.operator.LoggedOperator;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The as-of join in general: at any offsets, of any match, and under a condition. {@link AsOfJoin} is the common case.
 *
 * <p>Each event is stored once, and no match is. A left event has a <em>turn</em> at each offset: when that row seals
 * or, if rows are speculative, is overdue. Its state is the number of turns that it has had, least offset first. Turns go
 * in order of due time, so that final rows have one order. Right events lie by key, and a subclass keeps the left ones.
 */
abstract sealed class MarkoutJoin extends LoggedOperator permits MarkoutsByKey, MarkoutsByTime {
    final JoinRows rows;
    final KeyedLog right;
    final Matcher[] matchers;
    final boolean outer;
    final boolean pairsAtOnce;

    // By offset: the event whose turn is next, and its due time.
    final long[] heads;
    final long[] dues;

    private final Cursor scan;
    private final CleaningVisits visits;

    MarkoutJoin(Workspace workspace, Join plan, Output<JoinRow> output) {
        super(workspace);
        rows = new JoinRows(memory, output);
        right = new KeyedLog(workspace, "right", workspace.dedup(1), LongUnaryOperator.identity(), 0);
        scan = right.events().newCursor();
        PairTest test = new PairTest(memory, plan);
        matchers = (plan.offsets().isEmpty() ? List.of(0L) : plan.offsets())
                .stream()
                        .map(offset -> new Matcher(memory, plan, offset, right.events(), test))
                        .toArray(Matcher[]::new);
        heads = new long[matchers.length];
        dues = new long[matchers.length];
        outer = JoinSide.isOuter(plan, 0);
        pairsAtOnce = plan.emit() != Emit.FINAL;
        visits = new CleaningVisits(agenda, right.events(), this::supersedesAfter);
    }

    static MarkoutJoin create(Workspace workspace, Join plan, Output<JoinRow> output) {
        return workspace.allowsTimelines() && MarkoutsByTime.suits(plan)
                ? new MarkoutsByTime(workspace, plan, output)
                : new MarkoutsByKey(workspace, plan, output);
    }

    /** No left event of a key that may still need a match at an offset is before this. */
    abstract long oldestWaiting(long key, int index);

    /** The due time after which a right event at a time is in no left event's range, unless that brings a visit itself. */
    abstract long outOfRangeAfter(long time);

    @Override
    public final @Nullable Reason insert(long key, int input, Message message, long frontier, boolean hasRoom) {
        if (input == 1 && right.isWorthCleaning(key)) {
            budget.reset(JoinOperator.CLEANING_BUDGET);
            dropNeedless(key, frontier);
        }
        return super.insert(key, input, message, frontier, hasRoom);
    }

    @Override
    public final long progressAt(long frontier) {
        return matchers[matchers.length - 1].reach.firstUnsealed(frontier);
    }

    @Override
    public final Codec newCodec(Workspace workspace) {
        return new LogCodec(workspace, log(0), right) {
            @Override
            protected boolean countsPairs(int input) {
                return input == 0;
            }

            @Override
            public void event(int input, long time, long id, Bytes content, long turns) {
                Damage.unless(
                        turns >= 0 && turns <= matchers.length, "an event has rows at more offsets than there are");
                super.event(input, time, id, content, turns);
            }
        };
    }

    @Override
    public final void restored(long key) {
        log(0).checkRestored(key);
        right.checkRestored(key);
    }

    /** The offset whose turn is next. */
    final int soonest() {
        int soonest = 0;
        for (int index = 1; index < dues.length; index++) {
            soonest = dues[index] < dues[soonest] ? index : soonest;
        }
        return soonest;
    }

    /** Sends the row that an offset's head gets at its turn, unless that is a pair which is out already. */
    final void sendTurn(long key, int index) {
        long match = matchers[index].find(key, heads[index], 0);
        if (match == 0 ? outer : !pairsAtOnce) {
            rows.sendAt(1, key, matchers[index].offset, heads[index], match);
        }
        budget.spend(1);
    }

    /** A lone right event may be listed for the very end. With a second one there is something to drop sooner. */
    final void askToCleanAfter(long key, long time) {
        if (agenda.isThrifty() || !scan.hasMoreThan(right.events().root(key), 2)) {
            agenda.sealBy(key, supersedesAfter(time));
        }
    }

    /** @param leftWaits whether the key will be visited for a left event that is behind the frontier */
    final void clean(long key, long frontier, boolean leftWaits) {
        dropNeedless(key, frontier);
        if (right.hasEvents(key)) {
            visits.ask(key, frontier, outOfRangeAfter(right.floor(key)), leftWaits);
        }
    }

    /** Settles both sides' retracted events, and returns whether the key still has any state. */
    final boolean settleRest(long key, long frontier) {
        boolean leftRetracted = settleRetracted(key, 0, frontier);
        boolean rightRetracted = settleRetracted(key, 1, frontier);
        return leftRetracted || rightRetracted || log(0).hasEvents(key) || right.hasEvents(key);
    }

    /** Drops the right events that no row, held or still to come, can end up with. */
    private void dropNeedless(long key, long frontier) {
        long keepFrom = frontier;
        for (int index = 0; index < matchers.length; index++) {
            long oldest = Math.min(frontier, oldestWaiting(key, index));
            keepFrom = Math.min(keepFrom, matchers[index].firstNeeded(key, oldest, frontier));
        }
        right.removeBefore(key, keepFrom);
    }

    /** A due time by which a right event at this time has made older ones needless, or is needless itself. */
    private long supersedesAfter(long time) {
        return matchers[0].supersedes() ? matchers[0].supersedesAfter(time) : outOfRangeAfter(time);
    }
}
