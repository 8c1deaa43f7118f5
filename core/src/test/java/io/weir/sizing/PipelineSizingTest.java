package io.weir.sizing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Match;
import io.weir.local.LocalEngine;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class PipelineSizingTest {
    private static final int KEYS = 300;
    private static final int DELAY = 4_000;
    private static final Map<String, Traffic> TRAFFIC = Map.of("trades", traffic(0.2), "quotes", traffic(0.8));

    private final Pipeline pipeline = build();

    @Test
    void theStateIsNearThePrediction() throws InterruptedException {
        Sizing sizing = Sizing.of(pipeline, TRAFFIC);
        assertEquals(
                List.of("quote", "later", "bars"), List.copyOf(sizing.stages().keySet()));
        try (Engine engine = LocalEngine.builder(pipeline).memory(32 << 20).start(row -> {})) {
            long bookkeeping = engine.counters().memoryBytes();
            SplittableRandom random = new SplittableRandom(3);
            List<MutableTuple> rows =
                    pipeline.inputs().stream().map(InputTable::newRow).toList();
            for (int event = 0; event < 150_000; event++) {
                int input = random.nextDouble() < 0.2 ? 0 : 1;
                MutableTuple row = rows.get(input);
                row.setLong(0, event - random.nextInt(DELAY));
                row.setLong(1, random.nextInt(KEYS));
                row.setText(2, "twelve bytes");
                pipeline.inputs().get(input).source(engine).put(row.toMessage(event));
            }
            engine.flush();
            double state = (double) (engine.counters().peakMemoryBytes() - bookkeeping);
            assertEquals(1, (double) sizing.stateBytes() / state, 0.15);
        }
    }

    @Test
    void aStallGrowsOnlyTheStagesThatStillGetRows() {
        Map<String, Sizing> steady = Sizing.of(pipeline, TRAFFIC).stages();
        Map<String, Sizing> stalled =
                Sizing.of(pipeline, TRAFFIC).afterStall(100_000).stages();
        assertEquals(
                100_000, stalled.get("quote").liveEvents() - steady.get("quote").liveEvents());
        assertEquals(
                80_000, stalled.get("later").liveEvents() - steady.get("later").liveEvents());
        assertEquals(steady.get("bars").stateBytes(), stalled.get("bars").stateBytes());
    }

    @Test
    void aStageMayBeToldItsTraffic() {
        Traffic few = Traffic.builder().rate(1, 100).keys(7).build();
        Sizing sizing = Sizing.of(pipeline, Map.of("trades", traffic(0.2), "quotes", traffic(0.8), "bars", few));
        assertEquals(7, sizing.stages().get("bars").keys());
    }

    @Test
    void wrongNamesAreRefused() {
        assertRefused("input quotes", () -> Sizing.of(pipeline, Map.of("trades", traffic(1))));
        assertRefused("[quots]", () -> Sizing.of(pipeline, Map.of("quots", traffic(1))));
        assertRefused("each input", () -> Sizing.of(pipeline, traffic(1)));
    }

    private static Pipeline build() {
        Pipeline.Builder job = Pipeline.builder().lateness(20_000);
        Schema schema = Schema.empty().withLong("time", "sym").withText("venue");
        InputTable trades =
                job.input("trades", schema.withLong("size"), "time", "sym").dedup(Dedup.NONE);
        InputTable quotes = job.input("quotes", schema, "time", "sym").dedup(Dedup.NONE);
        trades.join(
                        "quote",
                        quotes,
                        join -> join.match(Match.LATEST).between(-5_000, 0).emit(Emit.FINAL))
                .join(
                        "later",
                        quotes,
                        join -> join.match(Match.LATEST).between(0, 15_000).emit(Emit.FINAL))
                .window(
                        "bars",
                        window -> window.tumbling(10_000).emit(Emit.FINAL),
                        Aggregates.none().add("volume", Aggregate::sum, "size"))
                .output("out");
        return job.build();
    }

    private static Traffic traffic(double rate) {
        return Traffic.builder()
                .rate(rate, 1)
                .keys(KEYS)
                .payloadBytes(12)
                .meanDelay(DELAY / 2)
                .build();
    }

    private static void assertRefused(String cause, Executable action) {
        String message = assertThrows(IllegalArgumentException.class, action).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
