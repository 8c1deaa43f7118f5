package io.weir.bench.latency;

import io.weir.Counters;
import io.weir.bench.join.RetainingJoin;
import io.weir.bench.lab.Probe;
import io.weir.bench.lab.WarmUp;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.EngineContender;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Run;
import io.weir.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Feeds Weir while it takes snapshots: at full speed during one, then at a rate during one after another. */
public record SnapshotProbe(RetainingJoin workload, Entrant entrant, long rate, long passMillis, boolean writeback)
        implements Probe<SnapshotProbe.Result> {
    private static final int WARM_UPS = 3;
    private static final int WARM_UP_EVENTS = 20_000;
    private static final long USUAL_MILLIS = 2_000;

    /**
     * What was measured.
     *
     * @param pass its calls include those that began the snapshots
     * @param usualRate events per second at full speed, with no snapshot
     * @param rateMeanwhile the same from the start of a snapshot to its end
     */
    public record Result(
            long stateBytes, Pass pass, int snapshots, double usualRate, double rateMeanwhile, Run.Receipt receipt) {}

    @Override
    public Result run() throws IOException, InterruptedException {
        Path file = Deployment.scratch().resolve("snapshot");
        try (Rig rig = new Rig(workload, entrant, System::nanoTime)) {
            Snapshots snapshots = new Snapshots((EngineContender) rig.run().contender(), file);
            rig.inEachCall(startNs -> snapshots.keepOneRunning());
            for (int i = 0; i < WARM_UPS; i++) {
                rig.run().feed(WARM_UP_EVENTS);
                rig.pass(rate, WARM_UP_EVENTS, null);
                snapshots.running.join();
            }
            rig.run().fill();
            Result result = writeback ? Writeback.during(() -> measure(rig, snapshots)) : measure(rig, snapshots);
            long saved = Snapshot.read(file).counts().getOrDefault("heldEvents", 0L);
            // An event that came late is held for that much less.
            if (saved < workload.maxDelay() - workload.join().maxDelay()) {
                throw new IllegalStateException("the last snapshot holds only " + saved + " events");
            }
            return result;
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private Result measure(Rig rig, Snapshots snapshots) {
        Run run = rig.run();
        // Events have only now begun to expire, and a cold usual rate would flatter the other.
        WarmUp.before(passMillis, millis -> rateFor(run, millis));
        double usual = rateFor(run, USUAL_MILLIS);
        double meanwhile = rateUntil(run, snapshots::keepOneRunning, () -> snapshots.running.isDone());
        Counters counters = run.contender().counters().orElseThrow();
        long stateBytes = counters.memoryBytes() + counters.spillBytes();
        WarmUp.before(passMillis, millis -> rig.pass(rate, rate * millis / 1_000, null));
        snapshots.running.join();
        int before = snapshots.begun;
        Pass pass = rig.pass(rate, rate * passMillis / 1_000, null);
        snapshots.running.join();
        return new Result(stateBytes, pass, snapshots.begun - before, usual, meanwhile, run.finish());
    }

    private static double rateFor(Run run, long millis) {
        long endNs = System.nanoTime() + millis * 1_000_000;
        return rateUntil(run, () -> {}, () -> System.nanoTime() - endNs >= 0);
    }

    private static double rateUntil(Run run, Runnable start, BooleanSupplier done) {
        long first = run.events();
        long startNs = System.nanoTime();
        start.run();
        do {
            run.feed(Run.BATCH);
        } while (!done.getAsBoolean());
        return 1e9 * (double) (run.events() - first) / (double) (System.nanoTime() - startNs);
    }

    private static final class Snapshots {
        private final EngineContender weir;
        private final Path file;
        CompletableFuture<?> running = CompletableFuture.completedFuture(null);
        int begun;

        Snapshots(EngineContender weir, Path file) {
            this.weir = weir;
            this.file = file;
        }

        void keepOneRunning() {
            if (running.isDone()) {
                running.join(); // Throws if it failed.
                running = weir.snapshot(file);
                begun++;
            }
        }
    }
}
