package io.weir.internal.time;

import java.util.Arrays;

/** The least of a fixed number of values, kept up to date in O(log n) a change. */
final class Tournament {
    /** Node {@code i} holds the lesser of nodes {@code 2i} and {@code 2i + 1}; the values are the second half. */
    private final long[] nodes;

    private final int size;

    Tournament(int size, long initial) {
        this.size = size;
        nodes = new long[Math.max(2, 2 * size)];
        Arrays.fill(nodes, size == 0 ? Long.MAX_VALUE : initial);
    }

    long least() {
        return nodes[1];
    }

    void set(int index, long value) {
        int node = size + index;
        while (nodes[node] != value) {
            nodes[node] = value;
            if (node == 1) {
                return;
            }
            value = Math.min(value, nodes[node ^ 1]);
            node >>>= 1;
        }
    }

    /** The index of a least value. Another thread may call it, and gets some index that is in range. */
    int winner() {
        int node = 1;
        while (node < size) {
            node = nodes[2 * node] <= nodes[2 * node + 1] ? 2 * node : 2 * node + 1;
        }
        return node - size;
    }
}
