package io.weir.bench.workload;

import java.util.List;
import java.util.stream.LongStream;

/** A digest of rows that does not depend on their order. */
public record Checksum(long rows, long sum) {
    public static final Checksum EMPTY = new Checksum(0, 0);

    public static Checksum of(List<? extends Fold> folds) {
        return folds.stream().map(Fold::checksum).reduce(EMPTY, Checksum::plus);
    }

    /** The checksum of an unmatched row for each of these events. */
    public static Checksum ofEcho(Tape tape, LongStream events) {
        Fold fold = new Fold();
        events.forEach(event -> fold.unmatched(event, tape.payload(event)));
        return fold.checksum();
    }

    public Checksum plus(Checksum other) {
        return new Checksum(rows + other.rows, sum + other.sum);
    }

    /** The checksum of the same rows, with every anchor and partner this much greater. */
    public Checksum shifted(long distance) {
        return new Checksum(rows, sum + rows * distance);
    }

    /** Fails the run unless this is the batch answer. */
    public void verify(Checksum batch, String contender) {
        if (!equals(batch)) {
            throw new IllegalStateException(contender + " gave " + this + ", but the batch answer is " + batch);
        }
    }

    /** Folds rows into a checksum as they come. */
    public static class Fold implements Sink {
        // A shard writes these for every row, so they get cache lines that the producer never touches.
        private static final int ROWS = 16;
        private static final int SUM = 17;
        private final long[] words = new long[34];

        /** A new fold, which is also added to a list. */
        public static Fold addedTo(List<Fold> folds) {
            Fold fold = new Fold();
            folds.add(fold);
            return fold;
        }

        @Override
        public void row(long anchor, long partner, long first, long second) {
            long mixed = (first + 3 * second + 5 * (partner - anchor)) * 0x9E37_79B9_7F4A_7C15L;
            words[ROWS]++;
            words[SUM] += anchor + (mixed ^ mixed >>> 32);
        }

        public final Checksum checksum() {
            return new Checksum(words[ROWS], words[SUM]);
        }
    }
}
