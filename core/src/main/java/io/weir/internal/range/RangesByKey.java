package io.weir.internal.range;

import io.weir.Bytes;
import io.weir.Emit;
import io.weir.Message;
import io.weir.RangePlan;
import io.weir.RangeRow;
import io.weir.Rolling;
import io.weir.internal.memory.Cursor;
import io.weir.internal.operator.Codec;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.EventRun;
import io.weir.internal.operator.KeyedLog;
import io.weir.internal.operator.Output;
import io.weir.internal.state.KeyClocks;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;

/** Keeps the subjects by key, where a term that comes or goes can find the rows that it changes. */
final class RangesByKey extends RangeOperator {
    private final KeyClocks clocks;
    private final Emit emit;
    private final KeyedLog subjects;
    private final Line line;
    private final Reviser reviser;
    private final Cursor subject;

    RangesByKey(Workspace workspace, RangePlan plan, Output<RangeRow> output) {
        this(workspace, plan, newLog(workspace, 0, workspace.dedup(0)), output);
    }

    private RangesByKey(Workspace workspace, RangePlan plan, KeyedLog subjects, Output<RangeRow> output) {
        super(workspace, plan, plan instanceof Rolling ? subjects : newLog(workspace, 1, workspace.dedup(1)), output);
        this.subjects = subjects;
        clocks = workspace.clocks();
        emit = plan.emit();
        line = new Line(workspace, emit);
        reviser = new Reviser(memory, terms, ranges, line, rows, subjects.events());
        subject = subjects.events().newCursor();
        if (emit == Emit.SPECULATIVE) {
            agenda.watchSoft(termInput);
        }
    }

    @Override
    protected EventLog log(int input) {
        return input == 0 ? subjects : terms.log;
    }

    @Override
    protected void arrived(long key, int input, long entry) {
        change(key, input, 0, entry);
        askForVisits(key, input, memory.get(entry));
    }

    @Override
    protected void leaving(long key, int input, long entry) {
        change(key, input, entry, 0);
    }

    /** Revises once for both versions of a term, so that a row which the correction leaves as it was stays out. */
    @Override
    protected void replace(long key, int input, Message message, Bytes content) {
        if (input != termInput || emit == Emit.FINAL) {
            super.replace(key, input, message, content);
            return;
        }
        Cursor cursor = terms.log.cursor();
        long oldTime = cursor.major();
        terms.log.add(key, message.time(), message.id(), content);
        cursor.seek(terms.log.events().root(key), oldTime, message.id());
        reviser.revise(key, cursor.entry(), terms.lastNamed(key, message.time(), message.id()));
        terms.log.removeReplaced();
        askForVisits(key, input, message.time());
    }

    @Override
    public boolean settle(long key, long frontier) {
        long pending = line.moves ? sendDue(key, frontier) : Times.END;
        long oldestSubject = Math.min(pending, frontier);
        if (!rolls) {
            subjects.removeBefore(key, Math.min(pending, reach.firstUnsealed(frontier)));
            long oldest = subjects.floor(key);
            agenda.sealBy(key, oldest == Times.END ? Times.END : reach.sealedAfter(oldest));
            oldestSubject = Math.min(oldest, frontier);
        }
        boolean hasTerms = dropTerms(key, oldestSubject, frontier);
        boolean retracted = settleRetracted(key, frontier);
        askToClean(key, frontier, 0);
        return retracted || hasTerms || subjects.hasEvents(key);
    }

    @Override
    public Codec newCodec(Workspace workspace) {
        return rolls
                ? new RangeCodec(workspace, line, terms.holistic, subjects)
                : new RangeCodec(workspace, line, terms.holistic, subjects, terms.log);
    }

    @Override
    public int insertionsPerMessage() {
        // The event, its id or retraction, and the key's timers.
        return (emit == Emit.SPECULATIVE ? 4 : 3) + terms.holistic.insertionsPerMessage();
    }

    @Override
    public int contentBytes(Message message) {
        return terms.mostBytes(message);
    }

    /** Corrects the rows that are out for an event that goes or one that comes. The other is zero. */
    private void change(long key, int input, long gone, long come) {
        if (emit == Emit.FINAL) {
            if (input == termInput) {
                terms.change(key, gone, come);
            }
            return;
        }
        long entry = gone != 0 ? gone : come;
        if (input == termInput) {
            reviser.revise(key, gone, come);
        } else if (line.isOut(key, memory.get(entry), memory.get(entry + EventRun.ID))) {
            ranges.sum(gone != 0 ? -1 : 1, key, memory.get(entry), rows.draft());
            rows.send(gone != 0 ? -1 : 1, key, entry, 0, rows.draft());
        }
    }

    private void askForVisits(long key, int input, long time) {
        if (input == 0 && line.moves && time >= line.time(key)) {
            askToSend(key, time);
            // Timers follow the shared watermarks, and the key's own may be past the subject already.
            if (emit == Emit.SPECULATIVE && reach.overdueAfter(time) < clocks.soft(key, termInput)) {
                agenda.resume(key);
            }
        } else {
            agenda.sealBy(key, input == termInput ? ranges.outOfRangeAfter(time) : reach.sealedAfter(time));
        }
    }

    private void askToSend(long key, long time) {
        agenda.sealBy(key, reach.sealedAfter(time));
        if (emit == Emit.SPECULATIVE) {
            agenda.guessBy(key, termInput, reach.overdueAfter(time));
        }
    }

    /** Sends the rows that are due while the budget remains, and returns the time of the first that is not out. */
    private long sendDue(long key, long frontier) {
        EventRun events = subjects.events();
        long soft = emit == Emit.SPECULATIVE ? clocks.soft(key, termInput) : Times.START;
        subject.seek(events.root(key), line.time(key), line.id(key));
        boolean more = events.skipForward(subject);
        if (line.id(key) != Line.LEAST_ID && !(more && subject.major() == line.time(key))) {
            line.set(key, line.time(key) + 1, Line.LEAST_ID);
        }
        while (more) {
            long time = subject.major();
            if (!budget.remains()
                    || (reach.sealedAfter(time) >= frontier && reach.overdueAfter(time) >= soft)
                    || !ranges.prepare(key, time)) {
                askToSend(key, time);
                return time;
            }
            ranges.sum(1, key, time, rows.draft());
            long id;
            do {
                id = subject.minor();
                rows.send(1, key, subject.entry(), ranges.previous(subject, 0), rows.draft());
                budget.spend(1);
                more = events.nextLive(subject);
            } while (more && subject.major() == time && (subject.minor() == id || budget.remains()));
            boolean cutShort = more && subject.major() == time;
            line.set(key, cutShort ? time : time + 1, cutShort ? subject.minor() : Line.LEAST_ID);
        }
        return Times.END;
    }
}
