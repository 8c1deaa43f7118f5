package io.weir.internal.join;

import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Message;
import io.weir.Reason;
import io.weir.internal.memory.Cursor;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import org.jspecify.annotations.Nullable;

/**
 * The join that keeps every match. Pairs go out when their second event arrives or, under {@code FINAL}, when their
 * first event seals and leaves. A side that sends nothing when it seals is <em>quiet</em>, and is cleaned up lazily.
 */
final class IntervalJoin extends JoinOperator {
    private final @Nullable QuickInsert quick;

    IntervalJoin(Workspace workspace, Join plan, Output<JoinRow> output) {
        super(workspace, plan, output);
        quick = QuickInsert.suits(plan) ? new QuickInsert(workspace, sides, shared, rows) : null;
    }

    @Override
    public boolean tryQuickInsert(long key, int input, Message message, long frontier) {
        long time = message.time();
        if (quick == null || time < frontier || agenda.isThrifty()) {
            return false;
        }
        JoinSide side = sides[input];
        QuickInsert.Outcome outcome = quick.insert(key, side, message, frontier);
        if (outcome == QuickInsert.Outcome.STORED) {
            sendPairs(1, key, side, quick.entry(), time);
        }
        return outcome != QuickInsert.Outcome.DECLINED;
    }

    @Override
    public @Nullable Reason insert(long key, int input, Message message, long frontier, boolean hasRoom) {
        JoinSide side = sides[input];
        // A quick insert declines when it finds a tree's leaf full, which is seldom enough to clean each time.
        boolean declined = quick != null && side.scan.isTree(side.events.root(key)) && memory.direct().length > 0;
        if (declined || side.isWorthCleaning(key)) {
            budget.reset(CLEANING_BUDGET);
            dropSealed(key, side, frontier);
            dropSealed(key, sides[1 - input], frontier);
        }
        makeRoom(key, side, hasRoom);
        return super.insert(key, input, message, frontier, hasRoom);
    }

    @Override
    protected void arrived(long key, int input, long entry) {
        JoinSide side = sides[input];
        long time = memory.get(entry);
        if (pairsAtOnce) {
            sendPairs(1, key, side, entry, time);
            side.guessOrWait(key, entry);
        }
        if (isQuiet(side)) {
            agenda.cleanBy(key, side.reach.sealedAfter(time));
        } else {
            agenda.sealBy(key, side.reach.sealedAfter(time));
        }
    }

    @Override
    protected void leaving(long key, int input, long entry) {
        if (pairsAtOnce) {
            sides[input].withdrawGuess(key, entry);
            sendPairs(-1, key, sides[input], entry, memory.get(entry));
        }
    }

    @Override
    protected void left(long key, int input, long time) {
        JoinSide other = sides[1 - input];
        if (!other.guesses) {
            return;
        }
        Reach reach = sides[input].reach;
        Cursor partners = other.scan;
        partners.seek(other.events.root(key), reach.first(time));
        for (boolean more = other.events.skipForward(partners);
                more && partners.major() <= reach.last(time);
                more = other.events.nextLive(partners)) {
            other.guess(key, partners.entry());
        }
    }

    @Override
    public boolean settle(long key, long frontier) {
        agenda.sealBy(key, sealDue(key, frontier));
        left.guessOverdue(key);
        right.guessOverdue(key);
        clean(key, left, frontier);
        clean(key, right, frontier);
        return settleRest(key, frontier);
    }

    private boolean isQuiet(JoinSide side) {
        return pairsAtOnce && !side.outer;
    }

    /** Sends or retracts the pairs of an entry with each live partner. */
    private void sendPairs(int diff, long key, JoinSide side, long entry, long time) {
        JoinSide other = sides[1 - side.input];
        Cursor partners = other.scan;
        long last = side.reach.last(time);
        for (boolean more = partners.seek(other.events.root(key), side.reach.first(time));
                more && partners.major() <= last;
                more = partners.next()) {
            long partner = partners.entry();
            if (!other.events.isLive(partner)) {
                continue;
            }
            if (diff > 0) {
                side.gainMatch(key, entry);
                other.gainMatch(key, partner);
            } else {
                other.loseMatch(partner);
            }
            rows.send(diff, key, side.input, entry, partner);
        }
    }

    /**
     * Seals the events of the sides that are not quiet, and returns when the next one is due. They go in order of that
     * time, so the order of final rows does not depend on how the frontier moved.
     */
    private long sealDue(long key, long frontier) {
        long leftDue = isQuiet(left) ? Times.END : left.nextSeal(key);
        long rightDue = isQuiet(right) ? Times.END : right.nextSeal(key);
        while (Math.min(leftDue, rightDue) < frontier && budget.remains()) {
            if (leftDue <= rightDue) {
                leftDue = sealOldest(key, left);
            } else {
                rightDue = sealOldest(key, right);
            }
        }
        return Math.min(leftDue, rightDue);
    }

    private long sealOldest(long key, JoinSide side) {
        long entry = side.log.cursor().entry();
        if (side.events.isLive(entry)) {
            if (!pairsAtOnce) {
                sendPairs(1, key, side, entry, memory.get(entry));
            }
            side.sendIfUnmatched(key, entry);
        }
        side.log.remove(key);
        budget.spend(1);
        return side.nextSeal(key);
    }

    private void dropSealed(long key, JoinSide side, long frontier) {
        if (isQuiet(side)) {
            side.log.removeBefore(key, side.reach.firstUnsealed(frontier));
        }
    }

    private void clean(long key, JoinSide side, long frontier) {
        dropSealed(key, side, frontier);
        if (isQuiet(side) && side.scan.last(side.events.root(key))) {
            long latest = side.reach.sealedAfter(side.scan.major());
            agenda.cleanAgainBy(
                    key, side.nextSeal(key), latest, side.log.cursor().adjacentEntries());
        }
    }
}
