package io.weir.internal.engine;

import io.weir.Plan;
import io.weir.Row;
import io.weir.SnapshotException;
import io.weir.Spill;
import io.weir.internal.operator.StateSink;
import io.weir.internal.snapshot.Counts;
import io.weir.internal.snapshot.Header;
import io.weir.internal.snapshot.SnapshotReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** Deals a snapshot's keys out to shards that have not started. No listener hears of it. */
public final class Restore {
    private final Plan<?> plan;
    private final List<Shard> shards;
    private final KeyRouter router;

    public Restore(Plan<?> plan, List<Shard> shards) {
        this.plan = plan;
        this.shards = shards;
        router = new KeyRouter(shards);
    }

    /** Closes the shards if it fails. */
    public static void from(Path file, Plan<?> plan, List<Shard> shards) {
        boolean restored = false;
        try {
            Restore restore = new Restore(plan, shards);
            restore.end(SnapshotReader.read(file, restore::begin));
            restored = true;
        } catch (SnapshotException e) {
            Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
            throw new Shortfall(shards, scratch, (bytes, spill) -> measure(file, plan, bytes, spill, shards.size()))
                    .explain(e);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the snapshot " + file + ": " + e, e);
        } finally {
            if (!restored) {
                shards.forEach(Shard::close);
            }
        }
    }

    /** Takes the header, and returns what takes the keys. */
    public StateSink begin(Header header) {
        header.checkPlan(plan);
        shards.forEach(shard -> shard.watermarks().restore(header.watermarks()));
        return router;
    }

    public void end(SnapshotReader.Summary summary) {
        Counts.restore(
                summary.counts(),
                router.heldEvents(),
                shards.stream().map(Shard::tally).toList());
        shards.forEach(Shard::endRestore);
    }

    private static <R extends Row> long measure(Path file, Plan<R> plan, long memoryBytes, Spill spill, int count)
            throws IOException {
        List<Shard> trial = Shards.open(plan, memoryBytes, spill, count, shard -> row -> {});
        try {
            SnapshotReader.read(file, new Restore(plan, trial)::begin);
            return trial.stream()
                    .mapToLong(shard -> shard.state().measure())
                    .max()
                    .orElseThrow();
        } finally {
            trial.forEach(Shard::close);
        }
    }
}
