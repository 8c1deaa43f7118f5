package io.weir.chain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.weir.Aggregate;
import io.weir.Counters;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinType;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Orphan;
import io.weir.Reorder;
import io.weir.ReorderRow;
import io.weir.Side;
import io.weir.ValueType;
import io.weir.WatermarkMode;
import io.weir.Window;
import io.weir.local.FileSpill;
import io.weir.local.LocalEngine;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the bytes allocated while events pass through one engine and a chain into another. */
class ChainAllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int LATENESS = 2_000;
    private static final int KEYS = 50;
    private static final int ROUND_EVENTS = 20_000;

    /** The compiler makes a thread allocate a little, once, when it resolves a constant or undoes an optimization. */
    private static final int MOST_ROUNDS = 40;

    private static final Window SUMS = Window.builder()
            .tumbling(500)
            .columns(ValueType.LONG)
            .aggregate(Aggregate.sum(0))
            .watermarks(WatermarkMode.MANUAL)
            .lateness(0)
            .dedup(Dedup.LAST)
            .build();

    private final SplittableRandom random = new SplittableRandom(1);
    private final Message message = new Message();
    private final byte[] payload = new byte[100];
    private long sent;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void spillingReorderAllocatesNothing(boolean withDependencies, @TempDir Path directory) {
        Reorder.Builder builder = Reorder.builder().lateness(LATENESS);
        Reorder plan = (withDependencies ? builder.horizon(LATENESS) : builder).build();
        Listener<ReorderRow> reader = new Listener<>() {
            @Override
            public void onRow(ReorderRow row) {
                row.payload().copyTo(payload, 0);
            }

            @Override
            public void onOrphan(Orphan orphan) {
                assertEquals(orphan.id() - KEYS, orphan.missing(0));
            }
        };
        try (Engine sums = LocalEngine.builder(SUMS).start(row -> {});
                Engine engine = LocalEngine.builder(plan)
                        .memory(64 << 10)
                        .spill(FileSpill.in(directory))
                        .start(Chain.from(plan).into(SUMS, sums).link(0, (row, out) -> keep(out, row.id()), reader))) {
            assertSteadyStateAllocatesNothing(() -> {
                message.clearDependencies();
                if (withDependencies && sent % 7 < 4) {
                    message.after(sent - KEYS);
                }
                return engine.source(0).offer(nextEvent());
            });
            Counters counters = engine.counters();
            assertTrue(counters.pagesRead() > ROUND_EVENTS / 10, "reloaded");
            assertTrue(counters.peakMemoryBytes() <= counters.memoryCapBytes(), "under the cap");
            assertEquals(withDependencies, counters.orphans() > 0);
            assertTrue(sums.counters().rows() > KEYS);
        }
    }

    @Test
    void retractionsAreCarriedWithoutAllocating() {
        Join plan = Join.builder()
                .between(-KEYS, KEYS)
                .type(JoinType.FULL)
                .emit(Emit.SPECULATIVE)
                .lateness(LATENESS)
                .build();
        try (Engine sums = LocalEngine.builder(SUMS).start(row -> {});
                Engine engine = LocalEngine.builder(plan)
                        .start(Chain.from(plan).into(SUMS, sums).link(0, (row, out) -> keep(out, row.time())))) {
            assertSteadyStateAllocatesNothing(() -> engine.source(random.nextBoolean() ? Side.LEFT : Side.RIGHT, 0)
                    .offer(nextEvent()));
            assertTrue(engine.counters().retractions() > ROUND_EVENTS / 10);
            assertEquals(0, sums.counters().refused());
            assertTrue(sums.counters().rows() > KEYS);
        }
    }

    private static boolean keep(Message message, long value) {
        message.value(0, value);
        return true;
    }

    private Message nextEvent() {
        message.key(sent % KEYS).time(sent - random.nextInt(LATENESS)).id(sent++);
        return message.payload(payload, 0, random.nextInt(payload.length));
    }

    private static void assertSteadyStateAllocatesNothing(LongSupplier sendOne) {
        long allocated = 1;
        for (int round = 0; round < MOST_ROUNDS && allocated > 0; round++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < ROUND_EVENTS; i++) {
                assertTrue(sendOne.getAsLong() > 0);
            }
            allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        }
        assertEquals(0, allocated, "bytes allocated for " + ROUND_EVENTS + " events");
    }
}
