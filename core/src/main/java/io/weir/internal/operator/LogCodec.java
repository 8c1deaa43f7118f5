package io.weir.internal.operator;

import static io.weir.internal.operator.EventRun.CONTENT;
import static io.weir.internal.operator.EventRun.STATE;

import io.weir.Bytes;
import io.weir.Dedup;
import io.weir.Message;
import io.weir.internal.memory.CellBytes;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.Cursor;
import io.weir.internal.state.KeyView;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import io.weir.internal.timeline.Timeline;

/** Saves and loads an operator's {@link EventLog}s, one for each input. A subclass adds what else the operator keeps. */
public class LogCodec extends Codec {
    private static final Bytes NOTHING = new Message().payload();

    /** Fewer than any index that is not packed has. */
    private static final int INDEXED_EVENTS_PER_PAGE = 8;

    private final Cells cells;
    private final CellBytes stored;
    private final KeyView keyView;
    private final EventLog[] logs;
    private long timelineEvents;

    public LogCodec(Workspace workspace, EventLog... logs) {
        super(workspace);
        this.logs = logs;
        cells = workspace.cells();
        stored = new CellBytes(memory);
        keyView = new KeyView(memory);
    }

    @Override
    protected void saveOperator(long key, StateSink sink) {
        for (int input = 0; input < logs.length; input++) {
            if (logs[input] instanceof KeyedLog log) {
                saveEvents(key, input, log, sink);
            }
            if (logs[input].dedup != Dedup.NONE) {
                saveNames(key, input, sink);
            }
        }
    }

    @Override
    public final void saveAllKeys(StateSink sink) {
        for (int input = 0; input < logs.length; input++) {
            if (logs[input] instanceof TimedLog log) {

                saveTimeline(input, log.timeline, sink);
            }
        }
    }

    @Override
    public void event(int input, long time, long id, Bytes content, long pairs) {
        expect(pairs == 0 || (pairs >= UNMATCHED_OUT && countsPairs(input)));
        long event = add(log(input), time, id, content);
        if (pairs != 0) {
            memory.set(event + STATE, pairs);
        }
        loaded(currentUnlisted(), event);
    }

    @Override
    public final void retracted(int input, long time, long id, Bytes content) {
        if (exactLog(input) instanceof TimedLog timed) {
            timed.timeline.retract(add(timed, time, id, content));
            return;
        }
        Room.require(memory, content);
        long entry = addName(logs[input], time, id);
        memory.set(entry + CONTENT, cells.store(content));
    }

    @Override
    public final void retractedDigest(int input, long time, long id, long digest) {
        EventLog log = exactLog(input);
        long event = add(log, time, id, NOTHING);
        memory.set(event + CONTENT, Cells.mark(digest));
        if (log instanceof TimedLog timed) {
            timed.timeline.retract(event);
        }
    }

    @Override
    public final void retractedEarly(int input, long time, long id) {
        Room.require(memory);
        memory.set(addName(exactLog(input), time, id) + CONTENT, EventLog.AWAITED);
    }

    @Override
    public final void version(int input, long id, long time) {
        EventLog log = log(input);
        expect(log.dedup == Dedup.FIRST || log.dedup == Dedup.LAST);
        Room.require(memory);
        memory.set(addName(log, id, 0) + KeyedLog.VERSION_TIME, time);
    }

    @Override
    public final void buildIndexes(boolean packed) {
        long wanted = timelineEvents / INDEXED_EVENTS_PER_PAGE
                + memory.reservedPages()
                + memory.size().headroomPages();
        boolean tight = packed || !memory.hasRoom((int) Math.min(Integer.MAX_VALUE, wanted));
        for (EventLog log : logs) {
            if (log instanceof TimedLog timed) {
                timed.timeline.buildIndex(tight, isCopy -> {
                    Damage.unless(!isCopy || log.dedup == Dedup.NONE, "it holds an event twice");
                    Room.require(memory);
                });
            }
        }
    }

    /** Whether the events of an input have their number of pairs as their state. */
    protected boolean countsPairs(int input) {
        return false;
    }

    /** Hears of a live event that has been loaded. */
    protected void loaded(long key, long event) {}

    private void saveEvents(long key, int input, KeyedLog log, StateSink sink) {
        Cursor events = log.cursor();
        for (boolean more = events.first(log.events().root(key)); more; more = events.next()) {
            saveEvent(input, events.entry(), sink);
        }
    }

    private void saveTimeline(int input, Timeline timeline, StateSink sink) {
        timeline.forEach(event -> {
            sink.key(keyView.of(timeline.keyOf(event)));
            // One that only waits for the rest of its segment is not saved, but the key that it holds has been counted.
            if (memory.get(event) >= timeline.neededFrom()) {
                saveEvent(input, event, sink);
            }
        });
    }

    private void saveEvent(int input, long event, StateSink sink) {
        long time = memory.get(event);
        long id = memory.get(event + EventRun.ID);
        long cell = memory.get(event + CONTENT);
        if (Cells.isMark(cell)) {
            sink.retractedDigest(input, time, id, Cells.bitsOfMark(cell));
        } else if (logs[input].isLive(event)) {
            sink.event(input, time, id, stored.wrap(cell), countsPairs(input) ? memory.get(event + STATE) : 0);
        } else {
            sink.retracted(input, time, id, stored.wrap(cell));
        }
    }

    private long add(EventLog log, long time, long id, Bytes content) {
        Damage.unless(time != Times.START && time != Times.END, "an event has no time");
        Room.require(memory, content);
        if (log instanceof KeyedLog keyed) {
            // Not through the log, since the versions of ids are loaded by themselves.
            long entry = keyed.cursor().insert(keyed.events().root(current()), time, id);
            keyed.events().fill(entry, content);
            return entry;
        }
        timelineEvents++;
        return ((TimedLog) log).timeline.load(currentUnlisted(), time, id, content);
    }

    private void saveNames(long key, int input, StateSink sink) {
        EventLog log = logs[input];
        Cursor names = log.names;
        for (boolean more = names.first(key + log.namesField); more; more = names.next()) {
            if (log.dedup != Dedup.EXACT) {
                sink.version(input, names.major(), memory.get(names.entry() + KeyedLog.VERSION_TIME));
                continue;
            }
            long cell = memory.get(names.entry() + CONTENT);
            if (cell == EventLog.AWAITED) {
                sink.retractedEarly(input, names.major(), names.minor());
            } else {
                sink.retracted(input, names.major(), names.minor(), stored.wrap(cell));
            }
        }
    }

    private long addName(EventLog log, long major, long minor) {
        Damage.unless(!log.names.find(current() + log.namesField, major, minor), "it remembers an id twice");
        return log.names.insertHere(major, minor);
    }

    private EventLog exactLog(int input) {
        expect(log(input).dedup == Dedup.EXACT);
        return logs[input];
    }

    private EventLog log(int input) {
        expect(input < logs.length);
        return logs[input];
    }
}
