package io.weir.internal.window;

import io.weir.internal.state.Workspace;

/** One state for each key, which sealing folds into. It gets its room from an insert, because sealing may have none. */
final class Carry {
    private final StateRun run;
    private final long[] empty;

    Carry(Workspace workspace, int words) {
        run = new StateRun(workspace, "carry", words);
        empty = new long[words];
    }

    void open(long key) {
        if (run.isEmpty(key)) {
            run.insert(key, 0, 0, empty);
        }
    }

    void close(long key) {
        if (run.first(key)) {
            run.remove(key);
        }
    }

    /** Reads the state into an array and returns that. One that is not open is empty. */
    long[] load(long key, long[] state) {
        if (run.first(key)) {
            return run.load(key, state);
        }
        System.arraycopy(empty, 0, state, 0, state.length);
        return state;
    }

    void store(long key, long[] state) {
        run.first(key);
        run.store(key, state);
    }

    void clear(long key) {
        store(key, empty);
    }
}
