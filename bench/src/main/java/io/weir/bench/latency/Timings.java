package io.weir.bench.latency;

import io.weir.bench.report.Figures;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;

/** A histogram of nanoseconds, in a form that can pass between JVMs. */
public record Timings(String encoded) {
    /** The headings of {@link #cells()}. */
    public static final List<String> HEADINGS = List.of("p50", "p99", "p99.9", "p99.99", "worst");

    private static final List<Double> PERCENTILES = List.of(50.0, 99.0, 99.9, 99.99, 100.0);
    private static final long LONGEST_NS = 3_600_000_000_000L;

    /** An empty histogram that never allocates as it records. */
    public static Histogram newHistogram() {
        return new Histogram(LONGEST_NS, 2);
    }

    public static Timings of(Histogram histogram) {
        byte[] bytes = new byte[histogram.getNeededByteBufferCapacity()];
        int length = histogram.encodeIntoCompressedByteBuffer(ByteBuffer.wrap(bytes));
        return new Timings(Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, length)));
    }

    public Histogram histogram() {
        try {
            return Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(encoded)), 0);
        } catch (DataFormatException e) {
            throw new IllegalStateException("a damaged histogram", e);
        }
    }

    public double nanosAt(double percentile) {
        return (double) histogram().getValueAtPercentile(percentile);
    }

    public List<String> cells() {
        return PERCENTILES.stream().map(this::nanosAt).map(Figures::nanos).toList();
    }
}
