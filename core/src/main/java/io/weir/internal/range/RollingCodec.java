package io.weir.internal.range;

import io.weir.Bytes;
import io.weir.internal.memory.CellBytes;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import io.weir.internal.operator.Damage;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.EventRun;
import io.weir.internal.operator.StateSink;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import io.weir.internal.time.Watermarks;

/**
 * Saves each event of a rolling window that lies {@linkplain RangesByTime by time} once: whole until its row is out, and
 * then without its payload. A snapshot leaves no due work, so the rows that are out are those behind its frontier.
 */
final class RollingCodec extends RangeCodec {
    private final Tally tally;
    private final Watermarks watermarks;
    private final EventLog subjects;
    private final Terms terms;
    private final CellBytes stored;

    RollingCodec(Workspace workspace, EventLog subjects, Terms terms) {
        super(workspace, null, terms.holistic, subjects);
        this.subjects = subjects;
        this.terms = terms;
        tally = workspace.tally();
        watermarks = workspace.watermarks();
        stored = new CellBytes(memory);
    }

    @Override
    protected void saveOperator(long key, StateSink sink) {
        long rowsOut = subjects.floor(key);
        long first = terms.log.firstIn(key, Times.START, Times.plus(rowsOut, -1));
        for (long term = first; term != 0; term = terms.log.nextIn()) {
            stored.wrap(memory.get(term + EventRun.CONTENT));
            sink.event(0, memory.get(term), memory.get(term + EventRun.ID), stored, 0);
        }
        super.saveOperator(key, sink);
        // Only the layout by key needs to be told.
        if (first != 0) {
            sink.rowsOut(0, rowsOut);
        }
    }

    @Override
    public void event(int input, long time, long id, Bytes content, long pairs) {
        expect(input == 0 && pairs == 0);
        Damage.unless(time != Times.START && time != Times.END, "an event has no time");
        if (time >= watermarks.frontier()) {
            super.event(input, time, id, content, pairs);
            tally.add(Count.HELD_EVENTS, -1);
        }
        terms.load(current(), time, id, content);
    }
}
