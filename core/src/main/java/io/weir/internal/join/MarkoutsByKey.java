package io.weir.internal.join;

import io.weir.Bytes;
import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Message;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.KeyedLog;
import io.weir.internal.operator.Output;
import io.weir.internal.state.KeyClocks;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import java.util.function.LongUnaryOperator;

/**
 * Keeps left events by key, where a right event can find the rows that it changes or seals. Once an event has had its
 * {@linkplain Turns turn}, its unmatched row is out whenever it has no match.
 */
final class MarkoutsByKey extends MarkoutJoin {
    private final KeyClocks clocks;
    private final KeyedLog left;
    private final Turns turns;
    private final boolean guesses;

    MarkoutsByKey(Workspace workspace, Join plan, Output<JoinRow> output) {
        this(
                workspace,
                plan,
                new KeyedLog(workspace, "left", workspace.dedup(0), LongUnaryOperator.identity(), 1),
                output);
    }

    private MarkoutsByKey(Workspace workspace, Join plan, KeyedLog left, Output<JoinRow> output) {
        super(workspace, plan, output);
        this.left = left;
        clocks = workspace.clocks();
        turns = new Turns(workspace, left.events(), matchers.length);
        guesses = outer && plan.emit() == Emit.SPECULATIVE;
        if (guesses) {
            agenda.watchSoft(1);
        }
    }

    @Override
    protected EventLog log(int input) {
        return input == 0 ? left : right;
    }

    @Override
    protected void arrived(long key, int input, long entry) {
        if (input == 0) {
            leftArrived(key, entry);
            return;
        }
        long time = memory.get(entry);
        if (pairsAtOnce) {
            handOver(key, entry, true);
        }
        if (matchers[0].sealsOnMatch && left.hasEvents(key)) {
            agenda.sealBy(key, time);
        } else {
            askToCleanAfter(key, time);
        }
    }

    private void leftArrived(long key, long entry) {
        if (guesses) {
            int overdue = 0;
            while (overdue < matchers.length && turnAfter(key, overdue, entry, true) < clocks.soft(key, 1)) {
                overdue++;
            }
            turns.setTaken(entry, overdue);
            if (overdue < matchers.length) {
                agenda.guessBy(key, 1, turnAfter(key, overdue, entry, true));
            }
        }
        turns.enqueue(key, entry);
        if (pairsAtOnce) {
            sendAll(1, key, entry);
        }
        agenda.sealBy(key, matchers[0].sealedAfter(key, entry));
    }

    @Override
    protected void leaving(long key, int input, long entry) {
        if (pairsAtOnce && input == 0) {
            sendAll(-1, key, entry);
        } else if (pairsAtOnce) {
            handOver(key, entry, false);
        }
    }

    @Override
    protected void replace(long key, int input, Message message, Bytes content) {
        if (input == 0) {
            super.replace(key, input, message, content);
        } else {
            replaceNewFirst(key, input, right, message, content);
        }
    }

    @Override
    public boolean settle(long key, long frontier) {
        if (guesses) {
            agenda.guessBy(key, 1, takeTurns(key, clocks.soft(key, 1), true));
        }
        // Once the right input has finished, a key's own frontier can overtake its soft watermark.
        if (!guesses || clocks.isEnabled()) {
            agenda.sealBy(key, takeTurns(key, frontier, false));
        }
        dropSealed(key, frontier);
        if (agenda.isThrifty() || !left.hasEvents(key)) {
            clean(key, frontier, left.floor(key) < frontier);
        }
        return settleRest(key, frontier);
    }

    @Override
    long oldestWaiting(long key, int index) {
        if (guesses) {
            return left.floor(key);
        }
        long event = turns.first(key, index);
        return event == 0 ? Times.END : memory.get(event);
    }

    @Override
    long outOfRangeAfter(long time) {
        return matchers[0].back.sealedAfter(time);
    }

    @Override
    public int insertionsPerMessage() {
        // The event, its id or retraction, and the key's timers.
        return guesses ? 4 : 3;
    }

    /** Gives the turns that are overdue or sealed by a line, and returns when the next is. */
    private long takeTurns(long key, long line, boolean overdue) {
        for (int index = 0; index < matchers.length; index++) {
            // Most visits are for one offset, and need not search for the others.
            dues[index] = soonestTurn(key, index, overdue);
            if (dues[index] < line || dues[index] == Times.START) {
                setHead(key, index, turns.first(key, index), overdue);
            }
        }
        int next = soonest();
        for (; dues[next] < line && budget.remains(); next = soonest()) {
            sendTurn(key, next);
            setHead(key, next, turns.take(key, next), overdue);
        }
        return dues[next];
    }

    private void setHead(long key, int index, long event, boolean overdue) {
        heads[index] = event;
        dues[index] = event == 0 ? Times.END : turnAfter(key, index, event, overdue);
    }

    /** No turn at an offset is due before this. */
    private long soonestTurn(long key, int index, boolean overdue) {
        long floor = turns.floor(key, index);
        Matcher matcher = matchers[index];
        if (floor == Times.START || floor == Times.END) {
            return floor;
        }
        return overdue
                ? matcher.reach.overdueAfter(floor)
                : matcher.sealsOnMatch ? Times.START : matcher.reach.sealedAfter(floor);
    }

    private long turnAfter(long key, int index, long event, boolean overdue) {
        return overdue
                ? matchers[index].reach.overdueAfter(memory.get(event))
                : matchers[index].sealedAfter(key, event);
    }

    /** Drops the oldest left events whose rows are all sealed and out. It follows their turns in the same visit. */
    private void dropSealed(long key, long frontier) {
        while (budget.remains() && left.oldestTime(key, Times.END) != Times.END) {
            long event = left.current();
            long due = memory.get(event);
            if (left.isLive(event) && guesses) {
                due = matchers[matchers.length - 1].sealedAfter(key, event);
            } else if (left.isLive(event) && turns.taken(event) < matchers.length) {
                return;
            }
            if (due >= frontier) {
                agenda.sealBy(key, due);
                return;
            }
            left.remove(key);
            budget.spend(1);
        }
    }

    private void sendAll(int diff, long key, long event) {
        for (int index = 0; index < matchers.length; index++) {
            send(diff, key, index, event, matchers[index].find(key, event, 0));
        }
    }

    /** Sends or retracts a pair, or with no match the unmatched row if it is to be seen. */
    private void send(int diff, long key, int index, long event, long match) {
        if (match != 0 || (outer && turns.taken(event) > index)) {
            rows.sendAt(diff, key, matchers[index].offset, event, match);
        }
    }

    /** Moves the rows for which the right event at the log's cursor is best to it, or away from it. */
    private void handOver(long key, long entry, boolean arriving) {
        long time = memory.get(entry);
        long older = right.neighbour(false);
        long newer = right.neighbour(true);
        for (int index = 0; index < matchers.length; index++) {
            Matcher matcher = matchers[index];
            for (long event = left.firstIn(key, matcher.firstWon(time, older), matcher.lastWon(time, newer));
                    event != 0;
                    event = left.nextIn()) {
                // A sealed row's match may have been dropped, and so cannot be found again.
                boolean sealed = !guesses && turns.taken(event) > index;
                if (sealed || matcher.find(key, event, 0) != entry) {
                    continue;
                }
                long runnerUp = matcher.find(key, event, entry);
                if (runnerUp == 0 || !right.areEqual(entry, runnerUp)) {
                    send(-1, key, index, event, arriving ? runnerUp : entry);
                    send(1, key, index, event, arriving ? entry : runnerUp);
                }
            }
        }
    }
}
