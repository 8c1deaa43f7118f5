package io.weir.internal.window;

import io.weir.Message;
import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.KeyLayout;
import io.weir.internal.state.Workspace;

/**
 * Each key's run of states under unique (time, id) bounds, and a position in it. The moves return whether it is on an
 * entry. What does not fit an entry of a wide state lies in a second run, in further entries under the same bound.
 */
public final class StateRun {
    static final int BOUND_WORDS = 2;
    private static final int MOST_WORDS = Cursor.MOST_STRIDE - BOUND_WORDS;

    private final Memory memory;
    private final int words;
    private final int headStart;
    private final int headWords;
    private final int field;
    private final int restField;
    private final Cursor cursor;
    private final Cursor rest;

    StateRun(Workspace workspace, String name, int words) {
        this(workspace, name, words, KeyLayout.Kind.RUN, 0);
    }

    /** @param ownWords how many words of each entry, just after its bound, are the caller's and not of the state */
    public StateRun(Workspace workspace, String name, int words, KeyLayout.Kind kind, int ownWords) {
        this.words = words;
        memory = workspace.memory();
        headStart = BOUND_WORDS + ownWords;
        headWords = Math.min(words, Cursor.MOST_STRIDE - headStart);
        cursor = new Cursor(workspace.blocks(), headStart + headWords);
        rest = new Cursor(workspace.blocks(), Cursor.MOST_STRIDE);
        field = workspace.layout().addRun(name, kind, cursor.stride());
        restField = words > headWords ? workspace.layout().addRun(name + "Rest", kind, rest.stride()) : 0;
    }

    /** How many entries one state takes. */
    public int entriesPerState() {
        return 1 + (words - headWords + MOST_WORDS - 1) / MOST_WORDS;
    }

    long root(long key) {
        return key + field;
    }

    public boolean isEmpty(long key) {
        return cursor.isEmpty(key + field);
    }

    public long time() {
        return cursor.major();
    }

    public long id() {
        return cursor.minor();
    }

    boolean isAt(long time, long id) {
        return time() == time && id() == id;
    }

    public boolean first(long key) {
        return cursor.first(key + field);
    }

    public boolean last(long key) {
        return cursor.last(key + field);
    }

    boolean find(long key, long time, long id) {
        return cursor.find(key + field, time, id);
    }

    boolean atOrAfter(long key, long time, long id) {
        return cursor.seek(key + field, time, id);
    }

    public boolean atOrBefore(long key, long time, long id) {
        cursor.seekAfter(key + field, time, id);
        return cursor.previous();
    }

    boolean before(long key, long time, long id) {
        cursor.seek(key + field, time, id);
        return cursor.previous();
    }

    boolean next() {
        return cursor.next();
    }

    boolean previous() {
        return cursor.previous();
    }

    /** The address of the caller's words here. */
    long own() {
        return cursor.entry() + BOUND_WORDS;
    }

    long touch(long key) {
        return cursor.touch(key + field);
    }

    /** Reads the state here into an array, and returns that. */
    public long[] load(long key, long[] state) {
        read(cursor.entry() + headStart, state, 0, headWords);
        for (int word = headWords; word < words; word += MOST_WORDS) {
            read(restEntry(key, word), state, word, Math.min(MOST_WORDS, words - word));
        }
        return state;
    }

    /** Returns the entry under a time whose id is the least, or zero. If zero, {@link #insertHere} may follow. */
    long entryAt(long key, long time) {
        long entry = cursor.peekNearEnd(key + field, time);
        return entry != 0 || !find(key, time, Chunks.LEAST_ID) ? entry : cursor.entry();
    }

    long entry() {
        return cursor.entry();
    }

    /** Adds an event, whose bytes do not lie in this memory, to the state of an entry. */
    void add(long key, long entry, Aggregation aggregation, Message event, long[] scratch) {
        if (words == headWords) {
            aggregation.addAt(memory.words, memory.offsetToWrite(entry + headStart), event);
        } else {
            find(key, memory.get(entry), memory.get(entry + 1));
            aggregation.add(load(key, scratch), event);
            store(key, scratch);
        }
    }

    public void store(long key, long[] state) {
        write(cursor.entry() + headStart, state, 0, headWords);
        for (int word = headWords; word < words; word += MOST_WORDS) {
            write(restEntry(key, word), state, word, Math.min(MOST_WORDS, words - word));
        }
    }

    /** Adds a state under a new bound, and goes to it. */
    public void insert(long key, long time, long id, long[] state) {
        cursor.find(key + field, time, id);
        insertHere(key, time, id, state);
    }

    /** As {@link #insert}, straight after a {@link #find} of the same bound has failed. */
    void insertHere(long key, long time, long id, long[] state) {
        cursor.insertHere(time, id);
        for (int word = headWords; word < words; word += MOST_WORDS) {
            rest.insert(key + restField, time, id);
        }
        store(key, state);
    }

    /** Removes the state here, and leaves the position nowhere. */
    public void remove(long key) {
        for (int word = headWords; word < words; word += MOST_WORDS) {
            rest.seek(key + restField, time(), id());
            rest.remove();
        }
        cursor.remove();
    }

    private long restEntry(long key, int word) {
        if (word == headWords) {
            rest.seek(key + restField, time(), id());
        } else {
            rest.next();
        }
        return rest.entry() + BOUND_WORDS;
    }

    private void read(long address, long[] state, int from, int count) {
        long[] all = memory.words;
        int at = memory.offsetToRead(address);
        for (int i = 0; i < count; i++) {
            state[from + i] = all[at + i];
        }
    }

    private void write(long address, long[] state, int from, int count) {
        long[] all = memory.words;
        int at = memory.offsetToWrite(address);
        for (int i = 0; i < count; i++) {
            all[at + i] = state[from + i];
        }
    }
}
