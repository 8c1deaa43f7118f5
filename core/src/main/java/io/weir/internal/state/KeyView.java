package io.weir.internal.state;

import io.weir.Key;
import io.weir.internal.memory.CellBytes;
import io.weir.internal.memory.Memory;

/** A reusable view of the key that a record belongs to. */
public final class KeyView extends CellBytes implements Key {
    private final Memory records;
    private boolean isLong;

    public KeyView(Memory memory) {
        super(memory);
        records = memory;
    }

    public KeyView of(long record) {
        long name = records.get(record + KeyLayout.NAME);
        isLong = name == KeyTable.LONG_KEY;
        if (isLong) {
            wrapLong(records.get(record));
        } else {
            wrap(name);
        }
        return this;
    }

    @Override
    public boolean isLong() {
        return isLong;
    }
}
