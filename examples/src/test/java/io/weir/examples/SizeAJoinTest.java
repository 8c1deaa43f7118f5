package io.weir.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class SizeAJoinTest {
    @Test
    void memoryAndDiskCoverTheEventsWithRoomToSpare() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        SizeAJoin.run(new PrintStream(out, true, UTF_8));
        List<Long> figures = out.toString(UTF_8)
                .lines()
                .map(line -> Long.parseLong(line.substring(0, line.indexOf(' '))))
                .toList();
        assertEquals(4_010_000, figures.get(0));
        assertCovers(4_010_000, figures.get(1));
        assertCovers(64_010_000, figures.get(2));
    }

    /** An event is a time, an id, a reference and its payload. */
    private static void assertCovers(long events, long mebibytes) {
        long least = (events * (24 + 64)) >> 20;
        assertTrue(mebibytes > least && mebibytes < 2 * least, mebibytes + " against " + least);
    }
}
