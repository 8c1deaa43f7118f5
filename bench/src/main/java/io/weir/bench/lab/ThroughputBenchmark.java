package io.weir.bench.lab;

import io.weir.Counters;
import io.weir.bench.report.RecordJson;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Run;
import io.weir.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Events a second of any contender on any workload: one unbroken stream from the fill to the last iteration. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter, then calls the set-up.
public class ThroughputBenchmark {
    /** About how long the measured iterations last. */
    private static final long MEASURED_MILLIS = 3_200;

    /** A {@link Trial} as JSON. */
    @Param("")
    public String trial;

    private Run run;
    private boolean filled;

    record Trial(Workload workload, Entrant entrant, long fillLimitSeconds) {}

    /** The answer is checked outside the fork, where the batch join cannot show up in a profile. */
    record Outcome(Run.Receipt receipt, boolean filled, long pagesMoved) {
        static Path file() {
            return Deployment.scratch().resolve("outcome.json");
        }
    }

    @Setup
    public void fill() throws IOException {
        Trial parsed = RecordJson.parse(trial, Trial.class);
        run = new Run(parsed.workload(), parsed.entrant());
        filled = run.fill(Duration.ofSeconds(parsed.fillLimitSeconds()));
        WarmUp.before(MEASURED_MILLIS, this::feedFor);
    }

    private void feedFor(long millis) {
        long endNs = System.nanoTime() + Duration.ofMillis(millis).toNanos();
        while (System.nanoTime() - endNs < 0) {
            run.feed(Run.BATCH);
        }
    }

    @Benchmark
    @OperationsPerInvocation(Run.BATCH)
    public void events(AllocationMeter meter) {
        run.feed(Run.BATCH);
    }

    @TearDown
    public void finish() throws IOException {
        try (Run finishing = run) {
            long pagesMoved =
                    finishing.contender().counters().map(this::pagesMoved).orElse(0L);
            RecordJson.write(Outcome.file(), new Outcome(finishing.finish(), filled, pagesMoved));
        }
    }

    private long pagesMoved(Counters counters) {
        return counters.pagesRead() + counters.pagesWritten();
    }
}
