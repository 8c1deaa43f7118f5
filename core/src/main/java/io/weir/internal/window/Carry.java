package io.weir.internal.window;

import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * One state for each key, which sealing folds into. A narrow one lies in the key's record. A wide one is a run of one
 * entry, and gets its room from an insert, because sealing may have none.
 */
final class Carry {
    private static final int MOST_WORDS_IN_RECORD = 16;

    private final Memory memory;
    private final @Nullable StateRun run;
    private final int[] fields;
    private final long[] empty;

    Carry(Workspace workspace, int words) {
        memory = workspace.memory();
        run = words > MOST_WORDS_IN_RECORD ? new StateRun(workspace, "carry", words) : null;
        fields = new int[run == null ? words : 0];
        for (int word = 0; word < fields.length; word++) {
            fields[word] = workspace.layout().addWord("carry" + word, 0);
        }
        empty = new long[words];
    }

    void open(long key) {
        if (run != null && run.isEmpty(key)) {
            run.insert(key, 0, 0, empty);
        }
    }

    /** Empties it, and gives its room back. */
    void close(long key) {
        if (run == null) {
            clear(key);
        } else if (run.first(key)) {
            run.remove(key);
        }
    }

    /** Reads the state into an array and returns that. One that is not open is empty. */
    long[] load(long key, long[] state) {
        if (run == null) {
            for (int word = 0; word < fields.length; word++) {
                state[word] = memory.get(key + fields[word]);
            }
        } else if (run.first(key)) {
            run.load(key, state);
        } else {
            Aggregation.clear(state);
        }
        return state;
    }

    void store(long key, long[] state) {
        if (run == null) {
            for (int word = 0; word < fields.length; word++) {
                memory.set(key + fields[word], state[word]);
            }
        } else {
            run.first(key);
            run.store(key, state);
        }
    }

    void clear(long key) {
        store(key, empty);
    }
}
