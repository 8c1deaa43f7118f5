package io.weir.internal.memory;

import static io.weir.internal.memory.RunNode.BRANCH_STRIDE;

/** Searches the sorted entries of one node. */
public final class Search {
    /** Up to this many entries, a scan from the young end beats a binary search. */
    static final int SHORT_NODE = 14;

    private Search() {}

    /** How many of a leaf's entries are at most this pair. */
    public static int rank(long[] words, int first, int count, int stride, long major, long minor) {
        int rank = count;
        // Most searches end near the young end, where a scan reads fewer cache lines.
        if (count > SHORT_NODE && words[first + (count - SHORT_NODE) * stride] > major) {
            rank = bisect(words, first, count, stride, major);
        }
        return stepBack(words, first, rank, stride, major, minor);
    }

    /** Which of a branch's children a pair belongs in. The first child's bound means nothing. */
    static int child(long[] words, int first, int count, long major, long minor) {
        return rank(words, first + BRANCH_STRIDE, count - 1, BRANCH_STRIDE, major, minor);
    }

    /** Lowers a rank that may be too high, one entry at a time. */
    static int stepBack(long[] words, int first, int rank, int stride, long major, long minor) {
        for (int at = first + (rank - 1) * stride; at >= first; at -= stride) {
            long found = words[at];
            // The minor comes before the major's second test because ids mostly rise, so its branch is predictable.
            if (found <= major && (words[at + 1] <= minor || found < major)) {
                break;
            }
            rank--;
        }
        return rank;
    }

    /**
     * All ones if a value is at most the major, and otherwise zero. It is arithmetic because a branch would be a coin
     * toss, and may be wrong for values half the range of a {@code long} apart: callers must check where they end up.
     */
    static int atMost(long value, long major) {
        return (int) ((value - (major + 1)) >> 63);
    }

    /** A rank that is not too low, given that the last entry is greater. */
    private static int bisect(long[] words, int first, int count, int stride, long major) {
        int at = first;
        int rank = 1;
        for (int span = count; span > 1; span -= span >>> 1) {
            int half = span >>> 1;
            int mask = atMost(words[at + half * stride], major);
            at += half * stride & mask;
            rank += half & mask;
        }
        return rank < count && words[at + stride] > major ? rank : count;
    }
}
