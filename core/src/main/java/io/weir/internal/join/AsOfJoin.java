package io.weir.internal.join;

import io.weir.Bytes;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Match;
import io.weir.Message;
import io.weir.Reason;
import io.weir.internal.memory.Cursor;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.EventRun;
import io.weir.internal.operator.KeyedLog;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import io.weir.internal.timeline.Timeline;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The join that keeps each left event's latest or earliest match. No match is stored: one search finds it, and the left
 * events for which a right event is the best lie side by side, between bounds that its two neighbours give.
 */
final class AsOfJoin extends JoinOperator {
    private final boolean latest;
    private final boolean looksAhead;

    /** Whether a left event can seal before its range has: no match can come before one that the frontier has passed. */
    private final boolean sealsOnMatch;

    private final KeyedLog rightLog;
    private final EventRun rightEvents;

    /** For reading the right events while their log's cursor stays put. */
    private final Cursor scan;

    private final CleaningVisits visits;

    AsOfJoin(Workspace workspace, Join plan, Output<JoinRow> output) {
        super(workspace, plan, output, input -> input == 0 ? leftUses(plan, workspace.dedup(0)) : null);
        rightLog = (KeyedLog) right.log;
        rightEvents = rightLog.events();
        scan = rightEvents.newCursor();
        latest = plan.match() == Match.LATEST;
        looksAhead = plan.upper() > 0;
        sealsOnMatch = !latest && looksAhead;
        visits = new CleaningVisits(agenda, rightEvents, this::supersedesAfter);
    }

    /**
     * Final left events are only read in order. Right events stay by key, since the last one of each must outlive the
     * rest; and while left events wait for later ones, only their own key can say which right events they still need.
     */
    private static Timeline.@Nullable Uses leftUses(Join plan, Dedup dedup) {
        if (plan.emit() != Emit.FINAL || plan.upper() > 0) {
            return null;
        }
        return new Timeline.Uses(JoinSide.isOuter(plan, 0) ? 1 : 0, true, dedup != Dedup.NONE, OptionalLong.empty());
    }

    @Override
    public @Nullable Reason insert(long key, int input, Message message, long frontier, boolean hasRoom) {
        if (input == 1 && rightLog.isWorthCleaning(key)) {
            budget.reset(CLEANING_BUDGET);
            dropNeedless(key, frontier);
        }
        return super.insert(key, input, message, frontier, hasRoom);
    }

    @Override
    protected void arrived(long key, int input, long entry) {
        long time = memory.get(entry);
        if (input == 0) {
            if (pairsAtOnce) {
                sendBest(1, key, entry);
                left.guessOrWait(key, entry);
            }
            left.log.sealBy(key, sealedAfter(key, time));
            return;
        }
        if (sealsOnMatch && left.log.hasEvents(key)) {
            agenda.sealBy(key, time);
        }
        if (pairsAtOnce) {
            handOver(key, entry, true);
        }
        // A lone right event may be listed for the very end. With a second one there is something to drop sooner.
        if (agenda.isThrifty() || !scan.hasMoreThan(rightEvents.root(key), 2)) {
            agenda.sealBy(key, supersedesAfter(time));
        }
    }

    @Override
    protected void leaving(long key, int input, long entry) {
        if (pairsAtOnce && input == 0) {
            left.withdrawGuess(key, entry);
            sendBest(-1, key, entry);
        } else if (pairsAtOnce) {
            handOver(key, entry, false);
        }
    }

    @Override
    protected void replace(long key, int input, Message message, Bytes content) {
        if (input == 0) {
            super.replace(key, input, message, content);
        } else {
            replaceNewFirst(key, input, rightLog, message, content);
        }
    }

    @Override
    public boolean settle(long key, long frontier) {
        long due = sealDue(key, frontier);
        agenda.sealBy(key, due);
        left.guessOverdue(key);
        if (due == Times.END || agenda.isThrifty() || scan.isTree(rightEvents.root(key))) {
            dropNeedless(key, frontier);
            askToClean(key, frontier);
        }
        return settleRest(key, frontier);
    }

    @Override
    public void sealAllKeys(long frontier) {
        sealDue(EventLog.ALL_KEYS, frontier);
    }

    /** Seals a scope's left events while the budget remains, and returns when the next one is due. */
    private long sealDue(long scope, long frontier) {
        long due = nextSeal(scope, frontier);
        for (; due < frontier && budget.remains(); due = nextSeal(scope, frontier)) {
            long entry = left.log.current();
            if (left.log.isLive(entry)) {
                long key = left.log.keyOf(scope);
                if (!pairsAtOnce) {
                    sendBest(1, key, entry);
                }
                left.sendIfUnmatched(key, entry);
            }
            left.log.remove(scope);
            budget.spend(1);
        }
        return due;
    }

    private long nextSeal(long scope, long frontier) {
        long due = left.nextSeal(scope, frontier);
        return sealsOnMatch && due != Times.END ? sealedAfter(scope, memory.get(left.log.current())) : due;
    }

