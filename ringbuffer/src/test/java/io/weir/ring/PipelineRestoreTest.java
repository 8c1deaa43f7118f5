package io.weir.ring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Aggregate;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.JoinType;
import io.weir.Listener;
import io.weir.Match;
import io.weir.Message;
import io.weir.Op;
import io.weir.Refusal;
import io.weir.SnapshotException;
import io.weir.local.LocalEngine;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.pipeline.Table;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineRestoreTest {
    private static final Schema EVENTS = Schema.empty().withLong("sym", "time", "size");
    private static final Aggregates VOLUME = Aggregates.none().add("volume", Aggregate::sum, "size");
    private static final Emit GUESS = Emit.SPECULATIVE;
    private static final long FULL_BYTES = 256 << 10;
    private static final Listener<Tuple> DEAF = new Listener<>() {
        @Override
        public void onRow(Tuple row) {}

        @Override
        public void onRefusal(Refusal refusal) {}
    };
    private static final int DISORDER = 12;
    private static final int EVENTS_IN_ALL = 200;

    private static final List<BiFunction<Table, Table, Table>> STAGES = List.of(
            (a, b) -> a.union(b).window("w", w -> w.tumbling(7).emit(GUESS), VOLUME),
            (a, b) -> a.union(b).keyBy("size").window("w", w -> w.sliding(12, 4).emit(GUESS), VOLUME),
            (a, b) -> a.union(b).window("w", w -> w.session(4).emit(GUESS), VOLUME),
            (a, b) -> a.join("j", b, j -> j.between(-2, 2).type(JoinType.FULL).emit(GUESS)),
            (a, b) -> a.join("j", b, j -> j.match(Match.LATEST).emit(GUESS)),
            (a, b) -> a.join("j", b, j -> j.match(Match.LATEST).at(1, 9).emit(GUESS)),
            (a, b) -> a.windowJoin("j", b, j -> j.between(-5, 3).emit(GUESS), VOLUME),
            (a, b) -> a.union(b).rolling("r", r -> r.range(6).emit(GUESS), VOLUME));

    @TempDir
    Path directory;

    /** Guesses follow the watermarks, which stand the lateness ahead of what a stage hears. */
    @Test
    void aChangedLatenessLeavesGuessesWhole() throws Exception {
        for (int seed = 0; seed < STAGES.size(); seed++) {
            NetRows changed = run(seed, 4);
            assertTrue(changed.retractions > 0);
            assertEquals(run(seed, 1).rows, changed.rows, "seed " + seed);
        }
    }

    @Test
    void aFullPipelineRestoresUnderItsOwnCapAndASmallerOneNamesWhatItNeeds() throws Exception {
        Path file = directory.resolve("full");
        for (int seed = 0; seed < STAGES.size(); seed++) {
            Pipeline.Builder job = Pipeline.builder().lateness(1_000_000);
            InputTable[] inputs = {job.input("a", EVENTS, "time", "sym"), job.input("b", EVENTS, "time", "sym")};
            STAGES.get(seed)
                    .apply(inputs[0], inputs[1])
                    .window(
                            "all",
                            w -> w.tumbling(5).emit(GUESS),
                            Aggregates.none().count("rows"))
                    .output("rows");
            Pipeline pipeline = job.build();
            Random events = new Random(seed);
            try (Engine engine =
                    LocalEngine.builder(pipeline).memory(FULL_BYTES).start(DEAF)) {
                for (int now = 0; engine.counters().refused() == 0; now++) {
                    InputTable input = inputs[events.nextInt(2)];
                    MutableTuple row = input.newRow();
                    row.setLong(0, events.nextInt(100));
                    row.setLong(1, now);
                    row.setLong(2, events.nextInt(4));
                    input.source(engine).put(row.toMessage(now));
                }
                engine.snapshot(file, Map.of());
            }
            restore(pipeline, FULL_BYTES, file);
            String refusal = assertThrows(SnapshotException.class, () -> restore(pipeline, FULL_BYTES / 2, file))
                    .getMessage();
            Matcher needed = Pattern.compile("needs memory of (\\d+) bytes").matcher(refusal);
            assertTrue(needed.find(), refusal);
            assertTrue(Long.parseLong(needed.group(1)) < 2 * FULL_BYTES, refusal);
            restore(pipeline, Long.parseLong(needed.group(1)), file);
        }
    }

    private static void restore(Pipeline pipeline, long memoryBytes, Path file) {
        LocalEngine.builder(pipeline)
                .memory(memoryBytes)
                .restore(file)
                .start(DEAF)
                .close();
    }

    /** Each leg restores the one before, with another lateness and other shards. */
    private NetRows run(int seed, int legs) throws Exception {
        NetRows net = new NetRows();
        Random events = new Random(seed);
        int length = EVENTS_IN_ALL / legs;
        Path file = directory.resolve("snapshot");
        for (int leg = 0; leg < legs; leg++) {
            Pipeline.Builder job = Pipeline.builder().lateness(DISORDER + (seed + leg) % 3 * 20);
            InputTable[] inputs = {job.input("a", EVENTS, "time", "sym"), job.input("b", EVENTS, "time", "sym")};
            STAGES.get(seed % STAGES.size())
                    .apply(inputs[0], inputs[1])
                    .output("first")
                    .keyBy()
                    .window(
                            "all",
                            w -> w.tumbling(5).emit(GUESS),
                            Aggregates.none().count("rows"))
                    .output("second");
            RingEngine.Builder<Tuple> builder = RingEngine.builder(job.build())
                    .shards(1 + leg % 3)
                    .ringSlots(256)
                    .memory(3 << 20);
            try (Engine engine = (leg == 0 ? builder : builder.restoreChanged(file)).start(shard -> net)) {
                for (int now = length * leg; now < length * (leg + 1); now++) {
                    InputTable input = inputs[events.nextInt(2)];
                    MutableTuple row = input.newRow();
                    row.setLong(0, events.nextInt(3));
                    row.setLong(1, now - events.nextInt(DISORDER));
                    row.setLong(2, events.nextInt(4));
                    Message message = row.toMessage(now);
                    input.source(engine).put(message);
                    if (now % 9 == 0) {
                        input.source(engine).put(message.op(Op.RETRACT));
                    }
                    if (now % 25 == 5) {
                        engine.flush();
                    }
                }
                if (leg < legs - 1) {
                    engine.snapshotAsync(file, Map.of()).get();
                } else {
                    engine.finish();
                }
            }
        }
        return net;
    }
}
