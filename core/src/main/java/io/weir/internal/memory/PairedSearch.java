package io.weir.internal.memory;

import static io.weir.internal.memory.Node.BRANCH_STRIDE;

/**
 * Searches two runs at once, in words that are not being paged. Each step of a binary search waits for the one before,
 * so two in lockstep take hardly longer than one. Both runs must have entries of three words, as branches do.
 *
 * <p>For each run it finds the <em>slot</em> of the leaf where a pair belongs, and the pair's <em>rank</em> in it.
 */
public final class PairedSearch {
    public static final int STRIDE = BRANCH_STRIDE;

    private int firstSlot;
    private int firstRank;
    private int secondSlot;
    private int secondRank;

    /** Searches one run for a pair, and another for the gap after every entry with a major up to {@code secondMajor}. */
    public void search(long[] words, int firstRoot, long major, long minor, int secondRoot, long secondMajor) {
        int slotA = firstRoot;
        int slotB = secondRoot;
        while (true) {
            long nodeA = words[slotA];
            long nodeB = words[slotB];
            int startA = (int) Node.first(nodeA);
            int startB = (int) Node.first(nodeB);
            int spanA = Node.count(nodeA);
            int spanB = Node.count(nodeB);
            int lastA = startA + (spanA - 1) * STRIDE;
            int lastB = startB + (spanB - 1) * STRIDE;
            int atA = lastA;
            int atB = lastB;
            // A stream that is in order needs no search. The test is not worth its mispredictions in a small root.
            if (spanA > 0
                    && spanB > 0
                    && (spanA <= Search.SHORT_NODE || words[lastA] > major || words[lastB] > secondMajor)) {
                atA = startA;
                atB = startB;
                while ((spanA | spanB) > 1) {
                    int stepA = (spanA >>> 1) * STRIDE;
                    int stepB = (spanB >>> 1) * STRIDE;
                    atA += stepA & Search.atMost(words[atA + stepA], major);
                    atB += stepB & Search.atMost(words[atB + stepB], secondMajor);
                    spanA -= spanA >>> 1;
                    spanB -= spanB >>> 1;
                }
                atA = words[Math.min(atA + STRIDE, lastA)] > major ? atA : lastA;
                atB = words[Math.min(atB + STRIDE, lastB)] > secondMajor ? atB : lastB;
            }
            int rankA = Search.stepBack(words, startA, (atA - startA) / STRIDE + 1, STRIDE, major, minor);
            int rankB =
                    Search.stepBack(words, startB, (atB - startB) / STRIDE + 1, STRIDE, secondMajor, Long.MAX_VALUE);
            if (Node.height(nodeA | nodeB) == 0) {
                firstSlot = slotA;
                firstRank = rankA;
                secondSlot = slotB;
                secondRank = rankB;
                return;
            }
            // The lower tree waits at its leaf for the other.
            slotA = Node.height(nodeA) == 0 ? slotA : childSlot(startA, rankA);
            slotB = Node.height(nodeB) == 0 ? slotB : childSlot(startB, rankB);
        }
    }

    public int firstSlot() {
        return firstSlot;
    }

    public int firstRank() {
        return firstRank;
    }

    public int secondSlot() {
        return secondSlot;
    }

    public int secondRank() {
        return secondRank;
    }

    private static int childSlot(int first, int rank) {
        return first + Math.max(rank - 1, 0) * STRIDE + Node.CHILD;
    }
}
