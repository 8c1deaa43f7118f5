package io.weir.internal.range;

import io.weir.Bytes;
import io.weir.Dedup;
import io.weir.Message;
import io.weir.RangePlan;
import io.weir.RangeRow;
import io.weir.Rolling;
import io.weir.Window;
import io.weir.internal.join.Reach;
import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Cursor;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.KeyedLog;
import io.weir.internal.operator.LoggedOperator;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import java.util.function.LongUnaryOperator;

/**
 * The window join and the rolling window. A <em>subject</em> is an event that gets a row, and a <em>term</em> one that is
 * aggregated: the left and the right events of a join, and in a rolling window each event is both. Terms lie by key, and
 * a subclass keeps the subjects and says when their rows are due.
 *
 * <p>No row is stored, since the terms give it again. An event that is not late touches no sealed subject's row, so a
 * message never meets work that is due but not yet done.
 */
abstract sealed class RangeOperator extends LoggedOperator permits RangesByKey, RangesByTime {
    final boolean rolls;
    final int termInput;
    final Terms terms;
    final Ranges ranges;
    final Reach reach;
    final RangeRows rows;
    private final Cursor term;

    RangeOperator(Workspace workspace, RangePlan plan, KeyedLog termLog, Output<RangeRow> output) {
        super(workspace);
        rolls = plan instanceof Rolling;
        termInput = rolls ? 0 : 1;
        Window values = RangeDefinition.valuesOf(plan);
        terms = new Terms(workspace, values, plan.dedup(), termLog);
        ranges = new Ranges(workspace, plan, terms);
        reach = ranges.reach;
        rows = new RangeRows(workspace, values, terms, rolls, output);
        term = termLog.events().newCursor();
    }

    static RangeOperator create(Workspace workspace, RangePlan plan, Output<RangeRow> output) {
        return workspace.allowsTimelines() && RangesByTime.suits(plan)
                ? new RangesByTime(workspace, plan, output)
                : new RangesByKey(workspace, plan, output);
    }

    static KeyedLog newLog(Workspace workspace, int input, Dedup dedup) {
        return new KeyedLog(workspace, input == 0 ? "left" : "right", dedup, LongUnaryOperator.identity(), 0);
    }

    @Override
    protected final Bytes contentOf(int input, Message message) {
        return input == termInput ? terms.contentOf(message) : message.payload();
    }

    @Override
    public final long progressAt(long frontier) {
        return reach.firstUnsealed(frontier);
    }

    @Override
    public void audit(Audit audit, EventLog.Holds holds) {
        super.audit(audit, holds);
        terms.holistic.audit(audit);
    }

    @Override
    public final void restored(long key) {
        log(0).checkRestored(key);
        if (!rolls) {
            terms.log.checkRestored(key);
        }
        terms.checkRestored(key);
    }

    /** Drops the terms that no subject from a time on needs, and returns whether the key has terms or elements left. */
    final boolean dropTerms(long key, long oldestSubject, long frontier) {
        long firstNeeded = ranges.firstNeeded(key, oldestSubject, frontier);
        terms.log.removeBefore(key, firstNeeded);
        ranges.stacks.forgetBefore(key, terms.log.hasEvents(key) ? firstNeeded : Times.END);
        return terms.holistic.forgetBefore(key, firstNeeded) || terms.log.hasEvents(key);
    }

    /** Settles each input's retracted events, and returns whether any are left. */
    final boolean settleRetracted(long key, long frontier) {
        boolean retracted = settleRetracted(key, 0, frontier);
        return (!rolls && settleRetracted(key, termInput, frontier)) || retracted;
    }

    /**
     * Asks for a visit to drop terms. Those that are out of range already wait for a subject, which has a visit of its
     * own, or for a later term.
     *
     * @param lag how long a term must stay once no subject that is still to come has it in range
     */
    final void askToClean(long key, long frontier, long lag) {
        long root = terms.log.events().root(key);
        if (agenda.isThrifty() ? term.seek(root, ranges.firstInRange(Times.behind(frontier, lag))) : term.last(root)) {
            long due = Times.due(ranges.outOfRangeAfter(term.major()), lag);
            if (due >= frontier) {
                agenda.cleanBy(key, due);
            }
        }
    }
}
