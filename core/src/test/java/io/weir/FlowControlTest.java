package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.local.LocalEngine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flow control on the caller's thread, on a clock that the tests move. */
@Timeout(60)
class FlowControlTest {
    private static final Join OUTER = Join.builder()
            .timeUnit(TimeUnit.MILLISECONDS)
            .between(0, 100)
            .type(JoinType.LEFT)
            .lateness(0)
            .build();
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final Message message = new Message();
    private final List<String> tapped = new ArrayList<>();
    private long nowMs = -5_000;
    private long clockReadings;
    private long rowMs;

    @Test
    void aBucketAllowsItsBurstAndThenItsRate() throws InterruptedException {
        Engine engine = start(
                FlowControl.builder().rateLimit(RateLimit.of(10, 5)).rateLimit(Side.RIGHT, 0, RateLimit.of(1, 2)));
        assertEquals(5, offerUntilTurnedAway(left(engine), Source.RATE_LIMITED));
        assertEquals(2, offerUntilTurnedAway(right(engine), Source.RATE_LIMITED));
        assertTrue(left(engine).advance(0) > 0, "a control message needs no token");
        nowMs += 300;
        assertEquals(3, offerUntilTurnedAway(left(engine), Source.RATE_LIMITED));
        nowMs += 60_000;
        assertEquals(5, offerUntilTurnedAway(left(engine), Source.RATE_LIMITED));
        assertEquals(4, engine.counters().rateLimited());
        assertEquals(15, engine.counters().offered());
    }

