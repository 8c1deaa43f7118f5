package io.weir.ring;

import static io.weir.ring.Fixtures.PAIRS;
import static io.weir.ring.Fixtures.event;
import static io.weir.ring.Fixtures.putPair;
import static io.weir.ring.Fixtures.ringFor;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Engine;
import io.weir.Message;
import io.weir.Op;
import io.weir.Side;
import io.weir.Source;
import io.weir.ring.Fixtures.Background;
import io.weir.ring.Fixtures.Gate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BackPressureTest {
    private final Gate gate = new Gate();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFullRingTurnsAnOfferAwayWithNoEffect(boolean singleProducer) throws InterruptedException {
        try (Engine engine = ringFor(PAIRS, singleProducer).ringSlots(13).start(shard -> gate)) {
            int taken = gate.fill(engine);
            Source left = engine.source(Side.LEFT, 0);
            long result = left.offer(new Message().op(Op.FINISH));
            gate.open();
            assertEquals(Source.BACK_PRESSURED, result);
            assertEquals(16, 1 + taken, "the mark and the events fill the next power of two");
            assertEquals(17, left.put(event(100)));
            engine.flush();
            assertEquals(taken + 1, engine.counters().accepted());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void putWaitsForRoom(boolean singleProducer) throws Exception {
        try (Engine engine = ringFor(PAIRS, singleProducer).ringSlots(8).start(shard -> gate)) {
            gate.fill(engine);
            Background<Long> put = Background.run(
                            () -> engine.source(Side.RIGHT, 0).put(event(0)))
                    .onceWaiting();
            boolean doneEarly = put.isDone();
            gate.open();
            assertFalse(doneEarly);
            assertEquals(9, put.get());
            engine.flush();
            assertEquals(1, engine.counters().rows());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInterruptedWaitSendsNothingAndLeavesTheEngineWorking(boolean singleProducer) throws Exception {
        try (Engine engine = ringFor(PAIRS, singleProducer).ringSlots(8).start(shard -> gate)) {
            int taken = gate.fill(engine);
            try {
                assertInterruptible(() -> engine.source(Side.RIGHT, 0).put(event(0)));
                assertInterruptible(() -> engine.mark(1));
                assertInterruptible(engine::flush);
                assertInterruptible(engine::finish);
            } finally {
                gate.open();
            }
            putPair(engine, 100);
            engine.finish();
            assertEquals(taken + 2, engine.counters().accepted());
            assertEquals(1, engine.counters().rows());
        }
    }

    @Test
    void aFlushThatWaitsForAShardCanBeInterrupted() throws Exception {
        try (Engine engine = ringFor(PAIRS, false).start(shard -> gate)) {
            engine.mark(0);
            try {
                assertInterruptible(engine::flush);
            } finally {
                gate.open();
            }
        }
    }

    @Test
    void aListenerThatSetsItsInterruptDoesNotStopItsShard() throws InterruptedException {
        try (Engine engine = ringFor(PAIRS, true)
                .start(shard -> row -> Thread.currentThread().interrupt())) {
            for (int n = 1; n <= 3; n++) {
                putPair(engine, n);
                engine.flush();
                assertEquals(n, engine.counters().rows());
            }
        }
    }

    private static void assertInterruptible(Executable call) throws Exception {
        Background<Boolean> waiter = Background.run(() -> {
                    assertThrows(InterruptedException.class, call);
                    return !Thread.currentThread().isInterrupted();
                })
                .onceWaiting();
        // Long enough for a sender to take its turn, which it must then give back.
        Thread.sleep(20);
        waiter.thread.interrupt();
        assertTrue(waiter.get());
    }
}
