package io.weir.snapshot;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Message;
import io.weir.Side;
import io.weir.local.FileSpill;
import io.weir.local.LocalEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With real threads and files. The simulator has the rare interleavings. */
@Timeout(120)
class BackgroundSnapshotTest {
    private static final int LATENESS = 20_000;

    @TempDir
    Path directory;

    private final SplittableRandom random = new SplittableRandom(3);
    private final Message message = new Message();
    private final byte[] payload = new byte[64];
    private long sent;

    @ParameterizedTest
    @CsvSource({"32, false", "1, false", "32, true", "1, true"})
    void holdsWhatAWaitingSnapshotDoesWhileTheStreamRunsOn(int capMiB, boolean byKey) throws Exception {
        Join.Builder plan = Join.builder().between(-500, 500).lateness(LATENESS);
        Path waited = directory.resolve("waited");
        Path background = directory.resolve("background");
        try (Engine engine = builder((byKey ? plan.keyLateness(LATENESS / 2) : plan).build(), capMiB)
                .start(row -> {})) {
            // The third finds its files open.
            for (int round = 0; round < 3; round++) {
                send(engine, LATENESS / 2);
                engine.snapshot(waited, Map.of("at", "" + sent));
                CompletableFuture<Void> written = engine.snapshotAsync(background, Map.of("at", "" + sent));
                send(engine, LATENESS);
                written.get();

                assertArrayEquals(Files.readAllBytes(waited), Files.readAllBytes(background));
            }
            assertTrue(engine.counters().peakMemoryBytes() <= (long) capMiB << 20);
            assertEquals(capMiB == 1, engine.counters().peakSpillBytes() > 0);
        }
        assertEquals(2, directory.toFile().list().length);
    }

    @Test
    void aFailureReachesTheFutureAndTheEngineRunsOn() throws Exception {
        Path file = directory.resolve("state");
        try (Engine engine = builder(
                        Join.builder().between(0, 0).lateness(LATENESS).build(), 8)
                .start(row -> {})) {
            send(engine, 1_000);
            CompletableFuture<Void> failed = engine.snapshotAsync(directory.resolve("missing/state"), Map.of());
            send(engine, 1_000);
            assertInstanceOf(
                    IOException.class,
                    assertThrows(ExecutionException.class, failed::get).getCause());

            CompletableFuture<Void> written = engine.snapshotAsync(file, Map.of("at", "2000"));
            engine.close();

            assertTrue(written.isDone(), "the close waits");
            assertEquals(2_000, engine.counters().accepted());
        }
        assertEquals(Map.of("at", "2000"), Snapshot.read(file).offsets());
    }

    private LocalEngine.Builder<JoinRow> builder(Join plan, int capMiB) {
        return LocalEngine.builder(plan).memory((long) capMiB << 20).spill(FileSpill.in(directory));
    }

    private void send(Engine engine, int events) throws InterruptedException {
        for (int i = 0; i < events; i++) {
            random.nextBytes(payload);
            message.key("key" + random.nextInt(300))
                    .time(sent - random.nextInt(LATENESS / 4))
                    .id(sent++)
                    .payload(payload, 0, payload.length);
            engine.source(random.nextBoolean() ? Side.LEFT : Side.RIGHT, 0).put(message);
        }
    }
}
