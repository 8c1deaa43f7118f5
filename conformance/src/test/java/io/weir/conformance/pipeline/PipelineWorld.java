package io.weir.conformance.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.Counters;
import io.weir.Message;
import io.weir.conformance.generate.Dice;
import io.weir.internal.engine.Backlog;
import io.weir.internal.engine.FrozenShards;
import io.weir.internal.engine.Keys;
import io.weir.internal.engine.Partition;
import io.weir.internal.engine.ShardCounters;
import io.weir.internal.pipeline.InputSpec;
import io.weir.internal.pipeline.Launch;
import io.weir.internal.pipeline.Mesh;
import io.weir.internal.snapshot.SnapshotWriter;
import io.weir.internal.store.CopyStores;
import io.weir.internal.store.FileStoreFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a random job through crashes, on shards that take turns as the dice say. Each life has its own number of shards,
 * cap and size of pipes, and starts from the last one's snapshot.
 */
public final class PipelineWorld {
    private final Dice dice;
    private final Job job;
    private final Path directory;
    private final Path snapshot;
    private final List<Hearing> hearings = new ArrayList<>();
    private final Set<String> seen;
    private int position;
    private boolean saved;

    private PipelineWorld(Dice dice, Path directory, Set<String> seen) {
        this.dice = dice;
        this.directory = directory;
        this.seen = seen;
        job = Job.draw(dice);
        snapshot = directory.resolve("snapshot");
        seen.add(job.pipeline().stages().size() - job.feeds().size() + " stages");
    }

    /** Returns the report of the first seed that fails, and notes what kinds of thing happened. */
    public static Optional<AssertionError> run(long first, long count, Set<String> seen) {
        try {
            Path directory = Files.createTempDirectory("weir-simulation");
            try {
                for (long seed = first; seed < first + count; seed++) {
                    PipelineWorld world = new PipelineWorld(new Dice(seed), directory, seen);
                    try {
                        world.simulate();
                    } catch (RuntimeException | AssertionError failure) {
                        return Optional.of(
                                new AssertionError("pipeline seed " + seed + " fails:\n" + world.job.text(), failure));
                    }
                }
                return Optional.empty();
            } finally {
                Files.deleteIfExists(directory.resolve("snapshot"));
                Files.delete(directory);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void simulate() throws IOException, InterruptedException {
        int end = job.sendings().size();
        for (int crashes = dice.between(0, 2); crashes > 0; crashes--) {
            int saveAt = dice.between(position, end);
            live(saveAt, dice.between(saveAt, end));
        }
        live(-1, end);
        job.check(hearings);
    }

    /** @param saveAt negative in the last life */
    private void live(int saveAt, int stopAt) throws IOException, InterruptedException {
        Baton baton = new Baton(dice);
        int count = dice.between(1, 4);
        List<Hearing> own =
                Stream.generate(() -> new Hearing(job.pipeline())).limit(count).toList();
        boolean spills = dice.oneIn(2);
        long share = spills ? (48L + 8L * job.pipeline().stages().size()) << 10 : 6 << 20;
        List<? extends Partition> shards = new Launch(
                        share * count,
                        spills ? new FileStoreFactory(directory, 32L << 20) : null,
                        saved ? snapshot : null,
                        false,
                        null)
                .open(job.pipeline(), new Mesh(count, dice.pick(256, 1024, 65536), waits -> baton.await()), own::get);
        int flushEvery = dice.pick(7, 40, 1000);
        try (FrozenShards frozen = new FrozenShards(Map.of(), buffers -> CopyStores.unopened(directory, buffers))) {
            baton.run(IntStream.range(0, count)
                    .<Runnable>mapToObj(number -> () -> {
                        Partition shard = shards.get(number);
                        for (int at = position; at <= stopAt; at++) {
                            if (at == saveAt || at % flushEvery == 0 || at == stopAt) {
                                shard.drain();
                            }
                            if (at == saveAt) {
                                frozen.add(shard);
                            }
                            if (at < stopAt) {
                                deliver(job.sendings().get(at), shard, number, count);
                            }
                            if (dice.oneIn(3) && shard.exchange() == 0) {
                                shard.work();
                            }
                            baton.step();
                        }
                        shard.audit();
                    })
                    .toList());
            if (saveAt >= 0) {
                save(frozen);
            }
        } finally {
            note(shards);
            shards.forEach(Partition::close);
        }
        if (saveAt >= 0) {
            own.forEach(Hearing::rollBack);
            position = saveAt;
        } else {
            own.forEach(hearing -> assertEquals(Long.MAX_VALUE, hearing.least));
        }
        hearings.addAll(own);
    }

    private void deliver(Job.Sending sending, Partition shard, int number, int count) {
        int source = sending.step().source();
        for (Feed before : job.feeds().subList(0, sending.input())) {
            source += before.sources() + InputSpec.SPARE_SOURCES;
        }
        Message message = Feed.message(
                sending.step(), job.pipeline().inputs().get(sending.input()).newRow());
        if (Keys.isKeyed(message.op()) && Keys.shardOf(message.key(), count) != number) {
            shard.observe(source, message.op(), message.time());
        } else {
            shard.accept(source, message);
        }
    }

    private void save(FrozenShards frozen) throws IOException {
        try (OutputStream file = Files.newOutputStream(snapshot)) {
            SnapshotWriter writer = new SnapshotWriter(file, job.pipeline(), Map.of());
            frozen.addTo(writer);
            writer.finish();
        }
        saved = true;
    }

    private void note(List<? extends Partition> shards) {
        Counters counters = new ShardCounters(shards, Backlog.NONE);
        Map.of(
                        "spill",
                        counters.pagesRead() > 0,
                        "retractions",
                        counters.retractions() > 0,
                        "restores",
                        position > 0,
                        "changes of key on several shards",
                        shards.size() > 1 && job.text().contains("keyBy"))
                .forEach((what, happened) -> {
                    if (happened) {
                        seen.add(what);
                    }
                });
    }
}
