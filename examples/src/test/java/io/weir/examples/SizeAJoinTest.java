package io.weir.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.Engine;
import io.weir.Join;
import io.weir.Message;
import io.weir.Side;
import io.weir.local.LocalEngine;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SizeAJoinTest {
    private final Random random = new Random(1);

    @Test
    void memoryAndDiskAreThoseOfARealEngine() throws InterruptedException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        SizeAJoin.run(new PrintStream(out, true, UTF_8));
        List<Long> figures = out.toString(UTF_8)
                .lines()
                .map(line -> Long.parseLong(line.substring(0, line.indexOf(' '))))
                .toList();
        assertEquals(4_010_000, figures.get(0));
        Join plan = Join.builder().between(-5, 5).lateness(2_000).build();
        try (Engine engine = LocalEngine.builder(plan).memory(160 << 20).start(row -> {})) {
            long emptyBytes = engine.counters().memoryBytes();
            feed(engine, 0, 20_000, false);
            assertNear(figures.get(1), engine.counters().peakMemoryBytes() - emptyBytes);
            feed(engine, 20_000, 80_000, true);
            assertNear(figures.get(2), engine.counters().peakMemoryBytes() - emptyBytes);
        }
    }

    /** Sends a hundredth of the example's traffic, to a hundredth of its keys. */
    private void feed(Engine engine, int fromMs, int toMs, boolean stalled) throws InterruptedException {
        Message message = new Message().payload(new byte[64]);
        for (long id = fromMs * 20L; id < toMs * 20L; id++) {
            Side side = random.nextBoolean() ? Side.LEFT : Side.RIGHT;
            if (side == Side.LEFT || !stalled) {
                engine.source(side, 0)
                        .put(message.key(random.nextInt(1_000)).time(id / 20).id(id));
            }
        }
    }

    private static void assertNear(long mebibytes, long hundredthBytes) {
        assertEquals(1, (mebibytes << 20) / (100.0 * hundredthBytes), 0.15);
    }
}
