package io.weir.monitor.internal.watch;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/**
 * A histogram in brief, in nanoseconds. Each sample counts for the inserts that it stands for.
 *
 * @param buckets a count for each of {@link #BOUNDS_NS}, and one for what is longer
 * @param percentiles a value for each of {@link #PERCENTILES}; NaN if the count is zero
 */
public record Latency(long count, double sum, List<Long> buckets, List<Double> percentiles) {
    public static final List<Double> PERCENTILES = List.of(50.0, 90.0, 99.0, 99.9, 100.0);

    /** From 100 ns to 300 s, two to a power of ten. */
    public static final List<Long> BOUNDS_NS = Stream.iterate(100L, bound -> 10 * bound)
            .limit(10)
            .flatMap(bound -> Stream.of(bound, 3 * bound))
            .toList();

    static Latency of(Histogram histogram) {
        long[] buckets = new long[BOUNDS_NS.size() + 1];
        double sum = 0;
        int bucket = 0;
        for (HistogramIterationValue value : histogram.recordedValues()) {
            long nanos = histogram.medianEquivalentValue(value.getValueIteratedTo());
            while (bucket < BOUNDS_NS.size() && nanos > BOUNDS_NS.get(bucket)) {
                bucket++;
            }
            buckets[bucket] += value.getCountAtValueIteratedTo();
            sum += (double) nanos * (double) value.getCountAtValueIteratedTo();
        }
        long count = histogram.getTotalCount();
        return new Latency(
                count,
                sum,
                Arrays.stream(buckets).boxed().toList(),
                PERCENTILES.stream()
                        .map(percentile ->
                                count == 0 ? Double.NaN : (double) histogram.getValueAtPercentile(percentile))
                        .toList());
    }
}
