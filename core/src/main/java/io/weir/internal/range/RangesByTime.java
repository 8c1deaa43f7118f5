package io.weir.internal.range;

import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Join;
import io.weir.Message;
import io.weir.RangePlan;
import io.weir.RangeRow;
import io.weir.Reason;
import io.weir.Rolling;
import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import io.weir.internal.operator.Codec;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.EventRun;
import io.weir.internal.operator.Output;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import io.weir.internal.timeline.Timeline;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps final subjects in a timeline, which gives them up in order and with no timer. Terms are dropped by the inserts
 * that follow them, or by a distant visit.
 *
 * <p>A rolling window's event lies whole in the timeline until its row is out, and its values are copied among its key's
 * terms, where they take little room. The two count as one held event.
 */
final class RangesByTime extends RangeOperator {
    /** What an insert may spend on dropping its key's terms. */
    private static final int CLEANING_BUDGET = 16;

    private final Tally tally;
    private final EventLog subjects;

    /** How far the oldest subject may be behind the frontier. */
    private final long lag;

    RangesByTime(Workspace workspace, RangePlan plan, Output<RangeRow> output) {
        super(workspace, plan, newLog(workspace, 1, plan instanceof Rolling ? Dedup.NONE : workspace.dedup(1)), output);
        tally = workspace.tally();
        Dedup dedup = workspace.dedup(0);
        Timeline.Uses uses = new Timeline.Uses(0, true, dedup != Dedup.NONE, OptionalLong.empty());
        subjects = EventLog.of(workspace, "left", dedup, LongUnaryOperator.identity(), uses);
        lag = Math.max(plan.upper(), 0);
    }

    /**
     * Subjects that wait for ever would keep every key's terms. A rolling window that needs the payloads of its terms would
     * store each twice.
     */
    static boolean suits(RangePlan plan) {
        boolean readsPayloads = plan instanceof Rolling rolling
                && (rolling.previous()
                        || plan.aggregates().stream()
                                .anyMatch(each -> each.reducer().isPresent()));
        return plan.emit() == Emit.FINAL && plan.upper() != Join.UNBOUNDED_FUTURE && !readsPayloads;
    }

    @Override
    protected EventLog log(int input) {
        return input == 0 ? subjects : terms.log;
    }

    @Override
    public @Nullable Reason insert(long key, int input, Message message, long frontier, boolean hasRoom) {
        if (input == termInput && terms.log.isWorthCleaning(key)) {
            budget.reset(CLEANING_BUDGET);
            dropNeedless(key, frontier);
            if (!budget.remains()) {
                agenda.resume(key);
            }
        }
        return super.insert(key, input, message, frontier, hasRoom);
    }

    @Override
    protected void arrived(long key, int input, long entry) {
        if (input == termInput) {
            terms.change(key, 0, rolls ? copyToTerms(key, entry) : entry);
            agenda.sealBy(key, Times.due(ranges.outOfRangeAfter(memory.get(entry)), lag));
        }
    }

    @Override
    protected void leaving(long key, int input, long entry) {
        if (rolls) {
            Cursor copy = terms.log.cursor();
            copy.find(terms.log.events().root(key), memory.get(entry), memory.get(entry + EventRun.ID));
            terms.change(key, copy.entry(), 0);
            terms.log.remove(key);
            tally.add(Count.HELD_EVENTS, 1);
        } else if (input == termInput) {
            terms.change(key, entry, 0);
        }
    }

    @Override
    public void sealAllKeys(long frontier) {
        long unsealed = reach.firstUnsealed(frontier);
        for (long time = subjects.oldestTime(EventLog.ALL_KEYS, unsealed);
                time < unsealed && budget.remains();
                time = subjects.oldestTime(EventLog.ALL_KEYS, unsealed)) {
            long subject = subjects.current();
            if (subjects.isLive(subject)) {
                long key = subjects.keyOf(EventLog.ALL_KEYS);
                if (!ranges.prepare(key, time)) {
                    return;
                }
                ranges.sum(1, key, time, rows.draft());
                tally.add(Count.HELD_EVENTS, rolls ? 1 : 0);
                rows.send(1, key, subject, 0, rows.draft());
            }
            subjects.remove(EventLog.ALL_KEYS);
            budget.spend(1);
        }
    }

    @Override
    public boolean settle(long key, long frontier) {
        boolean hasTerms = dropNeedless(key, frontier);
        askToClean(key, frontier, lag);
        return settleRetracted(key, frontier) || hasTerms;
    }

    @Override
    public Codec newCodec(Workspace workspace) {
        return rolls
                ? new RollingCodec(workspace, subjects, terms)
                : new RangeCodec(workspace, null, terms.holistic, subjects, terms.log);
    }

    @Override
    public void audit(Audit audit, EventLog.Holds holds) {
        super.audit(audit, (key, live) -> holds.add(key, live && !rolls));
    }

    @Override
    public int insertionsPerMessage() {
        // The event, its id or retraction, the key's timer, and the copy.
        return (rolls ? 4 : 3) + terms.holistic.insertionsPerMessage();
    }

    @Override
    public int contentBytes(Message message) {
        return terms.mostBytes(message) + (rolls ? terms.mostValueBytes(message) : 0);
    }

    private long copyToTerms(long key, long subject) {
        tally.add(Count.HELD_EVENTS, -1);
        return terms.addValues(key, terms.read(key, subject));
    }

    private boolean dropNeedless(long key, long frontier) {
        return dropTerms(key, Math.min(subjects.floor(key), frontier), frontier);
    }
}
