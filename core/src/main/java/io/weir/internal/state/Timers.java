package io.weir.internal.state;

import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;

/** Keys by due time: a run of (due time, key). A key is listed at most once, and its record says under which time. */
public final class Timers {
    static final long UNSET = Long.MAX_VALUE;

    /** Due work moves timers about, which at worst leaves every page of them half empty. */
    private static final int WORDS_OWED_A_TIMER = 5;

    private final Memory memory;
    private final Cursor cursor;
    private final long root;
    private final int dueField;
    private long earliest = UNSET;

    Timers(Blocks blocks, int dueField) {
        this.memory = blocks.memory();
        this.cursor = new Cursor(blocks, 2);
        this.root = memory.newRoot();
        this.dueField = dueField;
    }

    /** The least due time; past every frontier if there is none. */
    long earliest() {
        return earliest;
    }

    long dueOf(long key) {
        return memory.get(key + dueField);
    }

    /** Lists the key under this time, in place of any other. */
    void set(long key, long due) {
        cancel(key);
        memory.set(key + dueField, due);
        cursor.insert(root, due, key);
        memory.owe(WORDS_OWED_A_TIMER);
        earliest = Math.min(earliest, due);
    }

    void cancel(long key) {
        long due = dueOf(key);
        if (due != UNSET) {
            cursor.find(root, due, key);
            removeCurrent(key, due);
        }
    }

    /** Takes the key with the earliest due time off the list. There must be one. */
    long poll() {
        cursor.first(root);
        long key = cursor.minor();
        removeCurrent(key, earliest);
        return key;
    }

    /** The first key listed after this place, or zero. */
    long keyAfter(long due, long key) {
        return cursor.seekAfter(root, due, key) ? cursor.minor() : 0;
    }

    private void removeCurrent(long key, long due) {
        cursor.remove();
        memory.set(key + dueField, UNSET);
        memory.owe(-WORDS_OWED_A_TIMER);
        if (due == earliest) {
            earliest = cursor.first(root) ? cursor.major() : UNSET;
        }
    }
}
