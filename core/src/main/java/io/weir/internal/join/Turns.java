package io.weir.internal.join;

import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.operator.EventRun;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;

/**
 * Walks a key's left events once for each offset. For each offset the key's record has a time and id that no waiting event is before, which is not saved.
 */
final class Turns {
    private final Memory memory;
    private final EventRun events;
    private final Cursor[] cursors;
    private final int[] timeFields;
    private final int[] idFields;

    Turns(Workspace workspace, EventRun events, int offsets) {
        this.events = events;
        memory = workspace.memory();
        cursors = new Cursor[offsets];
        timeFields = new int[offsets];
        idFields = new int[offsets];
        for (int index = 0; index < offsets; index++) {
            cursors[index] = events.newCursor();
            timeFields[index] = workspace.layout().addWord("turnTime" + index, Times.START);
            idFields[index] = workspace.layout().addWord("turnId" + index, Long.MIN_VALUE);
        }
    }

    long taken(long event) {
        return memory.get(event + EventRun.STATE);
    }

    /** Gives a new event its first turns out of order. */
    void setTaken(long event, int turns) {
        memory.set(event + EventRun.STATE, turns);
    }

    /** Has a new event wait for the turns that it has not had. */
    void enqueue(long key, long event) {
        long time = memory.get(event);
        long id = memory.get(event + EventRun.ID);
        for (int index = (int) taken(event); index < cursors.length; index++) {
            long floor = floor(key, index);
            if (time < floor || (time == floor && id < memory.get(key + idFields[index]))) {
                setFloor(key, index, time, id);
            }
        }
    }

    /** No event that waits at an offset is older than this. It is {@code START} until the first look. */
    long floor(long key, int index) {
        return memory.get(key + timeFields[index]);
    }

    /** Returns the oldest live event that has not had its turn at an offset, or zero. */
    long first(long key, int index) {
        Cursor cursor = cursors[index];
        return waiting(key, index, cursor.seek(events.root(key), floor(key, index), memory.get(key + idFields[index])));
    }

    /** Counts the turn of the event that was returned last for an offset, and returns the next one, or zero. */
    long take(long key, int index) {
        setTaken(cursors[index].entry(), index + 1);
        return waiting(key, index, true);
    }

    private long waiting(long key, int index, boolean more) {
        Cursor cursor = cursors[index];
        for (; more; more = cursor.next()) {
            if (taken(cursor.entry()) <= index && events.isLive(cursor.entry())) {
                setFloor(key, index, cursor.major(), cursor.minor());
                return cursor.entry();
            }
        }
        setFloor(key, index, Times.END, 0);
        return 0;
    }

    private void setFloor(long key, int index, long time, long id) {
        memory.set(key + timeFields[index], time);
        memory.set(key + idFields[index], id);
    }
}
