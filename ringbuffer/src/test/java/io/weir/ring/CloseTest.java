package io.weir.ring;

import static io.weir.ring.Fixtures.PAIRS;
import static io.weir.ring.Fixtures.event;
import static io.weir.ring.Fixtures.putPair;
import static io.weir.ring.Fixtures.ringFor;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Emit;
import io.weir.Engine;
import io.weir.Join;
import io.weir.Message;
import io.weir.Op;
import io.weir.Side;
import io.weir.Source;
import io.weir.ring.Fixtures.Background;
import io.weir.ring.Fixtures.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CloseTest {
    private final AtomicInteger rows = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void closingRightAfterStartingLosesNothing(boolean singleProducer) throws InterruptedException {
        for (int run = 1; run <= 100; run++) {
            try (Engine engine = ringFor(PAIRS, singleProducer)
                    .memory(1 << 20)
                    .ringSlots(64)
                    .shards(1 + run % 3)
                    .start(shard -> row -> rows.incrementAndGet())) {
                for (int n = 0; n < 5; n++) {
                    putPair(engine, n);
                }
            }
            assertEquals(5 * run, rows.get());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMessageThatRacesWithCloseIsDeliveredExactlyIfItGotAPosition(boolean singleProducer) throws Exception {
        for (int run = 0; run < 40; run++) {
            Engine engine = ringFor(PAIRS, singleProducer)
                    .memory(1 << 20)
                    .shards(1 + run % 2)
                    .start(shard -> row -> {});
            List<Background<Long>> producers = new ArrayList<>();
            for (Side side : singleProducer ? List.of(Side.LEFT) : List.of(Side.LEFT, Side.RIGHT)) {
                producers.add(Background.run(() -> putUntilClosed(engine.source(side, 0))));
            }
            while (engine.counters().offered() == 0) {
                Thread.sleep(1);
            }
            engine.close();
            long taken = 0;
            for (Background<Long> producer : producers) {
                taken += producer.get();
            }
            assertEquals(taken, engine.counters().offered());
        }
    }

    @Test
    void closeDeliversWhatIsDueAndSealsNothingMore() throws InterruptedException {
        Join plan = Join.builder().between(0, 0).lateness(5000).emit(Emit.FINAL).build();
        try (Engine engine = ringFor(plan, true).shards(2).start(shard -> row -> rows.incrementAndGet())) {
            for (int n = 0; n < 3000; n++) {
                putPair(engine, n);
            }
            putPair(engine, 7000);
        }
        assertEquals(2000, rows.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void closeReleasesAWaitingPut(boolean singleProducer) throws Exception {
        Gate gate = new Gate();
        Engine engine = ringFor(PAIRS, singleProducer).ringSlots(8).start(shard -> gate);
        int taken = gate.fill(engine);
        Background<Long> put =
                Background.run(() -> engine.source(Side.LEFT, 0).put(event(99))).onceWaiting();
        Background<Boolean> close = Background.run(() -> {
            Thread.currentThread().interrupt();
            engine.close();
            return Thread.currentThread().isInterrupted();
        });
        assertEquals(Source.CLOSED, put.get());
        assertFalse(close.isDone());
        gate.open();
        assertTrue(close.get(), "close outlasts an interrupt and keeps it");
        assertEquals(taken, engine.counters().accepted());
    }

    @Test
    void aClosedEngineHasNoThreadsAndTakesNothing() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        Engine engine = ringFor(PAIRS, false)
                .shards(2)
                .threadFactory(task -> {
                    threads.add(new Thread(task));
                    return threads.get(threads.size() - 1);
                })
                .start(shard -> row -> {});
        putPair(engine, 1);
        engine.close();
        assertEquals(
                List.of(false, false), threads.stream().map(Thread::isAlive).toList());
        engine.close();
        assertEquals(Source.CLOSED, engine.source(Side.LEFT, 0).offer(event(2)));
        assertEquals(Source.CLOSED, engine.source(Side.LEFT, 0).put(event(2)));
        assertThrows(IllegalStateException.class, engine::flush);
        assertThrows(IllegalStateException.class, engine::finish);
        assertThrows(IllegalStateException.class, () -> engine.mark(1));
        assertEquals(1, engine.counters().rows());
    }

    private static long putUntilClosed(Source source) throws InterruptedException {
        // It is judged and counted like an event, and leaves no state.
        Message message = event(1).op(Op.ADVANCE_KEY);
        long taken = 0;
        while (source.put(message) != Source.CLOSED) {
            taken++;
        }
        return taken;
    }
}
