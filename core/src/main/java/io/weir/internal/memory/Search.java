package io.weir.internal.memory;

import static io.weir.internal.memory.Node.BRANCH_STRIDE;

/** Searches the sorted entries of one node. */
public final class Search {
    private static final int SHORT_NODE = 14;

    private Search() {}

    /** How many of the entries are at most this pair. */
    public static int rank(long[] words, int first, int count, int stride, long major, long minor) {
        int rank = count > SHORT_NODE ? narrow(words, first, count, stride, major) : count;
        // From the young end, where most events belong. The minor is tested before the major's second test because
        // ids mostly rise, which makes that branch the predictable one.
        for (int at = first + (rank - 1) * stride; at >= first; at -= stride) {
            long found = words[at];
            if (found <= major && (words[at + 1] <= minor || found < major)) {
                break;
            }
            rank--;
        }
        return rank;
    }

    /** The address of the word that refers to the leaf where a pair belongs, in words that are not being paged. */
    public static int leafSlot(long[] words, int root, long major, long minor) {
        int slot = root;
        for (long node = words[slot]; Node.height(node) > 0; node = words[slot]) {
            int first = (int) Node.first(node);
            int child = rank(words, first + BRANCH_STRIDE, Node.count(node) - 1, BRANCH_STRIDE, major, minor);
            slot = first + child * BRANCH_STRIDE + Node.CHILD;
        }
        return slot;
    }

    /**
     * How many entries have a major that is at most this, but one at least. It splits the node in four, three times:
     * the three loads of a round overlap, where those of a binary search would wait for each other.
     */
    private static int narrow(long[] words, int first, int count, int stride, long major) {
        int last = count - 1;
        if (words[first + last * stride] <= major) {
            return count;
        }
        int index = 0;
        index += quarters(words, first, index, 16, last, stride, major);
        index += quarters(words, first, index, 4, last, stride, major);
        index += quarters(words, first, index, 1, last, stride, major);
        return index + 1;
    }

    private static int quarters(long[] words, int first, int from, int step, int last, int stride, long major) {
        long a = words[first + Math.min(from + step, last) * stride];
        long b = words[first + Math.min(from + 2 * step, last) * stride];
        long c = words[first + Math.min(from + 3 * step, last) * stride];
        return step * (3 - less(major, a) - less(major, b) - less(major, c));
    }

    /** One if {@code a < b}. Arithmetic, because a branch here would often be mispredicted. */
    private static int less(long a, long b) {
        long difference = a - b;
        return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
    }
}
