package io.weir.internal.reorder;

import io.weir.internal.memory.Memory;
import io.weir.internal.state.Workspace;

/**
 * Keeps back room for the entries that a key's accepted events will need while they wait and after their release. An
 * entry stays promised until it has gone, because the next one may split the page that it helped to fill.
 */
final class Promises {
    /** Pages split in half, small runs grow by copying, and trees have branches. */
    private static final int WORDS_OWED_A_WORD = 4;

    private final Memory memory;
    private final int field;

    Promises(Workspace workspace) {
        memory = workspace.memory();
        field = workspace.layout().addWord("promisedWords", 0);
    }

    static int bytesFor(int words) {
        return words * WORDS_OWED_A_WORD * Long.BYTES;
    }

    /** Promises words, or takes a promise back if the count is negative. */
    void add(long key, int words) {
        memory.set(key + field, memory.get(key + field) + words);
        memory.owe((long) words * WORDS_OWED_A_WORD);
    }

    /** Keeps back what a restored key had been promised. */
    void renew(long key) {
        memory.owe(memory.get(key + field) * WORDS_OWED_A_WORD);
    }
}
