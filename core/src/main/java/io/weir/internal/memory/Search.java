package io.weir.internal.memory;

/** Searches the sorted entries of one node. */
final class Search {
    private static final int SHORT_NODE = 8;

    private Search() {}

    /** How many of the entries are at most this pair. There is at least one entry. */
    static int rank(long[] words, int first, int count, int stride, long major, long minor) {
        int rank = count;
        if (count > SHORT_NODE && words[first + (count - 1) * stride] > major) {
            rank = bisect(words, first, count, stride, major);
        }
        // From the young end, where most events belong. After bisecting, this only settles ties.
        for (int at = first + (rank - 1) * stride; rank > 0; at -= stride) {
            long found = words[at];
            if (found < major || (found == major && words[at + 1] <= minor)) {
                break;
            }
            rank--;
        }
        return rank;
    }

    /** How many entries have a major that is at most this. */
    private static int bisect(long[] words, int first, int count, int stride, long major) {
        int base = 0;
        for (int span = count; span > 1; span -= span >>> 1) {
            int half = span >>> 1;
            base += half & ~lessMask(major, words[first + (base + half) * stride]);
        }
        return base + 1 + lessMask(major, words[first + base * stride]);
    }

    /** All ones if {@code a < b}. Arithmetic, because a branch here is mispredicted half the time. */
    private static int lessMask(long a, long b) {
        long difference = a - b;
        return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >> 63);
    }
}
