package io.weir.monitor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.Aggregate;
import io.weir.Emit;
import io.weir.ValueType;
import io.weir.Window;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArrivalGapTest {
    private static final int EVENTS = 600;

    @Test
    void worstGapIsThatOfFilingEveryEventBothWays() throws Exception {
        for (int seed = 0; seed < 18; seed++) {
            Random random = new Random(seed);
            long size = 20L + random.nextInt(30);
            long slide = random.nextBoolean() ? size : 5L + random.nextInt(15);
            long offset = random.nextInt(100) - 50L;
            Window plan = Window.builder()
                    .columns(ValueType.LONG)
                    .aggregate(Aggregate.sum(0))
                    .sliding(size, slide)
                    .offset(offset)
                    .lateness(10)
                    .emit(List.of(Emit.values()).get(seed % 3))
                    .build();
            var rig = new Rig<>(plan, "gap<=100%");
            rig = seed % 2 == 0 ? rig.local() : rig.ring(3);

            long[] times = new long[EVENTS];
            long[] clocks = new long[EVENTS];
            long[] values = new long[EVENTS];
            for (int i = 0; i < EVENTS; i++) {
                // The last events are in order, or the last window would always be the worst.
                times[i] = i - 300L - (i < EVENTS - 100 ? random.nextInt(11) : 0);
                clocks[i] = Math.max(times[i], i == 0 ? times[i] : clocks[i - 1]);
                values[i] = 1L + random.nextInt(9);
                rig.sendValue("key " + random.nextInt(7), times[i], values[i]);
            }

            double worst = 0;
            for (long start = offset - 100 * slide; start < EVENTS; start += slide) {
                double byEvent = total(times, values, start, size);
                double byArrival = total(clocks, values, start, size);
                if (start >= clocks[0] && byEvent + byArrival > 0) {
                    worst = Math.max(worst, Math.abs(byEvent - byArrival) / Math.max(byEvent, byArrival));
                }
            }
            assertEquals(100 * worst, rig.end().number("contracts/0/observed"), 1e-9, "seed " + seed);
        }
    }

    private static double total(long[] times, long[] values, long start, long size) {
        double total = 0;
        for (int i = 0; i < EVENTS; i++) {
            total += times[i] >= start && times[i] < start + size ? (double) values[i] : 0;
        }
        return total;
    }
}
