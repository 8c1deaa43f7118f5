package io.weir.internal.state;

import io.weir.internal.memory.HashIndex;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.Node;

/**
 * Reads the state of several keys ahead of need. One event waits for three cache misses in a row: index, record and
 * runs. Taking each step for a whole batch lets the processor wait for many misses at once. Java has no prefetch
 * instruction, so these are real loads whose results are summed and not used.
 */
public final class Prefetcher {
    /** The most keys in one call. */
    public static final int BATCH = 32;

    /** Smaller state stays near the core by itself, and the extra reads would only cost. */
    private static final int LEAST_PAGES = 2048;

    private final Memory memory;
    private final KeyTable keys;
    private final HashIndex index;
    private final int lastField;
    private final int[] runFields;
    private final int[] runStrides;
    private final long[] found = new long[BATCH];

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the loads.
    private long sum;

    public Prefetcher(Workspace workspace, KeyTable keys) {
        this.memory = workspace.memory();
        this.keys = keys;
        index = keys.index();
        var fields = workspace.layout().fields();
        lastField = fields.get(fields.size() - 1).offset();
        var runs = fields.stream()
                .filter(field -> field.kind() == KeyLayout.Kind.EVENT_RUN)
                .toList();
        runFields = runs.stream().mapToInt(KeyLayout.Field::offset).toArray();
        runStrides = runs.stream().mapToInt(KeyLayout.Field::stride).toArray();
    }

    public boolean isWorthwhile() {
        return memory.usedPages() >= LEAST_PAGES && memory.direct().length > 0;
    }

    /** Call it only while it {@link #isWorthwhile}. */
    public void prefetch(long[] longKeys, int count) {
        long[] words = memory.direct();
        long loaded = 0;
        for (int i = 0; i < count; i++) {
            found[i] = keys.hashOfLong(longKeys[i]);
            loaded += words[(int) index.homeSlot(found[i])];
        }
        int known = 0;
        for (int i = 0; i < count; i++) {
            found[known] = index.firstCandidate(found[i]);
            known += Long.signum(found[known]);
        }
        for (int i = 0; i < known; i++) {
            loaded += words[(int) found[i]] + words[(int) found[i] + lastField];
        }
        for (int run = 0; run < runFields.length; run++) {
            loaded += touchRuns(words, known, runFields[run], runStrides[run]);
        }
        sum = loaded;
    }

    private long touchRuns(long[] words, int count, int field, int stride) {
        long loaded = 0;
        for (int i = 0; i < count; i++) {
            long node = words[(int) found[i] + field];
            int first = (int) Node.first(node);
            int end = Math.min(first + Node.count(node) * stride + 2, words.length - 1);
            loaded += words[first] + words[(first + end) >>> 1] + words[Math.max(first, end - 8)] + words[end];
        }
        return loaded;
    }
}
