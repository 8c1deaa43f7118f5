package io.weir.bench.window;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.bench.workload.Checksum;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Run;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WindowContendersTest {
    private static final int EVENTS = 130_000;

    static List<WindowWorkload> workloads() {
        return List.of(WindowWorkload.TUMBLING, WindowWorkload.SLIDING, WindowWorkload.SLIDING.reshaped(7, 333));
    }

    @ParameterizedTest
    @MethodSource("workloads")
    void weirAndTheSlicerGiveTheBatchAnswer(WindowWorkload workload) {
        Checksum batch = workload.expected(EVENTS);
        double windows = (double) (EVENTS + workload.size()) / workload.slide();
        assertEquals(windows, (double) batch.rows() / workload.keys(), 0.1 * windows + 1);
        Deployment ample = Deployment.inMemory(workload);
        for (Entrant entrant : List.of(
                Entrant.plain(PlainSlicer.class),
                Entrant.weir("weir", "in memory", ample),
                Entrant.weir("ring", "on two shards", ample.withShards(2)))) {
            try (Run run = new Run(workload, entrant)) {
                run.feed(EVENTS);
                assertEquals(batch, run.finish().checksum(), entrant.label());
            }
        }
    }
}
