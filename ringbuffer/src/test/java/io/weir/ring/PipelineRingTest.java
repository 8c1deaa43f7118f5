package io.weir.ring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.weir.Aggregate;
import io.weir.Engine;
import io.weir.EngineFailedException;
import io.weir.Listener;
import io.weir.Match;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.Source;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Changes of key on real threads, with rows that fill the pipes between them. */
@Timeout(120)
class PipelineRingTest {
    private static final Schema EVENTS =
            Schema.empty().withLong("sym", "time", "venue").withBytes("body");
    private static final byte[] QUARTER_PIPE = new byte[16 << 10];

    private final AtomicLong rows = new AtomicLong();

    @TempDir
    Path directory;

    private static Pipeline twoExchanges(Predicate<Tuple> between) {
        Pipeline.Builder job = Pipeline.builder().lateness(3).maxPayloadBytes(1 << 20);
        job.input("in", EVENTS, "time", "sym")
                .keyBy("venue")
                .reorder("one")
                .filter(between)
                .keyBy("time")
                .reorder("two")
                .output("out");
        return job.build();
    }

    private static long put(Source source, MutableTuple row, long time, byte[] body) throws InterruptedException {
        row.setLong(0, time % 7);
        row.setLong(1, time);
        row.setLong(2, time % 5);
        row.setBytes(3, body, 0, body.length);
        return source.put(row.toMessage(time));
    }

    private static void send(Pipeline pipeline, Engine engine, int count, byte[] body) throws InterruptedException {
        InputTable input = pipeline.input("in");
        MutableTuple row = input.newRow();
        for (int time = 0; time < count; time++) {
            put(input.source(engine), row, time, body);
        }
    }

    @Test
    void closingDeliversWhatIsBetweenShards() throws InterruptedException {
        Pipeline pipeline = twoExchanges(row -> true);
        try (Engine engine = RingEngine.builder(pipeline).shards(3).start(shard -> row -> rows.incrementAndGet())) {
            send(pipeline, engine, 300, QUARTER_PIPE);
        }
        assertEquals(300 - 4, rows.get());
    }

    @Test
    void aFilterOrAListenerThatThrowsFreesTheShardsThatWaitForIt() {
        RuntimeException bug = new IllegalStateException("the user's bug");
        Predicate<Tuple> throwing = row -> {
            if (row.time() == 100) {
                throw bug;
            }
            return true;
        };
        for (boolean inFilter : new boolean[] {true, false}) {
            Pipeline pipeline = twoExchanges(inFilter ? throwing : row -> true);
            Engine engine =
                    RingEngine.builder(pipeline).shards(3).start(shard -> row -> assertTrue(throwing.test(row)));
            EngineFailedException failure = assertThrows(EngineFailedException.class, () -> {
                send(pipeline, engine, 300, QUARTER_PIPE);
                engine.snapshot(directory.resolve("snapshot"), Map.of());
            });
            assertSame(bug, failure.getCause());
            assertSame(
                    bug,
                    assertThrows(EngineFailedException.class, engine::close).getCause());
        }
    }

    @Test
    void rowsLongerThanAPipeCrossItAndASnapshot() throws Exception {
        Pipeline.Builder job = Pipeline.builder().lateness(3).maxPayloadBytes(1 << 20);
        InputTable input = job.input("in", EVENTS, "time", "sym");
        input.join("same", input, join -> join.match(Match.LATEST))
                .keyBy("venue")
                .rolling("last", rolling -> rolling.range(5).previous(true), Aggregates.none())
                .keyBy("time")
                .reorder("sorted")
                .output("out");
        Pipeline pipeline = job.build();
        byte[] body = new byte[300_000];
        new Random(1).nextBytes(body);
        Set<Long> times = ConcurrentHashMap.newKeySet();
        Listener<Tuple> listener = row -> {
            assertTrue(Arrays.equals(
                    body, row.text(row.schema().indexOf("same.body")).toByteArray()));
            times.add(row.time());
        };
        Path file = directory.resolve("snapshot");
        try (Engine engine = RingEngine.builder(pipeline).shards(2).start(shard -> listener)) {
            send(pipeline, engine, 12, body);
            engine.snapshot(file, Map.of());
        }
        try (Engine engine =
                RingEngine.builder(pipeline).shards(3).restore(file).start(shard -> listener)) {
            engine.finish();
        }
        assertEquals(12, times.size());
    }

    @Test
    void aFullShardHandsBackWhatOthersSendIt() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder();
        job.input("in", EVENTS, "time", "sym").keyBy().reorder("all").output("out");
        Pipeline pipeline = job.build();
        Set<Long> seen = ConcurrentHashMap.newKeySet();
        Listener<Tuple> listener = new Listener<>() {
            @Override
            public void onRow(Tuple row) {
                assertTrue(seen.add(row.time()));
            }

            @Override
            public void onRefusal(Refusal refusal) {
                assertEquals(Reason.FULL, refusal.reason());
                assertTrue(seen.add(refusal.message().time()));
            }
        };
        try (Engine engine =
                RingEngine.builder(pipeline).shards(3).memory(3 << 20).start(shard -> listener)) {
            send(pipeline, engine, 2_000, new byte[1_000]);
            engine.finish();
            assertTrue(engine.counters().stages().get("all").refused() > 0);
        }
        assertEquals(2_000, seen.size());
    }

    @Test
    void shardsAllocateNothingAcrossAChangeOfKey() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().lateness(3);
        InputTable input = job.input("in", EVENTS, "time", "sym");
        input.keyBy("venue", "body")
                .window("bars", window -> window.tumbling(20), Aggregates.none().add("sum", Aggregate::sum, "sym"))
                .keyBy("start")
                .reorder("sorted")
                .output("out");
        List<Thread> threads = new ArrayList<>();
        ThreadMXBean meter = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        MutableTuple row = input.newRow();
        byte[] body = new byte[20];
        try (Engine engine = RingEngine.builder(job.build())
                .shards(2)
                .threadFactory(task -> {
                    threads.add(new Thread(task));
                    return threads.get(threads.size() - 1);
                })
                .start(shard -> unused -> rows.incrementAndGet())) {
            long[] ids = threads.stream().mapToLong(Thread::getId).toArray();
            long bytes = -1;
            for (long time = 0; bytes != 0 && time < 200_000; ) {
                long before = Arrays.stream(meter.getThreadAllocatedBytes(ids)).sum();
                for (int i = 0; i < 5_000; i++) {
                    put(input.source(engine), row, time++, body);
                }
                engine.flush();
                bytes = Arrays.stream(meter.getThreadAllocatedBytes(ids)).sum() - before;
            }
            assertEquals(0, bytes);
            assertTrue(rows.get() > 0);
        }
    }
}
