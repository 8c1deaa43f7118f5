package io.weir.internal.join;

import io.weir.Bytes;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Match;
import io.weir.Message;
import io.weir.Reason;
import io.weir.internal.memory.CellBytes;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.Cursor;
import io.weir.internal.operator.EventRun;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import org.jspecify.annotations.Nullable;

/**
 * The join that keeps each left event's latest or earliest match. No match is stored: one search finds it, and the left
 * events for which a right event is the best lie side by side, between bounds that its two neighbours give.
 */
final class AsOfJoin extends JoinOperator {
    private final boolean latest;
    private final Cells cells;
    private final CellBytes content;

    AsOfJoin(Workspace workspace, Join plan, Output<JoinRow> output) {
        super(workspace, plan, output);
        latest = plan.match() == Match.LATEST;
        cells = workspace.cells();
        content = new CellBytes(memory);
    }

    @Override
    public @Nullable Reason insert(long key, int input, Message message, long frontier, boolean hasRoom) {
        if (input == 1 && right.isWorthCleaning(key)) {
            budget.reset(CLEANING_BUDGET);
            dropNeedless(key, frontier);
        }
        makeRoom(key, sides[input], hasRoom);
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
            agenda.sealBy(key, left.reach.sealedAfter(time));
            return;
        }
        if (pairsAtOnce) {
            handOver(key, entry, true);
        }
        // A lone right event may be listed for the very end. With a second one there is something to drop sooner.
        if (agenda.isThrifty() || !right.scan.hasMoreThan(right.events.root(key), 2)) {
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

    /** A right correction arrives before its old version leaves, so that no runner-up shows in between. */
    @Override
    protected void replace(long key, int input, Message message, Bytes content) {
        if (input == 0) {
            super.replace(key, input, message, content);
            return;
        }
        Cursor cursor = right.log.cursor();
        long oldTime = cursor.major();
        arrived(key, input, right.log.add(key, message.time(), message.id(), content));
        cursor.seek(right.events.root(key), oldTime, message.id());
        leaving(key, input, cursor.entry());
        right.log.removeReplaced();
    }

    @Override
    public boolean settle(long key, long frontier) {
        long due = left.nextSeal(key);
        for (; due < frontier && budget.remains(); due = left.nextSeal(key)) {
            long entry = left.log.cursor().entry();
            if (left.events.isLive(entry)) {
                if (!pairsAtOnce) {
                    sendBest(1, key, entry);
                }
                left.sendIfUnmatched(key, entry);
            }
            left.log.remove(key);
            budget.spend(1);
        }
        agenda.sealBy(key, due);
        left.guessOverdue(key);
        if (due == Times.END || agenda.isThrifty() || right.scan.isTree(right.events.root(key))) {
            dropNeedless(key, frontier);
            askToClean(key, frontier);
        }
        return settleRest(key, frontier);
    }

    /** Sends or retracts a left event's pair, if it has a match. */
    private void sendBest(int diff, long key, long entry) {
        long first = left.reach.first(memory.get(entry));
        long last = left.reach.last(memory.get(entry));
        Cursor scan = right.scan;
        boolean found;
        if (latest) {
            scan.seekAfter(right.events.root(key), last, Long.MAX_VALUE);
            found = right.events.previousLive(scan) && scan.major() >= first;
        } else {
            scan.seek(right.events.root(key), first);
            found = right.events.skipForward(scan) && scan.major() <= last;
        }
        if (found) {
            left.gainMatch(key, entry);
            rows.send(diff, key, 0, entry, scan.entry());
        }
    }

    /** Moves the left events for which the right event at the log's cursor is best to it, or away from it. */
    private void handOver(long key, long entry, boolean arriving) {
        long older = neighbour(false);
        if (latest && older != 0 && areEqual(entry, older)) {
            // A copy, which only Dedup.NONE lets in, would replace each row with an equal one.
            return;
        }
        long newer = neighbour(true);
        long olderReachesTo = older == 0 ? Times.START : right.reach.last(memory.get(older));
        long newerReachesFrom = newer == 0 ? Times.END : right.reach.first(memory.get(newer));
        long from = right.reach.first(memory.get(entry));
        long to = right.reach.last(memory.get(entry));
        if (latest) {
            to = Math.min(to, Times.plus(newerReachesFrom, -1));
        } else {
            from = Math.max(from, Times.plus(olderReachesTo, 1));
        }
        Cursor scan = left.scan;
        scan.seek(left.events.root(key), from);
        for (boolean more = left.events.skipForward(scan);
                more && scan.major() <= to;
                more = left.events.nextLive(scan)) {
            boolean hasRunnerUp = latest ? scan.major() <= olderReachesTo : scan.major() >= newerReachesFrom;
            long runnerUp = !hasRunnerUp ? 0 : latest ? older : newer;
            rematch(key, scan.entry(), arriving ? runnerUp : entry, arriving ? entry : runnerUp);
        }
    }

    private boolean areEqual(long entry, long other) {
        return memory.get(entry) == memory.get(other)
                && memory.get(entry + EventRun.ID) == memory.get(other + EventRun.ID)
                && cells.holds(
                        memory.get(entry + EventRun.CONTENT), content.wrap(memory.get(other + EventRun.CONTENT)));
    }

    private long neighbour(boolean newer) {
        Cursor scan = right.scan;
        scan.moveTo(right.log.cursor());
        return (newer ? right.events.nextLive(scan) : right.events.previousLive(scan)) ? scan.entry() : 0;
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
        long root = right.events.root(key);
        long oldestLeft = left.scan.first(left.events.root(key)) ? Math.min(frontier, left.scan.major()) : frontier;
        long keepFrom = oldestLeft == Times.END ? Times.END : Math.min(frontier, firstNeeded(oldestLeft));
        Cursor scan = right.scan;
        if (latest && oldestLeft != Times.END && frontier != Times.START) {
            // The newest event that cannot be retracted and that every left event reaches beats all before it.
            scan.seekAfter(root, Math.min(frontier - 1, left.reach.last(oldestLeft)), Long.MAX_VALUE);
            if (right.events.previousLive(scan)) {
                keepFrom = Math.max(keepFrom, scan.major());
            }
        }
        right.log.removeBefore(key, keepFrom);
        if (!latest && left.reach.isOpenBelow()) {
            dropAllButEarliest(key, frontier);
        }
    }

    private long firstNeeded(long oldestLeft) {
        return oldestLeft == Times.START ? Times.START : left.reach.first(oldestLeft);
    }

    /** With no lower bound, an earliest event that cannot be retracted beats every other for good. */
    private void dropAllButEarliest(long key, long frontier) {
        Cursor cursor = right.log.cursor();
        while (budget.remains()
                && cursor.first(right.events.root(key))
                && right.events.skipForward(cursor)
                && cursor.next()
                && cursor.major() < frontier) {
            right.log.remove(key);
            budget.spend(1);
        }
    }

    private void askToClean(long key, long frontier) {
        Cursor scan = right.scan;
        if (!scan.last(right.events.root(key))) {
            return;
        }
        long newest = scan.major();
        long supersedes = supersedesAfter(newest);
        if (supersedes < frontier || !scan.previous()) {
            agenda.cleanBy(key, right.nextSeal(key));
        } else {
            agenda.cleanAgainBy(key, frontier, supersedes, 1);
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
