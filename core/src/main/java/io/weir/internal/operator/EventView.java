package io.weir.internal.operator;

import io.weir.Bytes;
import io.weir.Event;
import io.weir.Key;
import io.weir.internal.memory.CellBytes;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.KeyView;

/** A reusable view of an entry of an {@link EventRun} whose content is its payload. It reads only what is asked for. */
public final class EventView implements Event {
    private final Memory memory;
    private final KeyView keyView;
    private final CellBytes payload;
    private long key;
    private long entry;

    public EventView(Memory memory) {
        this.memory = memory;
        keyView = new KeyView(memory);
        payload = new CellBytes(memory);
    }

    /** Points at an entry, or at none if it is zero. */
    public void point(long key, long entry) {
        this.key = key;
        this.entry = entry;
    }

    public boolean isPresent() {
        return entry != 0;
    }

    @Override
    public Key key() {
        return keyView.of(key);
    }

    @Override
    public long time() {
        return memory.get(entry);
    }

    @Override
    public long id() {
        return memory.get(entry + EventRun.ID);
    }

    @Override
    public Bytes payload() {
        return payload.wrap(memory.get(entry + EventRun.CONTENT));
    }
}
