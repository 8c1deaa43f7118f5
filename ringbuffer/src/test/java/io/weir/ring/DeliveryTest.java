package io.weir.ring;

import static io.weir.ring.Fixtures.PAIRS;
import static io.weir.ring.Fixtures.event;
import static io.weir.ring.Fixtures.putPair;
import static io.weir.ring.Fixtures.ringFor;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Bytes;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Refusal;
import io.weir.Side;
import io.weir.Source;
import io.weir.ring.Fixtures.Background;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeliveryTest {
    private final AtomicInteger rows = new AtomicInteger();

    @ParameterizedTest
    @CsvSource({"1, 16", "3, 16", "3, 4096"})
    void concurrentProducersLoseAndMixNothing(int shards, int slots) throws Exception {
        int perSide = 2;
        int events = 4000;
        Join plan = Join.builder()
                .between(0, 0)
                .sources(perSide, perSide)
                .maxPayloadBytes(5000)
                .build();
        Set<Long> positions = ConcurrentHashMap.newKeySet();
        Set<Long> joined = ConcurrentHashMap.newKeySet();
        Map<String, Integer> shardOfKey = new ConcurrentHashMap<>();
        try (Engine engine = RingEngine.builder(plan)
                .shards(shards)
                .ringSlots(slots)
                .start(shard -> row -> {
                    long id = row.left().id();
                    assertTrue(joined.add(id));
                    assertEquals(shard, shardOfKey.computeIfAbsent(row.key().toText(), key -> shard));
                    assertTrue(Arrays.equals(payloadOf(id), row.left().payload().toByteArray()));
                    assertTrue(
                            Arrays.equals(payloadOf(id), row.right().payload().toByteArray()));
                })) {
            List<Background<?>> producers = new ArrayList<>();
            for (int producer = 0; producer < 2 * perSide; producer++) {
                int index = producer % perSide;
                Source source = engine.source(producer < perSide ? Side.LEFT : Side.RIGHT, index);
                producers.add(Background.run(() -> {
                    for (long id = index; id < events; id += perSide) {
                        long position = source.put(event(id).key("k" + id % 97).payload(payloadOf(id)));
                        assertTrue(position > 0 && positions.add(position));
                    }
                    return null;
                }));
            }
            for (Background<?> producer : producers) {
                producer.get();
            }
            engine.finish();
            assertEquals(2L * events, engine.counters().accepted());
        }
        assertEquals(events, joined.size());
        assertEquals(shards, Set.copyOf(shardOfKey.values()).size());
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 1", "true, 100", "false, 100", "true, 16384", "false, 16384"})
    void theLargestPayloadFitsAnyRing(boolean singleProducer, int slots) throws InterruptedException {
        byte[] payload = new byte[2 << 20];
        new SplittableRandom(slots).nextBytes(payload);
        Join plan = Join.builder().between(0, 0).maxPayloadBytes(payload.length).build();
        try (Engine engine = ringFor(plan, singleProducer)
                .memory(32 << 20)
                .ringSlots(slots)
                .start(shard -> row -> {
                    assertTrue(Arrays.equals(payload, row.left().payload().toByteArray()));
                    rows.incrementAndGet();
                })) {
            for (int i = 0; i < 3; i++) {
                Message message = event(i).key("k".repeat(255));
                engine.source(Side.LEFT, 0).put(message.payload(payload));
                engine.source(Side.RIGHT, 0).put(message.payload(i));
            }
            Message tooLarge = event(9).payload(new byte[payload.length + 1]);
            assertThrows(
                    IllegalArgumentException.class,
                    () -> engine.source(Side.LEFT, 0).offer(tooLarge));
        }
        assertEquals(3, rows.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPayloadThatThrowsIsNotSentAndBlocksNothing(boolean singleProducer) throws InterruptedException {
        Bytes broken = new Bytes() {
            @Override
            public int length() {
                return 10_000;
            }

            @Override
            public byte getByte(int offset) {
                throw new ArithmeticException();
            }
        };
        try (Engine engine = ringFor(PAIRS, singleProducer).start(shard -> row -> rows.incrementAndGet())) {
            assertThrows(
                    ArithmeticException.class, () -> engine.source(Side.LEFT, 0).offer(event(1).payload(broken)));
            putPair(engine, 1);
            engine.flush();
            assertEquals(1, rows.get());
            assertEquals(2, engine.counters().offered());
        }
    }

    @Test
    void aMarkReachesEveryShardBetweenTheSameMessages() throws InterruptedException {
        AtomicInteger marks = new AtomicInteger();
        try (Engine engine = ringFor(PAIRS, false).shards(3).start(shard -> new Listener<JoinRow>() {
            private long lastMark;

            @Override
            public void onRow(JoinRow row) {
                assertEquals(lastMark, row.time() / 50);
            }

            @Override
            public void onMark(long mark) {
                assertEquals(++lastMark, mark);
                marks.incrementAndGet();
            }
        })) {
            for (int n = 0; n < 1000; n++) {
                putPair(engine, n);
                if (n % 50 == 49) {
                    engine.mark(n / 50 + 1);
                }
            }
            engine.flush();
            assertEquals(3 * 20, marks.get());
            assertEquals(1000, engine.counters().rows());
        }
    }

    @Test
    void idleShardsFinishDueWorkWithoutAFlush() throws InterruptedException {
        Join plan = Join.builder().between(0, 0).lateness(5000).emit(Emit.FINAL).build();
        try (Engine engine = ringFor(plan, true).shards(2).start(shard -> row -> rows.incrementAndGet())) {
            for (int n = 0; n < 3000; n++) {
                putPair(engine, n);
            }
            engine.flush();
            assertEquals(0, rows.get());
            engine.source(Side.LEFT, 0).advance(100_000);
            engine.source(Side.RIGHT, 0).advance(100_000);
            while (rows.get() < 3000) {
                Thread.sleep(1);
            }
        }
        assertEquals(3000, rows.get());
    }

    @Test
    void oneShardsKeysMoveAnothersFrontier() throws InterruptedException {
        Join plan = Join.builder().between(0, 0).lateness(10).build();
        Queue<String> refusals = new ConcurrentLinkedQueue<>();
        try (Engine engine = ringFor(plan, true).shards(4).start(shard -> new Listener<JoinRow>() {
            @Override
            public void onRow(JoinRow row) {}

            @Override
            public void onRefusal(Refusal refusal) {
                refusals.add(refusal.reason() + " " + refusal.side() + " " + refusal.frontier() + " "
                        + refusal.message().payload().getLong(0));
            }
        })) {
            putPair(engine, 1000);
            for (int n = 0; n < 40; n++) {
                engine.source(Side.RIGHT, 0).put(event(n).payload(7));
            }
        }
        assertEquals(40, refusals.size());
        assertEquals(Set.of("LATE RIGHT 990 7"), Set.copyOf(refusals));
    }

    @Test
    void theCallersThreadsAndIdleStrategyAreUsed() throws InterruptedException {
        AtomicInteger threads = new AtomicInteger();
        Set<String> idlers = ConcurrentHashMap.newKeySet();
        try (Engine engine = ringFor(PAIRS, true)
                .shards(2)
                .threadFactory(task -> new Thread(task, "mine-" + threads.getAndIncrement()))
                .idleStrategy(() -> {
                    idlers.add(Thread.currentThread().getName());
                    return YieldingIdleStrategy.INSTANCE;
                })
                .start(shard -> row ->
                        assertEquals("mine-" + shard, Thread.currentThread().getName()))) {
            for (int n = 0; n < 20; n++) {
                putPair(engine, n);
            }
            engine.flush();
            assertEquals(20, engine.counters().rows());
        }
        assertEquals(Set.of("mine-0", "mine-1", Thread.currentThread().getName()), idlers);
    }

    @Test
    void aBadSettingIsRejectedByName() {
        assertEquals(
                "shards must be from 1 to 1024, not 0",
                assertThrows(
                                IllegalArgumentException.class,
                                () -> ringFor(PAIRS, true).shards(0))
                        .getMessage());
        assertEquals(
                "ringSlots must be from 1 to 4194304, not 4194305",
                assertThrows(
                                IllegalArgumentException.class,
                                () -> ringFor(PAIRS, true).ringSlots((1 << 22) + 1))
                        .getMessage());
    }

    private static byte[] payloadOf(long id) {
        SplittableRandom random = new SplittableRandom(id);
        byte[] payload = new byte[random.nextInt(id % 10 == 0 ? 5001 : 100)];
        random.nextBytes(payload);
        return payload;
    }
}
