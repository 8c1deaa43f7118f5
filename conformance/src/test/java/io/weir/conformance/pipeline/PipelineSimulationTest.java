package io.weir.conformance.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Engine;
import io.weir.conformance.generate.Dice;
import io.weir.local.LocalEngine;
import io.weir.pipeline.InputTable;
import io.weir.ring.RingEngine;
import io.weir.tuple.Tuple;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PipelineSimulationTest {
    @Test
    void randomPipelinesGiveTheRowsOfTheTwinsComposed() {
        Set<String> seen = new HashSet<>();
        PipelineWorld.run(0, 120, seen).ifPresent(report -> {
            throw report;
        });
        assertTrue(
                seen.containsAll(List.of(
                        "0 stages",
                        "5 stages",
                        "spill",
                        "retractions",
                        "restores",
                        "changes of key on several shards")),
                seen.toString());
    }

    /** In this seed a row overtakes, through another shard, the retraction of the one that it replaces. */
    @Test
    void firstIsRetractedAsItWasSentWhileTwoRowsShareATimeAndAnId() {
        assertEquals(Optional.empty(), PipelineWorld.run(2030, 1, new HashSet<>()));
    }

    /** In this seed a restored window has equal rows on both sides of where a chunk would end. */
    @Test
    void equalRowsCountOnceEachAfterARestore() {
        assertEquals(Optional.empty(), PipelineWorld.run(3440, 1, new HashSet<>()));
    }

    @Test
    void bothEnginesGiveThoseRowsAcrossARestore(@TempDir Path directory) throws Exception {
        for (int seed = 0; seed < 12; seed++) {
            Dice dice = new Dice(seed);
            Job job = Job.draw(dice);
            Path snapshot = directory.resolve("snapshot");
            List<Hearing> hearings = new ArrayList<>();
            int half = job.sendings().size() / 2;
            try (Engine engine = start(job, dice.between(0, 3), null, hearings)) {
                send(job, job.sendings().subList(0, half), engine);
                engine.snapshot(snapshot, Map.of());
            }
            try (Engine engine = start(job, dice.between(0, 3), snapshot, hearings)) {
                send(job, job.sendings().subList(half, job.sendings().size()), engine);
                engine.finish();
                assertEquals(
                        hearings.stream()
                                .flatMap(hearing -> hearing.changes.stream())
                                .filter(change -> change.diff() > 0)
                                .count(),
                        engine.counters().rows());
            }
            job.check(hearings);
        }
    }

    private static Engine start(Job job, int shards, Path snapshot, List<Hearing> all) {
        List<Hearing> own = Stream.generate(() -> new Hearing(job.pipeline()))
                .limit(Math.max(1, shards))
                .toList();
        all.addAll(own);
        LocalEngine.Builder<Tuple> local = LocalEngine.builder(job.pipeline()).memory(16 << 20);
        RingEngine.Builder<Tuple> ring =
                RingEngine.builder(job.pipeline()).memory(16 << 20).shards(own.size());
        if (snapshot != null) {
            local.restore(snapshot);
            ring.restore(snapshot);
        }
        return shards == 0 ? local.start(own.get(0)) : ring.start(own::get);
    }

    private static void send(Job job, List<Job.Sending> sendings, Engine engine) throws InterruptedException {
        for (Job.Sending sending : sendings) {
            InputTable input = job.pipeline().inputs().get(sending.input());
            assertTrue(input.source(engine, sending.step().source()).put(Feed.message(sending.step(), input.newRow()))
                    > 0);
        }
    }
}
