package io.weir.pipeline;

import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Engine;
import io.weir.FlowControl;
import io.weir.Match;
import io.weir.RateLimit;
import io.weir.Side;
import io.weir.Source;
import io.weir.local.LocalEngine;
import io.weir.snapshot.Snapshot;
import io.weir.trace.TraceRecorder;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What stands around a pipeline's engine, and sees its spare sources. The lateness is the inputs' own. */
class PipelineSourcesTest {
    private static final Schema EVENTS = Schema.empty().withLong("time");

    private final Pipeline pipeline = pipeline();
    private final InputTable trades = pipeline.input("trades");
    private final InputTable quotes = pipeline.input("quotes");
    private final List<Long> times = new ArrayList<>();
    private long nowMs;

    @TempDir
    Path directory;

    private static Pipeline pipeline() {
        Pipeline.Builder job = Pipeline.builder().timeUnit(TimeUnit.MILLISECONDS);
        InputTable trades = job.input("trades", EVENTS, "time").lateness(10);
        InputTable quotes = job.input("quotes", EVENTS, "time").lateness(10);
        trades.join("quote", quotes, join -> join.match(Match.LATEST))
                .reorder("sorted")
                .output("out");
        return job.build();
    }

    private LocalEngine.Builder<Tuple> builder(FlowControl.Builder flow) {
        return LocalEngine.builder(pipeline)
                .memory(4 << 20)
                .flowControl(flow.build())
                .clock(() -> nowMs * 1_000_000);
    }

    private Engine start(FlowControl.Builder flow) {
        return builder(flow).start(row -> times.add(row.time()));
    }

    private static long offer(Engine engine, InputTable input, long time) {
        MutableTuple row = input.newRow();
        row.setLong(0, time);
        return input.source(engine).offer(row.toMessage(time));
    }

    private void pass(Engine engine, int spanMs) {
        for (int i = 0; i < spanMs; i++) {
            nowMs++;
            engine.tick();
        }
    }

    @Test
    void anInputEndsWithTheSourcesThatItHas() throws InterruptedException {
        try (Engine engine = start(FlowControl.builder())) {
            offer(engine, trades, 1);
            Source added = trades.addSource(engine, 3);
            added.idle();
            quotes.source(engine).finish();
            trades.source(engine).finish();
            engine.flush();
            assertEquals(List.of(), times);
            added.finish();
            engine.flush();
            assertEquals(List.of(1L), times);
            engine.finish();
        }
    }

    @Test
    void onlySourcesThatExistTimeOutOrGetHeartbeats() throws InterruptedException {
        try (Engine engine =
                start(FlowControl.builder().idleTimeout(ofMillis(20)).heartbeat(ofMillis(50)))) {
            offer(engine, trades, 100);
            trades.source(engine).finish();
            pass(engine, 40);
            assertEquals(1, engine.counters().idleTimeouts());
            assertEquals(List.of(), times);
            pass(engine, 40);
            assertEquals(List.of(100L), times);
        }
    }

    @Test
    void aLeaderIsHeldBeforeItsInputIsFull() throws InterruptedException {
        try (Engine engine = start(FlowControl.builder().holdBack(100).holdBackShare(0.95))) {
            long time = 0;
            while (offer(engine, trades, time) > 0 && engine.counters().refused() == 0) {
                time++;
            }
            assertEquals(0, engine.counters().refused());
            assertEquals(Source.HELD, offer(engine, trades, time));
            quotes.source(engine).advance(time);
            assertTrue(offer(engine, trades, time) > 0);
        }
    }

    @Test
    void rateLimitsAndTapsNumberTheSparesToo() {
        List<Integer> tapped = new ArrayList<>();
        try (Engine engine = builder(FlowControl.builder().rateLimit(Side.LEFT, 257, RateLimit.of(1, 1)))
                .tap((side, source, message) -> tapped.add(source))
                .start(row -> {})) {
            offer(engine, quotes, 1);
            assertEquals(Source.RATE_LIMITED, offer(engine, quotes, 2));
            offer(engine, trades, 1);
            offer(engine, trades, 2);
        }
        assertEquals(List.of(257, 0, 0), tapped);
    }

    @Test
    void aTraceRefusesWhatItCouldNotReplay() {
        String message = assertThrows(
                        IllegalArgumentException.class, () -> TraceRecorder.to(new ByteArrayOutputStream(), pipeline))
                .getMessage();
        assertTrue(message.contains("cannot hold a pipeline"), message);
    }

    @Test
    void aSnapshotCountsTheStateOfEveryStage() throws Exception {
        Path file = directory.resolve("snapshot");
        try (Engine engine = start(FlowControl.builder())) {
            offer(engine, trades, 1);
            offer(engine, quotes, 2);
            engine.snapshot(file, Map.of());
        }
        Map<String, Long> counts = Snapshot.read(file).counts();
        assertEquals(
                List.of(2L, 2L, 1L), List.of(counts.get("accepted"), counts.get("heldEvents"), counts.get("keys")));
    }
}
