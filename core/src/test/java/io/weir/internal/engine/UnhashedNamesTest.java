package io.weir.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Message;
import io.weir.Op;
import io.weir.Reason;
import io.weir.Reorder;
import io.weir.Spill;
import io.weir.internal.memory.Tally;
import io.weir.internal.store.FileStoreFactory;
import io.weir.internal.store.PageStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Events whose ids rose are in no hash table, and must still be found: with room to hash them, and without. */
class UnhashedNamesTest {
    private static final Reorder PLAN = Reorder.builder().build();
    private static final long CAP = 400 << 10;

    private record Sent(long key, long time, long id) {}

    private final Message message = new Message();
    private final Random random = new Random(3);

    @ParameterizedTest
    @CsvSource({
        "0, 1, 3000, false",
        "1, 500, 3000, false",
        "1, 500, 99999, false",
        "1, 500, 99999, true",
        "0, 2147483647, 99999, true",
        "-4000000000000, 9, 99999, true"
    })
    void copiesAndRetractionsFindTheirEvents(
            long step, int disorder, int most, boolean restarts, @TempDir Path directory) throws IOException {
        TestShards engine = new TestShards(PLAN, CAP, null, 1);
        List<Sent> held = new ArrayList<>();
        for (int id = 0; id < most && engine.full == 0; id++) {
            Sent event = new Sent(id % 5, step * id - random.nextInt(disorder), id);
            send(engine, Op.INSERT, event, 7);
            if (engine.full == 0) {
                held.add(event);
            }
        }
        assertTrue(held.size() >= 3_000, held.size() + " events");
        if (restarts) {
            engine.save(directory.resolve("state"));
            engine.close();
            engine = new TestShards(PLAN, CAP, null, 1).restore(directory.resolve("state"));
        }

        Collections.shuffle(held, random);
        for (Sent event : held.subList(0, 200)) {
            send(engine, Op.INSERT, event, 7);
            send(engine, Op.INSERT, event, 8);
            send(engine, Op.RETRACT, event, 0);
        }

        Shard shard = engine.shards.get(0);
        shard.audit();
        assertEquals(200, shard.tally().refused(Reason.DUPLICATE));
        assertEquals(200, shard.tally().refused(Reason.CONFLICT));
        assertEquals(held.size() - 200, shard.tally().get(Tally.Count.HELD_EVENTS));
        engine.close();
    }

    /** A restore in tight memory hashes nothing, and with such disorder its segments overlap in time. */
    @Test
    void searchesAfterATightRestoreDoNotKeepReadingTheState(@TempDir Path directory) throws IOException {
        Spill spill = new FileStoreFactory(directory, 3 << 20);
        try (TestShards engine = new TestShards(PLAN, CAP / 2, spill, 1)) {
            sendAtRandom(engine, 30_000);
            engine.save(directory.resolve("state"));
        }
        try (TestShards engine = new TestShards(PLAN, CAP / 2, spill, 1).restore(directory.resolve("state"))) {
            Shard shard = engine.shards.get(0);
            long pages = shard.committedBytes() / PageStore.PAGE_BYTES;
            long readBefore = shard.tally().get(Tally.Count.PAGES_READ);

            sendAtRandom(engine, 1_000);

            long read = shard.tally().get(Tally.Count.PAGES_READ) - readBefore;
            assertTrue(read < 80 * pages, read + " pages read, of " + pages);
            assertEquals(0, engine.full);
            shard.audit();
        }
    }

    private void sendAtRandom(TestShards engine, int count) {
        for (int i = 0; i < count; i++) {
            send(engine, Op.INSERT, new Sent(0, random.nextInt(), random.nextLong()), 7);
        }
    }

    private void send(TestShards engine, Op op, Sent event, long payload) {
        engine.send(
                0, message.op(op).key(event.key).time(event.time).id(event.id).payload(payload));
    }
}
