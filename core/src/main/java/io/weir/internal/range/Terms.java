package io.weir.internal.range;

import io.weir.Bytes;
import io.weir.Dedup;
import io.weir.Message;
import io.weir.Window;
import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.holistic.HolisticState;
import io.weir.internal.memory.CellBytes;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.operator.Damage;
import io.weir.internal.operator.EventRun;
import io.weir.internal.operator.KeyedLog;
import io.weir.internal.operator.Room;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import io.weir.internal.window.Content;
import io.weir.internal.window.StoredEvents;
import java.util.function.LongUnaryOperator;

/**
 * The events that are aggregated, and ways to read them. While a change is being made, the log holds both the event that
 * goes and the one that comes, and readers pass over those that are {@linkplain #hide hidden}.
 */
final class Terms {
    final KeyedLog log;
    final Aggregation aggregation;
    final HolisticState holistic;

    private static final Bytes NOTHING = new Message().payload();

    private final Memory memory;
    private final Cells cells;
    private final EventRun events;
    private final Cursor scan;
    private final Content content;
    private final StoredEvents stored;
    private final CellBytes bytes;
    private final Message loaded = new Message();
    private long hidden;
    private long alsoHidden;

    Terms(Workspace workspace, Window values, Dedup dedup, KeyedLog log) {
        this.log = log;
        memory = workspace.memory();
        cells = workspace.cells();
        events = log.events();
        scan = events.newCursor();
        aggregation = new Aggregation(values);
        holistic = HolisticState.of(workspace, aggregation, dedup, LongUnaryOperator.identity());
        content = new Content(values);
        stored = new StoredEvents(workspace, values);
        bytes = new CellBytes(memory);
    }

    Bytes contentOf(Message message) {
        return content.of(message);
    }

    int mostBytes(Message message) {
        return content.mostBytes(message) + holistic.contentBytes(message);
    }

    int mostValueBytes(Message message) {
        return content.mostBytes(message) - message.payload().length();
    }

    /** Stores an event without its payload, which it takes from the message, and returns its entry. */
    long addValues(long key, Message event) {
        return log.add(key, event.time(), event.id(), content.of(event.payload(NOTHING)));
    }

    /** As {@link #addValues}, for an event of a snapshot. */
    void load(long key, long time, long id, Bytes whole) {
        check(whole);
        content.decode(whole, loaded);
        Room.require(memory, content.of(loaded.payload(NOTHING)));
        addValues(key, loaded.time(time).id(id));
    }

    /** Hides up to two entries, until the next call. Zero is none. */
    void hide(long entry, long other) {
        hidden = entry;
        alsoHidden = other;
    }

    boolean counts(long entry) {
        return entry != hidden && entry != alsoHidden && events.isLive(entry);
    }

    /** Begins the holistic state's change for an entry that goes, one that comes, or both. Zero is none. */
    void beginChange(long key, long gone, long come) {
        if (gone != 0 && holistic.isUsed()) {
            holistic.withdraw(key, read(key, gone));
        }
        if (come != 0 && holistic.isUsed()) {
            holistic.offer(read(key, come));
        }
    }

    /** Makes a whole change that no row that is out can see. */
    void change(long key, long gone, long come) {
        beginChange(key, gone, come);
        holistic.commit(key);
    }

    /** Returns an entry as a message, until the next is read or added. */
    Message read(long key, long entry) {
        return stored.read(key, entry);
    }

    /** Adds an entry to a state, hidden or not. */
    void add(long key, long entry, long[] state) {
        aggregation.add(state, stored.read(key, entry));
    }

    /** Adds the events from one time to before another, and returns whether that took at most so many entries. */
    boolean addRange(long key, long from, long end, long most, long[] state) {
        for (boolean more = scan.seek(events.root(key), from); more && scan.major() < end; more = scan.next()) {
            if (most-- == 0) {
                return false;
            }
            if (counts(scan.entry())) {
                add(key, scan.entry(), state);
            }
        }
        return true;
    }

    /** The last event before a time, or zero. */
    long lastBefore(long key, long time) {
        scan.seek(events.root(key), time);
        return stepBack();
    }

    /** The event before the one that a cursor on the log is at, or zero. */
    long before(Cursor cursor) {
        scan.moveTo(cursor);
        return stepBack();
    }

    /** The time of the first event after a time, or {@code END}. */
    long timeAfter(long key, long time) {
        boolean more = scan.seekAfter(events.root(key), time, Long.MAX_VALUE);
        while (more && !counts(scan.entry())) {
            more = scan.next();
        }
        return more ? scan.major() : Times.END;
    }

    /** The latest arrival with this time and id, of which there is one. */
    long lastNamed(long key, long time, long id) {
        scan.seekAfter(events.root(key), time, id);
        scan.previous();
        return scan.entry();
    }

    /** Whether no reader could tell two entries apart. Zero is none. */
    boolean areEqual(long entry, long other) {
        if (entry == other || entry == 0 || other == 0) {
            return entry == other;
        }
        return memory.get(entry) == memory.get(other)
                && memory.get(entry + EventRun.ID) == memory.get(other + EventRun.ID)
                && cells.holds(memory.get(entry + EventRun.CONTENT), bytes.wrap(memory.get(other + EventRun.CONTENT)));
    }

    void checkRestored(long key) {
        for (long event = log.firstIn(key, Times.START, Times.END); event != 0; event = log.nextIn()) {
            check(bytes.wrap(memory.get(event + EventRun.CONTENT)));
        }
    }

    private void check(Bytes whole) {
        Damage.unless(content.canDecode(whole), "an event does not suit its plan");
    }

    private long stepBack() {
        while (scan.previous()) {
            if (counts(scan.entry())) {
                return scan.entry();
            }
        }
        return 0;
    }
}
