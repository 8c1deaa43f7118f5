package io.weir.cli.plan.trial;

import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;
import org.jspecify.annotations.Nullable;

/** A distribution of spans, most of which may be zero. The greatest is exact, and percentiles have three digits. */
public final class Spread {
    /** A histogram cannot grow to the greatest {@code long}. */
    private static final long MOST_RECORDED = 1L << 61;

    private @Nullable Histogram aboveZero;
    private long count;
    private long greatest;

    void add(long span) {
        count++;
        if (span > 0) {
            if (aboveZero == null) {
                aboveZero = new PackedHistogram(3);
            }
            aboveZero.recordValue(Math.min(span, MOST_RECORDED));
            greatest = Math.max(greatest, span);
        }
    }

    public long count() {
        return count;
    }

    public long countAboveZero() {
        return aboveZero == null ? 0 : aboveZero.getTotalCount();
    }

    public long greatest() {
        return greatest;
    }

    public long percentile(double percent) {
        double rank = percent / 100 * (double) count - (double) (count - countAboveZero());
        return rank <= 0 ? 0 : percentileAboveZero(100 * rank / (double) countAboveZero());
    }

    public long percentileAboveZero(double percent) {
        return aboveZero == null ? 0 : Math.min(greatest, aboveZero.getValueAtPercentile(percent));
    }

    /** {@return how far one time is past another: zero if it is not, and at most the greatest {@code long}} */
    static long past(long time, long other) {
        return time <= other ? 0 : time - other < 0 ? Long.MAX_VALUE : time - other;
    }
}
