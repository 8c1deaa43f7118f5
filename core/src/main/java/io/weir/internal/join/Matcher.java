package io.weir.internal.join;

import io.weir.Join;
import io.weir.Match;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.operator.EventRun;
import io.weir.internal.time.Times;

/**
 * An as-of join's rules at one offset: which right event a left one gets, and when that is certain. The <em>target</em>
 * is the left event's time plus the offset.
 */
final class Matcher {
    final long offset;
    final Reach reach;

    /** Where the left events lie that a right event may match. */
    final Reach back;

    /** Whether a match can seal its left event before the whole range is behind the frontier. */
    final boolean sealsOnMatch;

    private final Memory memory;
    private final Match match;
    private final PairTest test;
    private final EventRun events;
    private final Cursor scan;

    Matcher(Memory memory, Join plan, long offset, EventRun rightEvents, PairTest test) {
        this.memory = memory;
        this.offset = offset;
        this.test = test;
        match = plan.match();
        reach = Reach.of(plan, 0).shifted(offset);
        back = Reach.of(plan, 1).shifted(-offset);
        events = rightEvents;
        scan = rightEvents.newCursor();
        // Under a condition a later event might seal before an earlier one.
        sealsOnMatch = match != Match.LATEST && test.passesAll();
    }

    /** Returns a left event's match, or zero, as it would be without one right event, which may be zero too. */
    long find(long key, long left, long without) {
        long time = memory.get(left);
        long first = reach.first(time);
        long last = reach.last(time);
        if (match == Match.LATEST) {
            return latest(key, left, first, last, without);
        }
        if (match == Match.EARLIEST) {
            return earliest(key, left, first, last, without);
        }
        long target = Times.plus(time, offset);
        long before = latest(key, left, first, Math.min(last, target), without);
        long after = earliest(key, left, Math.max(first, Times.plus(target, 1)), last, without);
        if (before == 0 || after == 0) {
            return before | after;
        }
        return Long.compareUnsigned(target - memory.get(before), memory.get(after) - target) <= 0 ? before : after;
    }

    /** A left event's row is sealed once this is before the frontier. It never falls as the time or the offset rises. */
    long sealedAfter(long key, long left) {
        long time = memory.get(left);
        long due = reach.sealedAfter(time);
        long found = sealsOnMatch ? find(key, left, 0) : 0;
        if (found == 0) {
            return due;
        }
        long decided = memory.get(found);
        long target = Times.plus(time, offset);
        if (match == Match.NEAREST && decided < target) {
            // The distance may need all 64 bits.
            long half = (target - decided) >>> 1;
            decided = Times.plus(Times.plus(target, half), target - decided - half);
        }
        return Math.min(due, Math.max(time, decided));
    }

    /** The least time of a left event that may prefer a right event at a time to its older neighbour, if it has one. */
    long firstWon(long time, long older) {
        long first = back.first(time);
        if (older == 0 || match == Match.LATEST || !test.passesAll()) {
            return first;
        }
        long beaten = back.last(memory.get(older));
        return Math.max(first, match == Match.NEAREST ? Math.min(beaten, aimingAt(older)) : beaten);
    }

    /** As {@link #firstWon}, the greatest. */
    long lastWon(long time, long newer) {
        long last = back.last(time);
        if (newer == 0 || match == Match.EARLIEST || !test.passesAll()) {
            return last;
        }
        long beaten = back.first(memory.get(newer));
        return Math.min(last, match == Match.NEAREST ? Math.max(beaten, aimingAt(newer)) : beaten);
    }

    /** No left event from a time on can end up with a right event before this. */
    long firstNeeded(long key, long time, long frontier) {
        if (time == Times.START || time == Times.END) {
            return time;
        }
        long first = reach.first(time);
        if (!supersedes()) {
            return first;
        }
        // The newest event that cannot be retracted and that every left event looks back to beats all before it.
        long last = match == Match.NEAREST ? Math.min(reach.last(time), Times.plus(time, offset)) : reach.last(time);
        scan.seekAfter(events.root(key), Math.min(frontier - 1, last), Long.MAX_VALUE);
        return events.previousLive(scan) ? Math.max(first, scan.major()) : first;
    }

    /** A due time by which a right event at this time has made older ones needless, if it {@link #supersedes} them. */
    long supersedesAfter(long time) {

        long reached =
                match == Match.NEAREST ? Math.max(back.first(time), Times.plus(time, -offset)) : back.first(time);
        return Math.max(time, Math.min(reached, Times.LAST));
    }

    /** Whether a right event can make older ones needless while they are still in range. */
    boolean supersedes() {
        return match != Match.EARLIEST && test.passesAll();
    }

    private long aimingAt(long right) {
        return Times.plus(memory.get(right), -offset);
    }

    private long latest(long key, long left, long first, long last, long without) {
        scan.seekAfter(events.root(key), last, Long.MAX_VALUE);
        while (events.previousLive(scan) && scan.major() >= first) {
            if (scan.entry() != without && test.passes(key, 0, left, scan.entry())) {
                return scan.entry();
            }
        }
        return 0;
    }

    private long earliest(long key, long left, long first, long last, long without) {
        scan.seek(events.root(key), first);
        for (boolean more = events.skipForward(scan); more && scan.major() <= last; more = events.nextLive(scan)) {
            if (scan.entry() != without && test.passes(key, 0, left, scan.entry())) {
                return scan.entry();
            }
        }
        return 0;
    }
}
