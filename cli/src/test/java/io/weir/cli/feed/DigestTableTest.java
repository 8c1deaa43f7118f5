package io.weir.cli.feed;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.cli.InFolder;
import io.weir.cli.engine.Scratch;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DigestTableTest extends InFolder {
    private int filesOpened;
    private final Scratch scratch = purpose -> {
        filesOpened++;
        return FileChannel.open(Files.createTempFile(folder, "", ""), READ, WRITE, DELETE_ON_CLOSE);
    };

    @Test
    void agreesWithAHashMapAsItMovesToDisk() {
        Random random = new Random(1);
        Map<Long, Long> twin = new HashMap<>();
        DigestTable table = new DigestTable();
        for (long step = 1; step < 700_000; step++) {
            long high = random.nextInt(400_000);
            long low = new Random(high / 2).nextLong();
            boolean put = random.nextInt(4) > 0;
            long expected = Objects.requireNonNullElse(put ? twin.put(high, step) : twin.remove(high), 0L);
            assertEquals(expected, put ? table.put(high, low, step, 0) : table.remove(high, low));
            table = table.isCrowded() ? table.rebuild(0, scratch) : table;
        }
        table.close();
        assertTrue(filesOpened > 0);
    }

    @Test
    void staysOnTheHeapWhileOldEntriesExpire() {
        Random random = new Random(1);
        DigestTable table = new DigestTable();
        for (long time = 1; time < 500_000; time++) {
            table.put(time, random.nextLong(), time, time);
            table = table.isCrowded() ? table.rebuild(time - 1000, scratch) : table;
        }
        assertEquals(0, filesOpened);
    }
}
