package io.weir.internal.reorder;

import io.weir.Bytes;
import io.weir.Key;
import io.weir.ReorderRow;
import io.weir.internal.memory.Memory;
import io.weir.internal.operator.EventView;

/** A reusable view of a stored event as a row, or as its retraction. */
final class EventRow implements ReorderRow {
    private final EventView event;
    private int diff;

    EventRow(Memory memory) {
        event = new EventView(memory);
    }

    EventRow of(int diff, long key, long entry) {
        this.diff = diff;
        event.point(key, entry);
        return this;
    }

    @Override
    public int diff() {
        return diff;
    }

    @Override
    public Key key() {
        return event.key();
    }

    @Override
    public long time() {
        return event.time();
    }

    @Override
    public long id() {
        return event.id();
    }

    @Override
    public Bytes payload() {
        return event.payload();
    }
}
