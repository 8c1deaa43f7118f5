package io.weir.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Join;
import io.weir.Message;
import io.weir.internal.memory.Tally.Count;
import io.weir.local.FileSpill;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An event that expires lets go of its key, which under a spill may cost a read. */
class SpilledExpiryTest {
    private static final int LATENESS = 20_000;

    @TempDir
    Path directory;

    @Test
    void aMessageReadsFewPagesAndExpiryKeepsUp() {
        Join plan = Join.builder().between(0, 0).lateness(LATENESS).build();
        SplittableRandom random = new SplittableRandom(1);
        Message message = new Message();
        try (TestShards engine = new TestShards(plan, 1 << 20, FileSpill.in(directory), 1)) {
            Shard shard = engine.shards.get(0);
            long mostRead = 0;
            long mostHeld = 0;
            for (int id = 0; id < 2 * LATENESS; id++) {
                long before = shard.tally().get(Count.PAGES_READ);
                engine.send(
                        id & 1, message.key(random.nextInt(LATENESS)).time(id).id(id));
                mostRead = Math.max(mostRead, shard.tally().get(Count.PAGES_READ) - before);
                mostHeld = Math.max(mostHeld, shard.tally().get(Count.HELD_EVENTS));
            }
            assertTrue(shard.tally().get(Count.SPILL_BYTES) > 1 << 20);
            assertTrue(mostRead < 20, mostRead + " pages read for one message");
            assertTrue(mostHeld < LATENESS * 1.05, mostHeld + " events held");

            // The state is sound between two events of one page, too.
            long held = shard.tally().get(Count.HELD_EVENTS);
            for (int id = 2 * LATENESS; shard.tally().get(Count.HELD_EVENTS) >= held; id++) {
                held = shard.tally().get(Count.HELD_EVENTS);
                engine.send(id & 1, message.time(id).id(id));
            }
            shard.audit();
            assertEquals(0, engine.full);
        }
    }
}
