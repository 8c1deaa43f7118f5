package io.weir.bench.reorder;

import io.weir.Reorder;
import io.weir.bench.workload.Checksum;
import io.weir.bench.workload.Contender;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Sink;
import io.weir.bench.workload.Tape;
import io.weir.bench.workload.Workload;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * The tape in order of time and id, for each key. Lateness is the greatest delay, so nothing is late.
 *
 * @param sources how many take turns to send; a contender other than Weir treats the tape as one
 */
public record ReorderWorkload(int keys, int maxDelay, int sources) implements Workload {
    public static final ReorderWorkload TICKS = new ReorderWorkload(1_000, 10_000, 1);

    private static final int TIMES_A_BATCH = 1 << 18;

    Reorder plan() {
        return Reorder.builder().lateness(maxDelay).sources(sources).build();
    }

    @Override
    public Tape tape() {
        return Tape.uniform(keys, maxDelay);
    }

    @Override
    public long fillEvents() {
        return 2L * (maxDelay + sources);
    }

    @Override
    public long ampleCapBytes() {
        return (16L << 20) + 128 * fillEvents();
    }

    /** Sorts the stream one stretch of time after another, since all of it would not fit the heap. */
    @Override
    public Checksum expected(long events) {
        Tape tape = tape();
        Checksum.Fold fold = new Checksum.Fold();
        Places places = new Places(keys, fold);
        int stretch = Math.max(TIMES_A_BATCH, maxDelay);
        long[] timesAndIds = new long[stretch + maxDelay];
        for (long start = -maxDelay; start < events; start += stretch) {
            int count = 0;
            for (long id = Math.max(0, start); id < Math.min(events, start + stretch + maxDelay); id++) {
                long offset = tape.time(id) - start;
                if (offset >= 0 && offset < stretch) {
                    timesAndIds[count++] = offset << Integer.SIZE | (id - start);
                }
            }
            Arrays.sort(timesAndIds, 0, count);
            for (int i = 0; i < count; i++) {
                long id = start + (int) timesAndIds[i];
                places.next(tape.key(id), id, tape.payload(id));
            }
        }
        return fold.checksum();
    }

    @Override
    public Contender weir(Deployment deployment, Supplier<? extends Sink> sinks) {
        return new WeirReorder(this, deployment.start(plan(), () -> {
            Places places = new Places(keys, sinks.get());
            return row ->
                    places.next(row.key().asLong(), row.id(), row.payload().getLong(0));
        }));
    }
}
