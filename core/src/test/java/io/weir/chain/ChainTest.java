package io.weir.chain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.EngineFailedException;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.JoinType;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Orphan;
import io.weir.Plan;
import io.weir.Refusal;
import io.weir.Reorder;
import io.weir.ReorderRow;
import io.weir.Row;
import io.weir.Side;
import io.weir.Source;
import io.weir.WatermarkMode;
import io.weir.internal.engine.ForwardingListener;
import io.weir.local.LocalEngine;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class ChainTest {
    private static final Reorder FIRST =
            Reorder.builder().lateness(0).horizon(0).build();
    private static final Reorder SECOND = fed().build();
    private static final RowMapper<Row> AS_IT_IS = (row, message) -> true;

    private final List<String> heard = new ArrayList<>();

    @Test
    void planThatWouldLoseRowsIsRejected() {
        Join.Builder join = Join.builder().between(0, 1);
        try (Engine engine = start(SECOND, row -> {})) {
            assertBad("MANUAL", () -> Chain.from(FIRST).into(FIRST, engine));
            assertBad("dedup LAST", () -> Chain.from(join.build()).into(SECOND, engine));
            assertBad("one input", () -> Chain.from(FIRST).side(Side.RIGHT).into(SECOND, engine));
            assertBad("has 1", () -> Chain.from(FIRST).sources(1, 1).into(SECOND, engine));
            assertBad("shard 1", () -> Chain.from(FIRST).into(SECOND, engine).link(1, AS_IT_IS));
            Join nameless = join.dedup(Dedup.NONE)
                    .type(JoinType.LEFT)
                    .emit(Emit.SPECULATIVE)
                    .build();
            assertBad(
                    "other than NONE",
                    () -> Chain.from(nameless).into(fed().dedup(Dedup.LAST).build(), engine));
        }
    }

    @Test
    void sourceThatNoShardFeedsIsReportedAtTheFirstProgress() throws InterruptedException {
        Reorder twoSources = fed().sources(2).build();
        try (Engine downstream = start(twoSources, row -> {})) {
            Engine upstream =
                    start(FIRST, Chain.from(FIRST).into(twoSources, downstream).link(0, AS_IT_IS));
            assertEquals(Source.FAILED, upstream.source(0).advance(5));
            assertFailure("shard 1 has no link", upstream::close);
        }
    }

    @Test
    void pairThatWasSavedAfterItsEndRestores(@TempDir Path directory) throws Exception {
        Path first = directory.resolve("first.weir");
        Path second = directory.resolve("second.weir");
        try (Engine downstream = start(SECOND, row -> {});
                Engine upstream =
                        start(FIRST, Chain.from(FIRST).into(SECOND, downstream).link(0, AS_IT_IS))) {
            upstream.source(0).put(new Message());
            upstream.finish();
            upstream.snapshot(first, Map.of());
            downstream.snapshot(second, Map.of());
        }
        try (Engine downstream = LocalEngine.builder(SECOND)
                        .memory(1 << 20)
                        .restore(second)
                        .start(row -> {});
                Engine upstream = LocalEngine.builder(FIRST)
                        .memory(1 << 20)
                        .restore(first)
                        .start(Chain.from(FIRST).into(SECOND, downstream).link(0, AS_IT_IS))) {
            upstream.finish();
            downstream.finish();
            assertEquals(1, downstream.counters().rows());
        }
    }

    @Test
    void twoChainsFeedTheSidesOfAJoin() throws InterruptedException {
        Join join = Join.builder()
                .between(0, 2)
                .type(JoinType.LEFT)
                .watermarks(WatermarkMode.MANUAL)
                .lateness(0)
                .build();
        Listener<JoinRow> pairs = row -> heard.add(
                row.left().id() + ":" + (row.hasRight() ? row.right().payload().getLong(0) : "none"));
        try (Engine downstream = start(join, pairs);
                Engine left =
                        start(FIRST, Chain.from(FIRST).into(join, downstream).link(0, AS_IT_IS));
                Engine right = start(
                        FIRST,
                        Chain.from(FIRST)
                                .side(Side.RIGHT)
                                .into(join, downstream)
                                .link(0, AS_IT_IS))) {
            left.source(0).put(new Message().time(1).id(1));
            left.source(0).put(new Message().time(10).id(2));
            left.finish();
            right.source(0).put(new Message().time(2).id(1).payload(42));
            right.source(0).advance(12);
            downstream.flush();
            assertEquals(List.of("1:42"), heard);
            right.source(0).advance(13);
            downstream.flush();
            assertEquals(List.of("1:42", "2:none"), heard);
        }
    }

    @Test
    void failureDownstreamFailsTheUpstreamEngineWithTheCause() throws InterruptedException {
        RuntimeException cause = new UnsupportedOperationException("no thanks");
        Engine downstream = start(SECOND, row -> {
            throw cause;
        });
        Engine upstream =
                start(FIRST, Chain.from(FIRST).into(SECOND, downstream).link(0, AS_IT_IS));
        upstream.source(0).put(new Message().time(1));
        assertEquals(Source.FAILED, upstream.source(0).advance(5));
        assertSame(
                cause,
                assertFailure("downstream engine has failed", upstream::close).getCause());
        assertThrows(EngineFailedException.class, downstream::close);
    }

    @Test
    void closedDownstreamFailsTheUpstreamEngine() throws InterruptedException {
        Engine downstream = start(SECOND, row -> {});
        Engine upstream =
                start(FIRST, Chain.from(FIRST).into(SECOND, downstream).link(0, AS_IT_IS));
        downstream.close();
        assertEquals(Source.FAILED, upstream.source(0).put(new Message().time(1)));
        assertFailure("downstream engine is closed", upstream::close);
    }

    @Test
    void closingTheUpstreamEngineEndsNothingDownstream() throws InterruptedException {
        try (Engine downstream = start(SECOND, row -> {})) {
            try (Engine upstream =
                    start(FIRST, Chain.from(FIRST).into(SECOND, downstream).link(0, AS_IT_IS))) {
                upstream.source(0).put(new Message().time(7));
            }
            assertEquals(7, downstream.counters().watermark());
        }
    }

    @Test
    void observerHearsWhatTheChainDoesNotCarry() throws InterruptedException {
        Listener<ReorderRow> observer = new Listener<>() {
            @Override
            public void onRow(ReorderRow row) {
                heard.add("row " + row.id());
            }

            @Override
            public void onRefusal(Refusal refusal) {
                heard.add("refused " + refusal.message().id());
            }

            @Override
            public void onOrphan(Orphan orphan) {
                heard.add("orphan " + orphan.id());
            }
        };
        try (Engine downstream = start(SECOND, row -> heard.add("passed " + row.id()));
                Engine upstream =
                        start(FIRST, Chain.from(FIRST).into(SECOND, downstream).link(0, AS_IT_IS, observer))) {
            upstream.source(0).put(new Message().time(5).id(1).after(9));
            upstream.source(0).put(new Message().time(4).id(2));
            upstream.source(0).put(new Message().time(6).id(3));
            upstream.finish();
        }
        assertEquals(List.of("refused 2", "orphan 1", "row 3", "passed 3"), heard);
    }

    @Test
    void linkOverridesEveryCallOfAListener() throws NoSuchMethodException {
        for (Method call : Listener.class.getMethods()) {
            Method found = Link.class.getMethod(call.getName(), call.getParameterTypes());
            assertTrue(found.getDeclaringClass() != Listener.class, call.getName() + " would not reach the observer");
        }
    }

    @Test
    void bothEnginesResumeFromSnapshotsTakenInOrder(@TempDir Path directory) throws IOException, InterruptedException {
        Reorder patient = fed().lateness(10).build();
        Listener<ReorderRow> rows = row -> heard.add("row " + row.id());
        try (Engine downstream = start(patient, rows);
                Engine upstream =
                        start(FIRST, Chain.from(FIRST).into(patient, downstream).link(0, AS_IT_IS))) {
            upstream.source(0).put(new Message().time(1).id(1));
            upstream.source(0).put(new Message().time(2).id(2));
            upstream.snapshot(directory.resolve("up"), Map.of());
            downstream.snapshot(directory.resolve("down"), Map.of());
        }
        try (Engine downstream = LocalEngine.builder(patient)
                        .restore(directory.resolve("down"))
                        .start(rows);
                Engine upstream = LocalEngine.builder(FIRST)
                        .restore(directory.resolve("up"))
                        .start(Chain.from(FIRST).into(patient, downstream).link(0, AS_IT_IS))) {
            upstream.finish();
            downstream.finish();
        }
        assertEquals(List.of("row 1", "row 2"), heard);
    }

    @Test
    void enginesRestoredFromDifferentPointsFailThoughTheLinkIsWrapped(@TempDir Path directory) throws Exception {
        Join join = Join.builder()
                .between(-2, 3)
                .type(JoinType.FULL)
                .emit(Emit.FINAL)
                .lateness(4)
                .build();
        int points = 4;
        try (Engine downstream = start(SECOND, row -> {});
                Engine upstream =
                        start(join, Chain.from(join).into(SECOND, downstream).link(0, AS_IT_IS))) {
            for (int point = 0; point < points; point++) {
                if (point == points - 1) {
                    upstream.finish();
                } else if (point > 0) {
                    upstream.source(Side.LEFT, 0).put(new Message().time(100L * point));
                    upstream.source(Side.RIGHT, 0).put(new Message().time(100L * point));
                }
                upstream.snapshot(directory.resolve("up" + point), Map.of());
                downstream.snapshot(directory.resolve("down" + point), Map.of());
            }
        }
        for (int up = 0; up < points; up++) {
            for (int down = 0; down < points; down++) {
                try (Engine downstream = LocalEngine.builder(SECOND)
                        .memory(1 << 20)
                        .restore(directory.resolve("down" + down))
                        .start(row -> {})) {
                    Listener<JoinRow> link =
                            Chain.from(join).into(SECOND, downstream).link(0, AS_IT_IS);
                    LocalEngine.Builder<JoinRow> upstream =
                            LocalEngine.builder(join).memory(1 << 20).restore(directory.resolve("up" + up));
                    Engine restored = upstream.start(new ForwardingListener<>(link) {});
                    if (up == down) {
                        restored.finish();
                        restored.close();
                    } else {
                        long taken = downstream.counters().accepted();
                        assertFailure(up > down ? "would be lost" : "would be sent twice", () -> {
                            try (restored) {
                                restored.finish();
                            }
                        });
                        assertEquals(taken, downstream.counters().accepted());
                    }
                }
            }
        }
    }

    @Test
    void restoredEngineMayFeedANewOne(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("up");
        try (Engine alone = start(FIRST, row -> {})) {
            alone.source(0).put(new Message().time(7));
            alone.snapshot(file, Map.of());
        }
        try (Engine downstream = start(SECOND, row -> heard.add("row at " + row.time()));
                Engine upstream = LocalEngine.builder(FIRST)
                        .memory(1 << 20)
                        .restore(file)
                        .start(Chain.from(FIRST).into(SECOND, downstream).link(0, AS_IT_IS))) {
            upstream.finish();
            downstream.flush();
        }
        assertEquals(List.of("row at 7"), heard);
    }

    private static Reorder.Builder fed() {
        return Reorder.builder().watermarks(WatermarkMode.MANUAL).lateness(0);
    }

    private static <R extends Row> Engine start(Plan<R> plan, Listener<R> listener) {
        return LocalEngine.builder(plan).memory(1 << 20).start(listener);
    }

    private static void assertBad(String hint, Executable action) {
        String message = assertThrows(IllegalArgumentException.class, action).getMessage();
        assertTrue(message.contains(hint), message);
    }

    private static Throwable assertFailure(String hint, Executable action) {
        Throwable cause = assertThrows(EngineFailedException.class, action).getCause();
        assertTrue(cause.getMessage().contains(hint), cause.getMessage());
        return cause;
    }
}