    /** The due time of a left event. It never falls as the event's time rises, so the oldest event seals first. */
    private long sealedAfter(long key, long time) {
        long due = left.reach.sealedAfter(time);
        if (sealsOnMatch) {
            scan.seek(rightEvents.root(key), left.reach.first(time));
            return rightEvents.skipForward(scan) ? Math.min(due, Math.max(time, scan.major())) : due;
        }
        return due;
    }

    /** Sends or retracts a left event's pair, if it has a match. */
    private void sendBest(int diff, long key, long entry) {
        long first = left.reach.first(memory.get(entry));
        long last = left.reach.last(memory.get(entry));
        boolean found;
        if (latest) {
            scan.seekAfter(rightEvents.root(key), last, Long.MAX_VALUE);
            found = rightEvents.previousLive(scan) && scan.major() >= first;
        } else {
            scan.seek(rightEvents.root(key), first);
            found = rightEvents.skipForward(scan) && scan.major() <= last;
        }
        if (found) {
            left.gainMatch(key, entry);
            rows.send(diff, key, 0, entry, scan.entry());
        }
    }

    /** Moves the left events for which the right event at the log's cursor is best to it, or away from it. */
    private void handOver(long key, long entry, boolean arriving) {
        long older = rightLog.neighbour(false);
        if (latest && older != 0 && rightLog.areEqual(entry, older)) {
            // A copy, which only Dedup.NONE lets in, would replace each row with an equal one.
            return;
        }
        long newer = rightLog.neighbour(true);
        long olderReachesTo = older == 0 ? Times.START : right.reach.last(memory.get(older));
        long newerReachesFrom = newer == 0 ? Times.END : right.reach.first(memory.get(newer));
        long from = right.reach.first(memory.get(entry));
        long to = right.reach.last(memory.get(entry));
        if (latest) {
            to = Math.min(to, Times.plus(newerReachesFrom, -1));
        } else {
            from = Math.max(from, Times.plus(olderReachesTo, 1));
        }
        for (long event = left.log.firstIn(key, from, to); event != 0; event = left.log.nextIn()) {
            boolean hasRunnerUp = latest ? memory.get(event) <= olderReachesTo : memory.get(event) >= newerReachesFrom;
            long runnerUp = !hasRunnerUp ? 0 : latest ? older : newer;
            rematch(key, event, arriving ? runnerUp : entry, arriving ? entry : runnerUp);
        }
    }

    private void rematch(long key, long entry, long oldMatch, long newMatch) {
        if (oldMatch != 0) {
            left.loseMatch(entry);
            rows.send(-1, key, 0, entry, oldMatch);
        }
        if (newMatch != 0) {
            left.gainMatch(key, entry);
            rows.send(1, key, 0, entry, newMatch);
        } else {
            left.guess(key, entry);
        }
    }

    /** Drops the right events that no left event, held or still to come, can end up with. */
    private void dropNeedless(long key, long frontier) {
        long root = rightEvents.root(key);
        long oldestLeft = Math.min(frontier, left.log.floor(key));
        long keepFrom = oldestLeft == Times.END ? Times.END : Math.min(frontier, firstNeeded(oldestLeft));
        if (latest && oldestLeft != Times.END && frontier != Times.START) {
            // The newest event that cannot be retracted and that every left event reaches beats all before it.
            scan.seekAfter(root, Math.min(frontier - 1, left.reach.last(oldestLeft)), Long.MAX_VALUE);
            if (rightEvents.previousLive(scan)) {
                keepFrom = Math.max(keepFrom, scan.major());
            }
        }
        rightLog.removeBefore(key, keepFrom);
        if (!latest && left.reach.isOpenBelow()) {
            dropAllButEarliest(key, frontier);
        }
    }

    private long firstNeeded(long oldestLeft) {
        return oldestLeft == Times.START ? Times.START : left.reach.first(oldestLeft);
    }

    /** With no lower bound, an earliest event that cannot be retracted beats every other for good. */
    private void dropAllButEarliest(long key, long frontier) {
        Cursor cursor = rightLog.cursor();
        while (budget.remains()
                && cursor.first(rightEvents.root(key))
                && rightEvents.skipForward(cursor)
                && cursor.next()
                && cursor.major() < frontier) {
            rightLog.remove(key);
            budget.spend(1);
        }
    }

    private void askToClean(long key, long frontier) {
        if (rightLog.hasEvents(key)) {
            visits.ask(key, frontier, right.nextSeal(key, frontier), looksAhead && left.log.floor(key) < frontier);
        }
    }

    /** A due time by which a right event at this time has made older ones needless, or is needless itself. */
    private long supersedesAfter(long time) {
        if (latest) {
            return Math.max(time, Math.min(right.reach.first(time), Times.LAST));
        }
        return left.reach.isOpenBelow() ? time : right.reach.sealedAfter(time);
    }
}
