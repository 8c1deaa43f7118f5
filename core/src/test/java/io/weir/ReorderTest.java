package io.weir;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.local.LocalEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReorderTest {
    @Test
    void badSettingsAreRejectedByName() {
        assertRejected("horizon", () -> Reorder.builder().horizon(-1));
        assertRejected("timeUnit", () -> Reorder.builder().horizon(Duration.ofSeconds(1)));
        assertRejected("sources", () -> Reorder.builder().sources(0));
    }

    @Test
    void horizonTakesADuration() {
        Reorder plan = Reorder.builder()
                .timeUnit(TimeUnit.MILLISECONDS)
                .horizon(Duration.ofSeconds(5))
                .build();
        assertEquals(5_000, plan.horizon().orElseThrow());
    }

    @Test
    void dependenciesNeedAHorizon() {
        try (Engine engine = LocalEngine.builder(Reorder.builder().build()).start(row -> {})) {
            assertRejected("horizon", () -> engine.source(0).offer(new Message().after(1)));
            assertEquals(0, engine.counters().offered());
        }
    }

    @Test
    void orphanWithTheMostDependenciesAndALargePayloadComesBackWhole() throws InterruptedException {
        byte[] payload = new byte[(64 << 10) - 3];
        new SplittableRandom(1).nextBytes(payload);
        Message child = new Message().key("k").time(2).id(-1).payload(payload);
        LongStream.range(0, Message.MAX_DEPENDENCIES).forEach(child::after);
        List<Message> orphans = new ArrayList<>();
        List<Long> missing = new ArrayList<>();
        Listener<ReorderRow> listener = new Listener<>() {
            @Override
            public void onRow(ReorderRow row) {}

            @Override
            public void onOrphan(Orphan orphan) {
                orphans.add(orphan.copy());
                IntStream.range(0, orphan.missingCount()).forEach(i -> missing.add(orphan.missing(i)));
                assertThrows(IndexOutOfBoundsException.class, () -> orphan.missing(orphan.missingCount()));
                assertThrows(
                        IndexOutOfBoundsException.class, () -> orphan.payload().getByte(-1));
            }
        };
        try (Engine engine =
                LocalEngine.builder(Reorder.builder().horizon(5).build()).start(listener)) {
            engine.source(0).put(child);
            for (long id = 0; id < Message.MAX_DEPENDENCIES; id += 2) {
                engine.source(0).put(new Message().key("k").time(id % 7).id(id));
            }
            engine.finish();
        }
        assertEquals(1, orphans.size());
        assertEquals("k", orphans.get(0).key().toText());
        assertEquals(Message.MAX_DEPENDENCIES, orphans.get(0).dependencyCount());
        assertArrayEquals(payload, orphans.get(0).payload().toByteArray());
        assertEquals(
                LongStream.range(0, Message.MAX_DEPENDENCIES / 2)
                        .map(half -> 2 * half + 1)
                        .boxed()
                        .toList(),
                missing);
    }

    @Test
    void unhandledOrphansAreCountedAndLoggedOnce() throws InterruptedException {
        List<String> warnings = new ArrayList<>();
        Logger logger = Logger.getLogger("io.weir");
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord record) {
                warnings.add(record.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        logger.addHandler(handler);
        try (Engine engine =
                LocalEngine.builder(Reorder.builder().horizon(5).build()).start(row -> {})) {
            for (int id = 1; id <= 3; id++) {
                engine.source(0).put(new Message().time(id).id(id).after(77));
            }
            engine.finish();
            assertEquals(3, engine.counters().orphans());
            assertEquals(0, engine.counters().rows());
        } finally {
            logger.removeHandler(handler);
        }
        assertEquals(1, warnings.size());
        assertTrue(warnings.get(0).contains("id 77"), warnings.get(0));
    }

    @Test
    void restoredEngineKnowsWhoWaitsAndWhatWasReleased(@TempDir Path directory)
            throws IOException, InterruptedException {
        Path file = directory.resolve("snapshot");
        Reorder plan = Reorder.builder().lateness(0).horizon(10).build();
        List<Long> released = new ArrayList<>();
        try (Engine engine = LocalEngine.builder(plan).start(row -> released.add(row.id()))) {
            engine.source(0).put(new Message().time(1).id(1));
            engine.source(0).put(new Message().time(2).id(2).after(4));
            engine.source(0).put(new Message().time(3).id(3).after(2));
            engine.snapshot(file, Map.of());
        }
        assertEquals(List.of(1L), released);
        try (Engine engine = LocalEngine.builder(plan).restore(file).start(row -> released.add(row.id()))) {
            engine.source(0).put(new Message().time(4).id(4).after(1));
            engine.finish();
            assertEquals(0, engine.counters().keys());
        }
        assertEquals(List.of(1L, 4L, 2L, 3L), released);
    }

    private static void assertRejected(String name, Runnable action) {
        String message =
                assertThrows(IllegalArgumentException.class, action::run).getMessage();
        assertTrue(message.contains(name), message);
    }
}
