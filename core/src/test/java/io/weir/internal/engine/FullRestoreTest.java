package io.weir.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Join;
import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.Reorder;
import io.weir.SnapshotException;
import io.weir.Spill;
import io.weir.Workload;
import io.weir.internal.snapshot.SnapshotReader;
import io.weir.internal.snapshot.SnapshotWriter;
import io.weir.internal.store.FileStoreFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A snapshot restores under the settings that wrote it, however full the engine was. */
class FullRestoreTest {
    /** {@code -Dweir.seeds=5000} runs the long form. */
    private static final int SEEDS = Integer.getInteger("weir.seeds", 30);

    private static final long KIB = 1024;

    @TempDir
    Path directory;

    private final Message message = new Message();

    @Test
    void fullEnginesOfEveryKindRestoreUnderTheirOwnSettings() throws IOException {
        int filled = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Workload workload = new Workload(seed);
            try {
                filled += fillAndRestore(workload, new SplittableRandom(-seed)) ? 1 : 0;
            } catch (RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + workload, e);
            }
        }
        assertTrue(filled > SEEDS * 0.9, filled + " engines filled");
    }

    @Test
    void aJoinOfRandomKeysRestoresAtEveryStageOfFilling() throws IOException {
        Join plan = Join.builder().between(0, 0).build();
        SplittableRandom random = new SplittableRandom(1);
        try (TestShards engine = new TestShards(plan, 2 << 20, null, 1)) {
            for (int id = 1; engine.full == 0; id++) {
                engine.send(id & 1, message.key(random.nextInt(1_200)).time(id).id(id));
                if (id % 3_000 == 0 || engine.full > 0) {
                    engine.save(file());
                    restored(new TestShards(plan, 2 << 20, null, 1)).close();
                }
            }
        }
    }

    @Test
    void eventsThatWaitAreNotChargedForTheirRoomTwice() throws IOException {
        Reorder plan = Reorder.builder().horizon(1_000_000).lateness(100_000).build();
        try (TestShards engine = new TestShards(plan, 8 << 20, null, 1)) {
            for (int id = 0; id < 15_000; id++) {
                engine.send(0, message.clear().key(id % 8).time(id).id(id).after(-1 - id));
            }
            engine.send(0, message.clear().op(Op.ADVANCE).time(200_000));
            assertEquals(0, engine.full);
            engine.save(file());
        }
        try (TestShards engine = restored(new TestShards(plan, 8 << 20, null, 1))) {
            engine.send(0, message.op(Op.FINISH));
            engine.shards.get(0).drain();
            assertEquals(15_000, engine.output);
        }
    }

    /** The engine has hashed nothing, since its ids rise, so its restore has no room for tables. */
    @Test
    void eventsThatWereNeverHashedAreRestoredSo() throws IOException {
        Reorder plan = Reorder.builder().lateness(Workload.LATENESS).build();
        SplittableRandom random = new SplittableRandom(1);
        for (long cap = 2 << 20; cap < 4 << 20; cap += 400_000) {
            try (TestShards engine = new TestShards(plan, cap, null, 1)) {
                for (int id = 0; id < 8_000; id++) {
                    engine.send(0, message.clear().time(16L * id).id(id));
                }
                engine.send(0, message.op(Op.ADVANCE).time(Workload.LATENESS + 200_000));
                for (int id = 8_000; engine.full == 0; id++) {
                    engine.send(
                            0,
                            message.clear()
                                    .time(200_000 + random.nextInt(1_000_000))
                                    .id(id));
                }
                engine.save(file());
            }
            restored(new TestShards(plan, cap, null, 1)).close();
        }
    }

    @ParameterizedTest
    @CsvSource({"10000, 7", "10000, 9999", "1, 7", "1, 9999"})
    void anEventThatIsSavedTwiceIsFound(int times, int copyAt) throws IOException {
        Reorder plan = Reorder.builder().build();
        try (TestShards engine = new TestShards(plan, 1 << 20, null, 1);
                OutputStream out = Files.newOutputStream(file())) {
            Shard empty = engine.shards.get(0);
            SnapshotWriter writer = new SnapshotWriter(out, plan, Map.of());
            writer.addShard(empty.tally(), empty.watermarks().save(), sink -> {
                sink.key(message.key());
                for (int at = 0; at < 10_000; at++) {
                    int id = at == copyAt ? 3 : at;
                    sink.event(0, id * 7_919L % times, id, message.payload(), 0);
                }
            });
            writer.finish();
        }
        try (TestShards engine = new TestShards(plan, 4 << 20, null, 1)) {
            SnapshotReader.read(file(), new Restore(plan, engine.shards)::begin);
            SnapshotException refusal =
                    assertThrows(SnapshotException.class, engine.shards.get(0).state()::endLoading);
            assertTrue(refusal.getMessage().contains("twice"), refusal.getMessage());
        }
    }

    @Test
    void aRefusalNamesMemoryThatIsEnoughAndNotFarTooMuch() throws IOException {
        int refused = 0;
        for (int seed = 0; seed < SEEDS / 5; seed++) {
            Workload workload = new Workload(seed);
            int shards = 1 + seed % 2;
            Spill spill = seed % 3 == 0 ? new FileStoreFactory(directory, shards * KIB * 64) : null;
            try (TestShards engine = new TestShards(workload.plan, shards * KIB * 600, null, shards)) {
                if (!engine.fill(workload, 1)) {
                    continue;
                }
                engine.save(file());
            }
            try {
                refused += checkAmount(file(), workload.plan, spill, shards) ? 1 : 0;
            } catch (SnapshotException e) {
                throw new AssertionError("seed " + seed + ": " + workload, e);
            }
        }
        assertTrue(refused > SEEDS / 10, refused + " restores refused");
    }

    /** Returns whether the least cap was refused. */
    static boolean checkAmount(Path file, Plan<?> plan, Spill spill, int shards) {
        LongFunction<TestShards> under = cap -> new TestShards(plan, cap, spill, shards).restore(file);
        try {
            under.apply(shards * KIB * 128).close();
            return false;
        } catch (SnapshotException refusal) {
            assertEquals(SnapshotException.Problem.NO_ROOM, refusal.problem());
            Matcher amount = Pattern.compile("needs memory of (\\d+) bytes").matcher(refusal.getMessage());
            assertTrue(amount.find(), refusal.getMessage());
            long needed = Long.parseLong(amount.group(1));
            under.apply(needed).close();
            long less = Math.max(shards * KIB * 128, needed * 9 / 10 - shards * KIB * 64);
            assertThrows(SnapshotException.class, () -> under.apply(less).close(), plan + " under " + less);
            return true;
        }
    }

    /** Saves at the first refusal, well past it, and after sealing and refilling; at times the restored engine goes on. */
    private boolean fillAndRestore(Workload workload, SplittableRandom random) throws IOException {
        int shards = random.nextInt(4) == 0 ? 3 : 1;
        boolean spills = random.nextInt(5) == 0;
        long size = (long) (Long.getLong("weir.leastKib", 96) * KIB * Math.pow(8, random.nextDouble()));
        long cap = shards * (spills ? Math.max(8 * KIB, size / 4) : size);
        Spill spill = spills ? new FileStoreFactory(directory, shards * size) : null;
        TestShards engine = new TestShards(workload.plan, cap, spill, shards);
        try {
            boolean filled = true;
            for (int round = 0; round < 5 && filled; round++) {
                if (round >= 2) {
                    engine.seal(workload, random.nextDouble());
                }
                filled = round == 4 || engine.fill(workload, round == 1 ? 300 : 1);
                engine.save(file());
                engine.shards.forEach(Shard::audit);
                TestShards spare = restored(new TestShards(workload.plan, cap, spill, shards));
                if (random.nextInt(3) == 0) {
                    engine.close();
                    engine = spare;
                } else {
                    spare.close();
                }
            }
            return filled;
        } finally {
            engine.close();
        }
    }

    private TestShards restored(TestShards empty) {
        empty.restore(file()).shards.forEach(Shard::audit);
        return empty;
    }

    private Path file() {
        return directory.resolve("state");
    }
}