    @Test
    void putWaitsForATokenAndCanBeInterrupted() throws InterruptedException {
        FlowControl flow = FlowControl.builder().rateLimit(RateLimit.of(100, 1)).build();
        Engine engine = builder(flow).clock(() -> nowMs++ * 1_000_000).start(row -> {});
        long startMs = nowMs;
        assertTrue(left(engine).put(message.id(1)) > 0 && left(engine).put(message.id(2)) > 0);
        assertTrue(nowMs - startMs >= 10);
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, () -> left(engine).put(message.id(3)));
        assertEquals(2, engine.counters().offered());
    }

    @Test
    void theClockIsReadForFewEvents() throws InterruptedException {
        Engine engine = start(FlowControl.builder()
                .rateLimit(RateLimit.of(1e7, 1_000_000))
                .holdBack(1000)
                .idleTimeout(SECOND)
                .heartbeat(SECOND));
        for (int i = 0; i < 100_000; i++) {
            assertTrue((i % 2 == 0 ? left(engine) : right(engine))
                            .put(message.key(i).time(i))
                    > 0);
        }
        assertTrue(clockReadings < 2_000, clockReadings + " readings");
    }

    @Test
    void aHeldSourceMayStillSendControlMessagesAndIsFreedWhenTheSlowestStandsAside() throws InterruptedException {
        Engine engine = start(FlowControl.builder().holdBack(10));
        offerUntilTurnedAway(left(engine), Source.HELD);
        assertEquals(Source.HELD, left(engine).put(message));
        assertTrue(left(engine).advance(message.time()) > 0);
        assertThrows(IllegalArgumentException.class, () -> left(engine).offer(new Message().time(Long.MAX_VALUE)));
        assertTrue(right(engine).idle() > 0);
        assertTrue(left(engine).put(message) > 0);
        assertEquals(0, engine.counters().refused());
        assertEquals(2, engine.counters().heldBack());
    }

    @Test
    void aClosedEngineSaysSoRatherThanHoldingOn() {
        Engine engine = start(FlowControl.builder().holdBack(10).idleTimeout(SECOND));
        offerUntilTurnedAway(left(engine), Source.HELD);
        engine.close();
        assertEquals(Source.CLOSED, left(engine).offer(message));
        pass(5_000, engine);
        assertEquals(0, engine.counters().idleTimeouts());
    }

    @Test
    void aRestoredEngineKnowsWhoLeads(@TempDir Path folder) throws Exception {
        FlowControl flow =
                FlowControl.builder().holdBack(10).holdBackShare(0.001).build();
        Engine first = builder(flow).start(row -> {});
        right(first).advance(1_000);
        first.snapshot(folder.resolve("snapshot"), Map.of());
        Engine engine = builder(flow).restore(folder.resolve("snapshot")).start(row -> {});
        assertEquals(Source.HELD, right(engine).put(message.time(1_000)));
        assertTrue(left(engine).put(message.time(995)) > 0 && right(engine).put(message.time(1_000)) > 0);
    }

    @Test
    void aSourceThatNeverSpokeTimesOutAndTheHeldOneDoesNot() {
        Engine engine = start(FlowControl.builder().holdBack(10).idleTimeout(SECOND));
        offerUntilTurnedAway(left(engine), Source.HELD);
        pass(980, engine);
        assertEquals(List.of(), tapped);
        pass(100, engine);
        assertEquals(List.of("RIGHT IDLE"), tapped);
        assertTrue(engine.counters().rows() > 0, "the tick delivers what it has made due");
        assertTrue(left(engine).offer(message) > 0);
    }

    @Test
    void waitingForATokenIsNotSilence() {
        Engine engine =
                start(FlowControl.builder().rateLimit(RateLimit.of(0.1, 1)).idleTimeout(SECOND));
        offerUntilTurnedAway(left(engine), Source.RATE_LIMITED);
        pass(10_900, engine);
        assertEquals(List.of("RIGHT IDLE"), tapped);
        pass(200, engine);
        assertEquals(List.of("RIGHT IDLE", "LEFT IDLE"), tapped);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 255, 256, 511, 512, 513, 1000})
    void timeInASlowListenerIsNobodysSilence(int quickMessagesBefore) throws InterruptedException {
        Engine engine = start(FlowControl.builder().idleTimeout(SECOND));
        left(engine).put(message.time(1));
        pass(20, engine);
        for (int i = 0; i < quickMessagesBefore; i++) {
            right(engine).advance(0);
        }
        rowMs = 5_000;
        right(engine).put(message.time(2));
        assertEquals(1, engine.counters().rows());
        tapped.clear();
        pass(900, engine);
        assertEquals(List.of(), tapped);
        pass(200, engine);
        assertEquals(2, engine.counters().idleTimeouts());
    }

    @Test
    void aBusySourceDoesNotKeepASilentOneAlive() throws InterruptedException {
        Engine engine = start(FlowControl.builder().idleTimeout(SECOND));
        for (int i = 0; i < 1_100; i++) {
            left(engine).put(message.key(i).time(i));
            nowMs++;
            engine.tick();
        }
        assertEquals(List.of("RIGHT IDLE"), tapped);
    }

    @Test
    void aHeartbeatBringsTheLastUnmatchedRowWhenItsTimeHasCome() throws InterruptedException {
        Engine engine = start(FlowControl.builder().heartbeat(Duration.ofMillis(40)));
        right(engine).advance(7_000);
        left(engine).put(message.time(7_000));
        pass(100, engine);
        assertEquals(0, engine.counters().rows());
        pass(40, engine);
        assertEquals(1, engine.counters().rows());
        assertEquals(7_120, engine.counters().watermark());
    }

    @Test
    void heartbeatsGoOnWhenAllAreIdleAndLeaveThemIdle() throws InterruptedException {
        Engine engine = start(FlowControl.builder().heartbeat(SECOND).idleTimeout(Duration.ofMillis(100)));
        left(engine).put(message.time(7_000));
        pass(1_020, engine);
        assertEquals(List.of("RIGHT IDLE", "LEFT IDLE", "LEFT ADVANCE", "LEFT IDLE"), tapped);
        assertEquals(8_000, engine.counters().watermark());
        assertEquals(1, engine.counters().rows());
    }

    @Test
    void aTapThatThrowsFailsTheEngine() {
        RuntimeException cause = new IllegalStateException("disk full");
        Engine engine = builder(FlowControl.builder().build())
                .tap((side, source, sent) -> {
                    throw cause;
                })
                .start(row -> {});
        assertEquals(Source.FAILED, left(engine).offer(message));
        assertSame(
                cause, assertThrows(EngineFailedException.class, engine::close).getCause());
    }

    @Test
    void aTapSeesTheMessageThatFailedTheEngineAndNoLaterOne() {
        List<Long> ids = new ArrayList<>();
        Engine engine = builder(FlowControl.builder().build())
                .tap((side, source, sent) -> ids.add(sent.id()))
                .start(row -> {
                    throw new IllegalStateException("a bug");
                });
        left(engine).offer(message.id(1));
        right(engine).offer(message.id(2));
        right(engine).offer(message.id(3));
        assertEquals(List.of(1L, 2L), ids);
    }

    @Test
    void settingsThatCannotWorkAreRefusedByName() {
        LocalEngine.Builder<ReorderRow> bare =
                LocalEngine.builder(Reorder.builder().build());
        Map.of(
                        "lateness", FlowControl.builder().holdBack(1),
                        "timeUnit", FlowControl.builder().heartbeat(SECOND),
                        "needs a ring", FlowControl.builder().overload(OverloadPolicy.SHAPE, SECOND),
                        "no source 1", FlowControl.builder().rateLimit(Side.LEFT, 1, RateLimit.of(1, 1)))
                .forEach((words, flow) -> assertRefused(
                        words, () -> bare.flowControl(flow.build()).start(row -> {})));
        assertRefused("holdBack", () -> FlowControl.builder().holdBack(-1));
        assertRefused("holdBackShare", () -> FlowControl.builder().holdBackShare(Double.NaN));
        assertRefused("overloadMarks", () -> FlowControl.builder().overloadMarks(0.5, 0.5));
        assertRefused("idleTimeout", () -> FlowControl.builder().idleTimeout(Duration.ZERO));
        assertRefused("heartbeat", () -> FlowControl.builder().heartbeat(Duration.ofSeconds(Long.MAX_VALUE)));
        assertRefused("eventsPerSecond", () -> RateLimit.of(0, 1));
        assertRefused("burst", () -> RateLimit.of(1, 0));
    }

    private static void assertRefused(String words, Executable attempt) {
        String text = assertThrows(IllegalArgumentException.class, attempt).getMessage();
        assertTrue(text.contains(words), text);
    }

    private int offerUntilTurnedAway(Source source, long code) {
        for (int taken = 0; ; taken++) {
            long result = source.offer(message.key(message.time()).time(message.time() + 1));
            if (result < 0) {
                assertEquals(code, result);
                return taken;
            }
        }
    }

    private void pass(long spanMs, Engine engine) {
        for (long passed = 0; passed < spanMs; passed += 20) {
            nowMs += 20;
            engine.tick();
        }
    }

    private Engine start(FlowControl.Builder flow) {
        return builder(flow.build())
                .tap((side, source, sent) -> {
                    if (sent.op() != Op.INSERT) {
                        tapped.add(side + " " + sent.op());
                    }
                })
                .start(row -> nowMs += rowMs);
    }

    private LocalEngine.Builder<JoinRow> builder(FlowControl flow) {
        return LocalEngine.builder(OUTER).memory(128 << 10).flowControl(flow).clock(() -> {
            clockReadings++;
            return nowMs * 1_000_000;
        });
    }

    private static Source left(Engine engine) {
        return engine.source(Side.LEFT, 0);
    }

    private static Source right(Engine engine) {
        return engine.source(Side.RIGHT, 0);
    }
}
