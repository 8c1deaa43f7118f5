package io.weir.cli.demo;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * A seeded day of trades and quotes, one a microsecond. Event {@code i} has id {@code i}, and a time that trails its
 * place by a random delay. The quotes' feed stalls in the middle, then catches up.
 */
final class Market {
    static final int SYMBOLS = 1000;
    static final int WINDOW_US = 5000;
    static final int MAX_DELAY_US = 2000;

    final int[] symbols;
    final int[] times;
    final boolean[] isTrade;

    /** The ids in the order of their arrival. */
    final int[] arrivals;

    /** What a join must give: a count of pairs, and a sum that any wrong pair would change. */
    record Answer(long pairs, long checksum) {}

    Market(int events, int stalledEvents, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        symbols = new int[events];
        times = new int[events];
        isTrade = new boolean[events];
        for (int i = 0; i < events; i++) {
            symbols[i] = random.nextInt(SYMBOLS);
            times[i] = i - random.nextInt(MAX_DELAY_US + 1);
            isTrade[i] = random.nextBoolean();
        }
        arrivals = new int[events];
        Arrays.setAll(arrivals, i -> i);
        int stallStart = (events - stalledEvents) / 2;
        int next = stallStart;
        for (boolean trades : new boolean[] {true, false}) {
            for (int i = stallStart; i < stallStart + stalledEvents; i++) {
                if (isTrade[i] == trades) {
                    arrivals[next++] = i;
                }
            }
        }
    }

    static long checksum(long tradeId, long quoteId) {
        long mixed = ((tradeId << 32) | quoteId) * 0x9E37_79B9_7F4A_7C15L;
        return mixed ^ (mixed >>> 29);
    }

    /** Joins the whole day at once, by sorting it: each trade with its symbol's quotes of the window before it. */
    Answer batchJoin() {
        // Symbol, time and id share a word, so that one sort of primitives orders them.
        long[] sorted = new long[times.length];
        Arrays.setAll(sorted, i -> (position(i, 0) << 26) | i);
        Arrays.sort(sorted);
        long pairs = 0;
        long checksum = 0;
        int first = 0;
        for (long word : sorted) {
            int trade = idOf(word);
            while (position(idOf(sorted[first]), 0) < position(trade, -WINDOW_US)) {
                first++;
            }
            for (int i = first; i < sorted.length && position(idOf(sorted[i]), 0) <= position(trade, 0); i++) {
                if (isTrade[trade] && !isTrade[idOf(sorted[i])]) {
                    pairs++;
                    checksum += checksum(trade, idOf(sorted[i]));
                }
            }
        }
        return new Answer(pairs, checksum);
    }

    private long position(int id, int shiftUs) {
        return ((long) symbols[id] << 27) + times[id] + shiftUs + MAX_DELAY_US + WINDOW_US;
    }

    private static int idOf(long word) {
        return (int) (word & ((1 << 26) - 1));
    }
}
