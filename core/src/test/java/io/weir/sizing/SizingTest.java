package io.weir.sizing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Aggregate;
import io.weir.Counters;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Join;
import io.weir.Match;
import io.weir.Message;
import io.weir.Plan;
import io.weir.RangePlan;
import io.weir.Reason;
import io.weir.Reorder;
import io.weir.Rolling;
import io.weir.Row;
import io.weir.Side;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.WindowJoin;
import io.weir.internal.memory.MemorySize;
import io.weir.internal.sizing.Caps;
import io.weir.local.FileSpill;
import io.weir.local.LocalEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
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
        Reorder plan = Reorder.builder().lateness(DELAY).build();
        assertNear(plan, 40);
        // Its ids come as its times do, and so are hashed.
        assertStateIsNear(plan, 40);
    }

    @Test
    void rangesAndMarkoutsAreNearThePrediction() throws Exception {
        assertNear(sums(Rolling.builder()).range(50_000).build(), 40);

        assertNear(sums(WindowJoin.builder()).between(-8_000, 1_000).build(), 40);
        assertNear(
                Join.builder()
                        .match(Match.LATEST)
                        .at(-1_000, 0, 20_000)
                        .lateness(DELAY)
                        .build(),
                40);
    }

    private static <B extends RangePlan.Builder<B>> B sums(B builder) {
        return builder.lateness(DELAY).columns(ValueType.LONG).aggregate(Aggregate.count(), Aggregate.sum(0));
    }

    @Test
    void sessionsAndWindowsWithDedupAreNearThePrediction() throws Exception {
        for (Dedup dedup : List.of(Dedup.NONE, Dedup.EXACT, Dedup.LAST)) {
            assertStateIsNear(windows(dedup).session(500).build(), 0);
            assertStateIsNear(windows(dedup).session(40_000).build(), 0);
            assertStateIsNear(windows(dedup).sliding(10_000, 2_500).build(), 0);
        }
        assertStateIsNear(windows(Dedup.EXACT).tumbling(5_000).build(), 40);
    }

    @Test
    void sessionsThatComeAndGoAreSizedWithTheRoomThatTheyKeep() throws Exception {
        for (long gap : new long[] {1_000, 3_000, 9_000}) {
            assertStateIsWithin(0.07, windows(Dedup.NONE).session(gap).build(), 0);
        }
    }

    @Test
    void holisticAggregatesAreNearThePrediction() throws Exception {
        Aggregate[] exact = {Aggregate.median(0), Aggregate.increase(0)};
        assertStateIsNear(windows(Dedup.NONE).aggregate(exact).tumbling(50_000).build(), 0);
        assertStateIsNear(windows(Dedup.EXACT).aggregate(exact).session(1_000).build(), 0);
    }

    @Test
    void aReorderWithDependenciesNeedsMoreRoomThanItsState() throws Exception {
        Reorder plan = Reorder.builder().lateness(DELAY).horizon(20_000).build();
        assertStateIsNear(plan, 24);
        long leastBytes = sizing(plan, 24).leastMemoryBytes();
        assertTrue(leastBytes > 2 * sizing(plan, 24).stateBytes());
        assertEquals(0, runDelayed(plan, 24, leastBytes * 110 / 100).refused(Reason.FULL));
        assertTrue(runDelayed(plan, 24, leastBytes * 85 / 100).refused(Reason.FULL) > 0);
    }

    @Test
    void extremeTrafficGivesFiguresThatGrowWithAStall() {
        for (Plan<?> plan : List.<Plan<?>>of(
                windows(Dedup.EXACT).lateness(0).session(0).build(),
                windows(Dedup.NONE).lateness(1L << 40).session(1).build(),
                windows(Dedup.LAST).lateness(0).sliding(1_000_000, 3).build(),
                windows(Dedup.EXACT).lateness(0).tumbling(1).build(),
                Reorder.builder().lateness(0).horizon(0).build())) {
            for (double rate : new double[] {1e-12, 1, 1e4}) {
                Traffic.Builder traffic = Traffic.builder().rate(rate, 1).meanDelay(5);
                for (Traffic each : List.of(
                        traffic.keys(1).build(),
                        traffic.keys(1 << 30).build(),
                        traffic.eventsPerKey(3).build())) {
                    Sizing sizing = Sizing.of(plan, each);
                    String what = plan + " at " + rate;
                    assertTrue(sizing.stateBytes() >= 1024, what);
                    assertTrue(sizing.afterStall(1_000).stateBytes() >= 0.9 * (double) sizing.stateBytes(), what);
                    assertTrue(sizing.hitRate(8 << 10) >= 0 && sizing.hitRate(8 << 10) <= 1, what);
                }
            }
        }
    }

    @Test
    void theCapForAStateNeedsNoSpill() throws Exception {
        long capBytes = sizing(JOIN, 8).leastMemoryBytes();
        try (Engine engine = LocalEngine.builder(JOIN).memory(capBytes).start(row -> {})) {
            feed(engine, JOIN, 8);
            assertEquals(0, engine.counters().refused());
        }
    }

    @Test
    void anEngineFirstRefusesAtThePredictedState() throws Exception {
        long capBytes = 2 << 20;
        for (long spillBytes : new long[] {0, 4 << 20}) {
            LocalEngine.Builder<?> builder = LocalEngine.builder(JOIN).memory(capBytes);
            if (spillBytes > 0) {
                builder.spill(FileSpill.in(folder).limit(spillBytes));
            }
            try (Engine engine = builder.start(row -> {})) {
                Counters counters = engine.counters();
                Message message = new Message();
                for (int i = 0; counters.refused(Reason.FULL) == 0; i++) {
                    engine.source(Side.LEFT, 0).put(message.key(i % 10).time(i).id(i));
                }
                engine.flush();
                MemorySize size = MemorySize.of(capBytes, spillBytes);
                long buffers = spillBytes == 0 ? 0 : size.spillBuffers().pages() * 1024L;
                double state =
                        (double) (counters.memoryBytes() + counters.spillBytes() - size.bookkeepingBytes() - buffers);
                assertEquals(state, (double) Caps.stateWhenFull(capBytes, spillBytes), 0.02 * state, "" + spillBytes);
            }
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
        assertEquals(1, sizing.hitRate(sizing.leastMemoryBytes()));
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

    @Test
    void aBurstAddsItsOwnEventsUntilItOutlastsThem() {
        Reorder plan = Reorder.builder().lateness(1_000).build();
        Traffic.Builder traffic = Traffic.builder().rate(2, 1).peakRate(20, 1);
        assertEquals(20_000, Sizing.of(plan, traffic.build()).liveEvents());
        assertEquals(20_000, Sizing.of(plan, traffic.burst(5_000).build()).liveEvents());
        assertEquals(
                900 * 2 + 100 * 20, Sizing.of(plan, traffic.burst(100).build()).liveEvents());
        assertThrows(
                IllegalArgumentException.class, () -> traffic.peakRate(1, 1).build());
    }

    @Test
    void skewLeavesAsManyKeysWithStateAsTheirRanksGive() {
        int keys = 100_000;
        Reorder plan = Reorder.builder().lateness(50_000).build();
        for (double exponent : new double[] {0.01, 1, 2.5}) {
            double[] weights = IntStream.rangeClosed(1, keys)
                    .mapToDouble(rank -> Math.pow(rank, -exponent))
                    .toArray();
            double total = Arrays.stream(weights).sum();
            double live = Arrays.stream(weights)
                    .map(weight -> -Math.expm1(-50_000 * weight / total))
                    .sum();
            Sizing sizing = Sizing.of(
                    plan, Traffic.builder().rate(1, 1).keys(keys).zipf(exponent).build());
            assertEquals(live, (double) sizing.keys(), 0.02 * live);
            assertEquals(50_000, sizing.liveEvents());
        }
    }

    @Test
    void theSpillsFilesAreNearThePrediction() throws Exception {
        Sizing sizing = sizing(JOIN, 200);
        long capBytes = sizing.stateBytes() / 10;
        try (Engine engine = LocalEngine.builder(JOIN)
                .memory(capBytes)
                .spill(FileSpill.in(folder))
                .start(row -> {})) {
            feed(engine, JOIN, 200);
            engine.flush();
            double predicted = (double) Caps.diskFor(sizing.stateBytes(), capBytes, Long.MAX_VALUE);
            assertEquals(1, predicted / (double) engine.counters().peakDiskBytes(), 0.2);
        }
    }

    private <R extends Row> void assertNear(Plan<R> plan, int payloadBytes) throws InterruptedException, IOException {
        Sizing sizing = Sizing.of(plan, traffic(payloadBytes).risingIds().build());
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

    private static void assertStateIsNear(Plan<?> plan, int payloadBytes) throws InterruptedException {
        assertStateIsWithin(0.2, plan, payloadBytes);
    }

    private static void assertStateIsWithin(double share, Plan<?> plan, int payloadBytes) throws InterruptedException {
        long capBytes = 16 << 20;
        long bookkeeping = MemorySize.of(capBytes, 0).bookkeepingBytes();
        double state = (double) (runDelayed(plan, payloadBytes, capBytes).peakMemoryBytes() - bookkeeping);
        assertEquals(1, (double) sizing(plan, payloadBytes).stateBytes() / state, share, plan.toString());
    }

    private static Window.Builder windows(Dedup dedup) {
        return Window.builder()
                .columns(ValueType.LONG)
                .aggregate(Aggregate.sum(0))
                .emit(Emit.FINAL)
                .dedup(dedup)
                .lateness(DELAY);
    }

    /** Makes events one after another, each depending on its key's last, and sends them as their delays have it. */
    private static <R extends Row> Counters runDelayed(Plan<R> plan, int payloadBytes, long capBytes)
            throws InterruptedException {
        SplittableRandom random = new SplittableRandom(7);
        int[] keys = random.ints(EVENTS, 0, KEYS).toArray();
        int[] previous = new int[EVENTS];
        int[] last = new int[KEYS];
        long[] arrivals = new long[EVENTS];
        for (int event = 0; event < EVENTS; event++) {
            previous[event] = last[keys[event]];
            last[keys[event]] = event;
            arrivals[event] = (long) (event + random.nextInt(DELAY)) << 32 | event;
        }
        Arrays.sort(arrivals);
        Message message = new Message().payload(new byte[payloadBytes]);
        try (Engine engine = LocalEngine.builder(plan).memory(capBytes).start(row -> {})) {
            for (int i = 0; i < EVENTS - DELAY && engine.counters().refused() == 0; i++) {
                int event = (int) arrivals[i];
                message.key(keys[event]).time(event).id(event).clearDependencies();
                if (plan instanceof Window) {
                    message.value(0, event);
                } else if (previous[event] > 0
                        && event - previous[event] <= ((Reorder) plan).horizon().orElse(0)) {
                    message.after(previous[event]);
                }
                engine.source(0).put(message);
            }
            return engine.counters();
        }
    }

    private static Sizing sizing(Plan<?> plan, int payloadBytes) {
        return Sizing.of(plan, traffic(payloadBytes).build());
    }

    private static Traffic.Builder traffic(int payloadBytes) {
        return Traffic.builder()
                .rate(1, 1)
                .keys(KEYS)
                .payloadBytes(payloadBytes)
                .meanDelay(DELAY / 2);
    }

    private static void feed(Engine engine, Plan<?> plan, int payloadBytes) throws InterruptedException {
        SplittableRandom random = new SplittableRandom(7);
        Message message = new Message().payload(new byte[payloadBytes]);
        Message quote = new Message();
        for (int event = 0; event < EVENTS; event++) {
            message.key(random.nextInt(KEYS))
                    .time(event - random.nextInt(DELAY))
                    .id(event);
            Side side = random.nextBoolean() ? Side.LEFT : Side.RIGHT;
            if (plan instanceof WindowJoin && side == Side.RIGHT) {
                engine.source(side, 0)
                        .put(quote.key(message.key())
                                .time(message.time())
                                .id(event)
                                .value(0, event));
            } else {
                (plan.sources(Side.RIGHT) > 0 ? engine.source(side, 0) : engine.source(0))
                        .put(plan instanceof Rolling ? message.value(0, event) : message);
            }
        }
    }
}
