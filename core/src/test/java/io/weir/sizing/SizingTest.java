package io.weir.sizing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Counters;
import io.weir.Engine;
import io.weir.Join;
import io.weir.Message;
import io.weir.Plan;
import io.weir.Reorder;
import io.weir.Row;
import io.weir.Side;
import io.weir.local.FileSpill;
import io.weir.local.LocalEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The formulas against the engine, on other traffic than that of the benchmarks which they were fitted to. */
class SizingTest {
    private static final int KEYS = 2_000;
    private static final int DELAY = 16_000;
    private static final int EVENTS = 150_000;
    private static final Join JOIN =
            Join.builder().between(-1_000, 3_000).lateness(DELAY).build();

    @TempDir
    Path folder;

    @Test
    void aJoinsStateAndSnapshotAreNearThePrediction() throws Exception {
        assertNear(JOIN, 8);
        assertNear(JOIN, 100);
    }

    @Test
    void aReordersStateAndSnapshotAreNearThePrediction() throws Exception {
        assertNear(Reorder.builder().lateness(DELAY).build(), 40);
    }

    @Test
    void theCapForAStateNeedsNoSpill() throws Exception {
        long capBytes = Sizing.capBytesFor(sizing(JOIN, 8).stateBytes());
        try (Engine engine = LocalEngine.builder(JOIN).memory(capBytes).start(row -> {})) {
            feed(engine, JOIN, 8);
            assertEquals(0, engine.counters().refused());
        }
    }

    @Test
    void theHitRateIsWithinFivePoints() throws Exception {
        Sizing sizing = sizing(JOIN, 8);
        long capBytes = sizing.stateBytes() / 2;
        try (Engine engine = LocalEngine.builder(JOIN)
                .memory(capBytes)
                .spill(FileSpill.in(folder))
                .start(row -> {})) {
            feed(engine, JOIN, 8);
            Counters counters = engine.counters();
            double measured = (double) counters.pageHits() / (double) (counters.pageHits() + counters.pagesRead());
            assertEquals(measured, sizing.hitRate(capBytes), 0.05);
        }
        assertEquals(1, sizing.hitRate(Sizing.capBytesFor(sizing.stateBytes())));
    }

    @Test
    void aStallKeepsAllThatTheOtherSideSends() {
        Sizing sizing = sizing(JOIN, 8);
        assertEquals(sizing.liveEvents() + 500_000, sizing.afterStall(1_000_000).liveEvents());
    }

    @Test
    void aPlanWithNoSteadyStateIsRefused() {
        Plan<?> endless = Reorder.builder().build();
        assertTrue(assertThrows(IllegalArgumentException.class, () -> sizing(endless, 8))
                .getMessage()
                .contains("lateness"));
    }

    private <R extends Row> void assertNear(Plan<R> plan, int payloadBytes) throws InterruptedException, IOException {
        Sizing sizing = sizing(plan, payloadBytes);
        try (Engine engine = LocalEngine.builder(plan).memory(16 << 20).start(row -> {})) {
            long bookkeeping = engine.counters().memoryBytes();
            feed(engine, plan, payloadBytes);
            Path snapshot = folder.resolve("snapshot");
            engine.snapshot(snapshot, Map.of());
            double state = (double) (engine.counters().peakMemoryBytes() - bookkeeping);
            assertEquals(1, (double) sizing.stateBytes() / state, 0.15, "state");
            assertEquals(1, (double) sizing.snapshotBytes() / (double) Files.size(snapshot), 0.25, "snapshot");
        }
    }

    private static Sizing sizing(Plan<?> plan, int payloadBytes) {
        Traffic traffic = Traffic.builder()
                .rate(1, 1)
                .keys(KEYS)
                .payloadBytes(payloadBytes)
                .meanDelay(DELAY / 2)
                .build();
        return Sizing.of(plan, traffic);
    }

    private static void feed(Engine engine, Plan<?> plan, int payloadBytes) throws InterruptedException {
        SplittableRandom random = new SplittableRandom(7);
        Message message = new Message().payload(new byte[payloadBytes]);
        for (int event = 0; event < EVENTS; event++) {
            message.key(random.nextInt(KEYS))
                    .time(event - random.nextInt(DELAY))
                    .id(event);
            Side side = random.nextBoolean() ? Side.LEFT : Side.RIGHT;
            (plan instanceof Join ? engine.source(side, 0) : engine.source(0)).put(message);
        }
    }
}
