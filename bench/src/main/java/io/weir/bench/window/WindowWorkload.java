package io.weir.bench.window;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.bench.workload.Checksum;
import io.weir.bench.workload.Contender;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Sink;
import io.weir.bench.workload.Tape;
import io.weir.bench.workload.Workload;
import java.util.function.Supplier;

/**
 * The count and the sum of each key's events in fixed windows, with no dedup. The size is a whole number of slides.
 * Lateness is the greatest delay, so nothing is late.
 */
public record WindowWorkload(int keys, long size, long slide, int maxDelay) implements Workload {
    public static final WindowWorkload TUMBLING = new WindowWorkload(1_000, 60_000, 60_000, 10_000);
    public static final WindowWorkload SLIDING = new WindowWorkload(1_000, 60_000, 1_000, 10_000);

    /** An event's value: few enough bits of its payload that no contender's sum overflows. */
    public static long valueOf(long payload) {
        return payload >> 40;
    }

    /** Sends one window's row. */
    public static void deliver(Sink sink, long key, long start, long end, long count, long sum) {
        sink.row(start, end, key << Integer.SIZE | count, sum);
    }

    /** The same windows over another stream. They follow the keys, so that each has as many events. */
    public WindowWorkload reshaped(int newKeys, int newMaxDelay) {
        long newSlide = Math.max(1, slide * newKeys / keys);
        return new WindowWorkload(newKeys, size / slide * newSlide, newSlide, newMaxDelay);
    }

    public WindowWorkload tumbling() {
        return new WindowWorkload(keys, size, size, maxDelay);
    }

    public Window plan() {
        Window.Builder builder = size == slide
                ? Window.builder().tumbling(size)
                : Window.builder().sliding(size, slide);
        return builder.lateness(maxDelay)
                .dedup(Dedup.NONE)
                .columns(ValueType.LONG)
                .aggregate(Aggregate.count(), Aggregate.sum(0))
                .build();
    }

    @Override
    public Tape tape() {
        return Tape.uniform(keys, maxDelay);
    }

    @Override
    public long fillEvents() {
        return 2 * size + maxDelay;
    }

    @Override
    public long ampleCapBytes() {
        return (16L << 20) + keys * (256 + 128 * ((size + maxDelay) / slide + 2));
    }

    @Override
    public Checksum expected(long events) {
        return BatchWindows.ofPrefix(this, events);
    }

    @Override
    public Contender weir(Deployment deployment, Supplier<? extends Sink> sinks) {
        return new WeirWindows(this, deployment, sinks);
    }
}
