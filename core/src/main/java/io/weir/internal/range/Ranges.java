package io.weir.internal.range;

import io.weir.Emit;
import io.weir.Message;
import io.weir.RangePlan;
import io.weir.Rolling;
import io.weir.WindowJoin;
import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.join.Reach;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;

/** Works out what a subject's row shows: the state of its range, and its previous event. */
final class Ranges {
    final Reach reach;
    final Stacks stacks;

    /** Where the subjects lie that have a term in range. */
    private final Reach back;

    private final Memory memory;
    private final Terms terms;
    private final boolean prevailing;
    private final boolean showsPrevious;
    private final boolean aggregates;

    /** The last range that was summed up without the hidden terms. */
    private final long[] base;

    Ranges(Workspace workspace, RangePlan plan, Terms terms) {
        this.terms = terms;
        memory = workspace.memory();
        reach = Reach.between(plan.lower(), plan.upper());
        back = reach.mirrored();
        stacks = plan.emit() == Emit.FINAL ? new SlidingStacks(workspace, terms) : new TwoStacks(workspace, terms);
        prevailing = plan instanceof WindowJoin && keepsLast(plan);
        showsPrevious = plan instanceof Rolling && keepsLast(plan);
        aggregates = !plan.aggregates().isEmpty();
        base = terms.aggregation.newState();
    }

    /** Whether a row may depend on a term that is any time before its range. */
    static boolean keepsLast(RangePlan plan) {
        return plan instanceof Rolling rolling ? rolling.previous() : ((WindowJoin) plan).prevailing();
    }

    /** Makes a state that of a subject at this time, for a row with this diff. */
    void sum(int diff, long key, long time, long[] state) {
        sumRange(key, time, state);
        finish(diff, key, time, state);
    }

    /** Does the work for a row that is due while the budget remains, and returns whether it can be summed up now. */
    boolean prepare(long key, long time) {
        return terms.holistic.prepare(key, reach.first(time), Times.plus(reach.last(time), 1));
    }

    /** As {@link #sum}, twice: with the term that goes and with the one that comes. Either may be zero. */
    void sumBoth(long key, long time, long gone, long come, long[] before, long[] after) {
        terms.hide(gone, come);
        sumRange(key, time, base);
        complete(-1, key, time, gone, come, before);
        complete(1, key, time, come, gone, after);
    }

    /** The previous event of the subject at a cursor, given the term that is not to be seen; or zero. */
    long previous(Cursor subject, long hidden) {
        terms.hide(hidden, 0);
        return showsPrevious ? terms.before(subject) : 0;
    }

    /** No subject before this has a row that depends on a term at this time. */
    long firstTouched(long time) {
        return back.first(time);
    }

    /** No subject after this has, whichever of the hidden terms there are. */
    long lastTouched(long key, long time) {
        if (!prevailing && !showsPrevious) {
            return back.last(time);
        }
        long next = terms.timeAfter(key, time);
        if (next == Times.END) {
            return Times.END;
        }
        return prevailing ? back.last(next) : Math.max(back.last(time), next);
    }

    /** The due time after which no subject that is still to come has a term at this time in range. */
    long outOfRangeAfter(long time) {
        return back.sealedAfter(time);
    }

    /** The least time of a term that such a subject may have in range. */
    long firstInRange(long frontier) {
        return back.firstUnsealed(frontier);
    }

    /** The time before which no term is needed, if no subject before some time needs a row again. */
    long firstNeeded(long key, long oldestSubject, long frontier) {
        if (oldestSubject == Times.START || oldestSubject == Times.END) {
            return oldestSubject;
        }
        long first = Math.min(frontier, reach.first(oldestSubject));
        long last = prevailing || showsPrevious ? terms.lastBefore(key, first) : 0;
        return last == 0 ? first : memory.get(last);
    }

    private void sumRange(long key, long time, long[] state) {
        if (aggregates) {
            stacks.sum(key, reach.first(time), Times.plus(reach.last(time), 1), state);
        } else {
            Aggregation.clear(state);
        }
    }

    private void complete(int diff, long key, long time, long seen, long unseen, long[] state) {
        Aggregation.copy(base, state);
        terms.hide(unseen, 0);
        if (seen != 0 && memory.get(seen) >= reach.first(time) && memory.get(seen) <= reach.last(time)) {
            terms.add(key, seen, state);
        }
        finish(diff, key, time, state);
    }

    /** Adds the prevailing term, and works out the holistic aggregates. */
    private void finish(int diff, long key, long time, long[] state) {
        long entry = prevailing ? terms.lastBefore(key, reach.first(time)) : 0;
        Message earlier = entry == 0 ? null : terms.read(key, entry);
        if (earlier != null) {
            terms.aggregation.add(state, earlier);
        }
        terms.holistic.read(diff, key, reach.first(time), Times.plus(reach.last(time), 1), earlier);
    }
}
