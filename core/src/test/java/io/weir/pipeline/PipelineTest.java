package io.weir.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Aggregate;
import io.weir.CalendarUnit;
import io.weir.Counters;
import io.weir.Dedup;
import io.weir.Engine;
import io.weir.EngineFailedException;
import io.weir.Garbage;
import io.weir.Join;
import io.weir.Listener;
import io.weir.Match;
import io.weir.Message;
import io.weir.Op;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.Source;
import io.weir.local.LocalEngine;
import io.weir.tuple.Column;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.RecordMapping;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class PipelineTest {
    private static final Schema EVENTS = Schema.empty().withText("sym").withLong("time", "size");
    private static final Aggregates VOLUME = Aggregates.none().add("volume", Aggregate::sum, "size");

    private final Heard heard = new Heard();

    @TempDir
    Path directory;

    private static final class Heard implements Listener<Tuple> {
        final List<String> lines = new ArrayList<>();

        @Override
        public void onRow(Tuple row) {
            lines.add(row.output() + row);
        }

        @Override
        public void onRefusal(Refusal refusal) {
            lines.add(refusal.stage() + " " + refusal.reason() + " "
                    + refusal.message().time());
        }
    }

    record Event(String sym, long time, Long size) {}

    record Everything(long count, Double mean, BigDecimal price, String note) {}

    private static Message event(InputTable input, String sym, long time, Long size) {
        return RecordMapping.of(Event.class, EVENTS)
                .write(new Event(sym, time, size), input.newRow())
                .toMessage(time);
    }

    private static void send(Engine engine, InputTable input, long time, long size) {
        assertTrue(input.source(engine).offer(event(input, "A", time, size)) > 0);
    }

    private List<String> flushed(Engine engine) throws InterruptedException {
        engine.flush();
        List<String> lines = List.copyOf(heard.lines);
        heard.lines.clear();
        return lines;
    }

    private static Pipeline bars(long lateness, int sources, long size, String... stages) {
        Pipeline.Builder job = Pipeline.builder().lateness(lateness);
        InputTable trades = job.input("trades", EVENTS, "time", "sym").sources(sources);
        for (String stage : stages) {
            trades.window(stage, window -> window.tumbling(size), VOLUME)
                    .select("start", "volume")
                    .output(stage);
        }
        return job.build();
    }

    private static void assertRefused(String words, Executable action) {
        String message = assertThrows(RuntimeException.class, action).getMessage();
        assertTrue(message.contains(words), message);
    }

    @Test
    void aFirstMatchUnderNoConditionDoesNotWaitForItsRange() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().lateness(0);
        InputTable orders = job.input("orders", EVENTS, "time", "sym");
        InputTable fills = job.input("fills", EVENTS, "time", "sym");
        Column.OfLong size = EVENTS.longColumn("size");
        Consumer<Join.Builder> first = join -> join.match(Match.EARLIEST).between(0, 30);
        orders.join("any", fills, first).select("any.size").output("any");
        orders.join("whole", fills, first, 1, (order, fill) -> size.get(fill) >= size.get(order))
                .select("whole.size")
                .output("whole");
        try (Engine engine = LocalEngine.builder(job.build()).start(heard)) {
            send(engine, orders, 100, 5);
            send(engine, fills, 101, 2);
            send(engine, fills, 102, 5);
            orders.source(engine).advance(200);
            assertEquals(List.of("any+(any.size=2)"), flushed(engine));
            fills.source(engine).advance(131);
            assertEquals(List.of("whole+(whole.size=5)"), flushed(engine));
        }
    }

    @Test
    void aSilentDayReachesTheNextStage() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().timeUnit(TimeUnit.HOURS).lateness(0);
        InputTable meter = job.input("meter", EVENTS, "time", "sym");
        meter.window(
                        "days",
                        window -> window.calendar(CalendarUnit.DAY, ZoneId.of("+02:00"))
                                .fillFor(48),
                        VOLUME)
                .filter(day -> !day.hasValue(3))
                .reorder("alarms")
                .select("start")
                .output("silent");
        meter.window("gaps", window -> window.tumbling(1).fill(), VOLUME)
                .filter(row -> false)
                .output("none");
        Pipeline pipeline = job.build();
        assertEquals(OptionalLong.empty(), pipeline.stages().get(3).delay());
        try (Engine engine = LocalEngine.builder(pipeline).start(heard)) {
            send(engine, meter, 5, 1);
            meter.source(engine).advance(46);
            assertEquals(List.of("silent+(start=22)"), flushed(engine));
        }
    }

    @Test
    void quantilesAndTextsReachTheNextStage() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().lateness(0);
        InputTable trades = job.input("trades", EVENTS, "time", "sym");
        Aggregates each = Aggregates.none()
                .add("p75", size -> Aggregate.quantile(size, 0.75), "size")
                .add("top", Aggregate::maxBy, "sym", "size");
        Aggregates all =
                Aggregates.none().add("middle", Aggregate::median, "p75").add("tops", Aggregate::distinct, "top");
        trades.window("tens", window -> window.tumbling(10), each)
                .window("hundreds", window -> window.tumbling(100), all)
                .select("middle", "tops")
                .output("out");
        try (Engine engine = LocalEngine.builder(job.build()).start(heard)) {
            send(engine, trades, 1, 2);
            send(engine, trades, 2, 4);
            send(engine, trades, 11, 9);
            trades.source(engine).advance(200);
            assertEquals(List.of("out+(middle=6.25, tops=1)"), flushed(engine));
        }
    }

    @Test
    void waitsDoNotAddUp() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().lateness(2);
        InputTable trades = job.input("trades", EVENTS, "time", "sym");
        InputTable quotes = job.input("quotes", EVENTS, "time", "sym");
        trades.join("a", quotes, join -> join.match(Match.LATEST).at(5))
                .join("b", quotes, join -> join.match(Match.LATEST).between(Join.UNBOUNDED_PAST, 5))
                .join("c", quotes, join -> join.match(Match.LATEST).at(10))
                .select("time", "a.size", "c.size", "c.at")
                .output("out");
        Pipeline pipeline = job.build();
        assertEquals(OptionalLong.of(10), pipeline.stages().get(4).delay());
        try (Engine engine = LocalEngine.builder(pipeline).start(heard)) {
            send(engine, trades, 100, 1);
            send(engine, quotes, 105, 7);
            send(engine, quotes, 110, 8);
            // The trades need only pass the trade itself.
            trades.source(engine).advance(103);
            quotes.source(engine).advance(112);
            assertEquals(List.of(), flushed(engine));
            quotes.source(engine).advance(113);
            assertEquals(List.of("out+(time=100, a.size=7, c.size=8, c.at=10)"), flushed(engine));
        }
    }

    @Test
    void anIdleInputFollowsTheOthers() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().lateness(0);
        InputTable trades = job.input("trades", EVENTS, "time", "sym");
        InputTable quotes = job.input("quotes", EVENTS, "time", "sym");
        trades.join("quote", quotes, join -> join.match(Match.LATEST))
                .select("time", "quote.size")
                .output("out");
        try (Engine engine = LocalEngine.builder(job.build()).start(heard)) {
            send(engine, trades, 10, 1);
            send(engine, trades, 20, 1);
            assertEquals(List.of(), flushed(engine));
            quotes.source(engine).idle();
            send(engine, trades, 30, 1);
            send(engine, quotes, 29, 1);
            assertEquals(
                    Set.of("out+(time=10, quote.size=absent)", "out+(time=20, quote.size=absent)", "quotes LATE 29"),
                    Set.copyOf(flushed(engine)));
            assertEquals(1, engine.counters().stages().get("quotes").refused());
            assertEquals(2, engine.counters().stages().get("quote").rows());
        }
    }

    @Test
    void anAddedSourceHoldsTheWatermarkBackAcrossARestore() throws Exception {
        Pipeline pipeline = bars(0, 1, 10, "bars");
        InputTable trades = pipeline.input("trades");
        Path file = directory.resolve("snapshot");
        try (Engine engine = LocalEngine.builder(pipeline).start(heard)) {
            send(engine, trades, 1, 5);
            trades.addSource(engine, 3);
            send(engine, trades, 15, 1);
            engine.snapshot(file, Map.of());
        }
        try (Engine engine = LocalEngine.builder(pipeline).restore(file).start(heard)) {
            send(engine, trades, 16, 1);
            assertEquals(List.of(), flushed(engine));
            trades.source(engine, 3).put(event(trades, "A", 2, 6L));
            trades.source(engine, 3).advance(10);
            assertEquals(List.of("bars+(start=0, volume=11)"), flushed(engine));
            engine.finish();
            assertEquals(List.of("bars+(start=10, volume=2)"), flushed(engine));
        }
    }

    @Test
    void aChangedPipelineKeepsItsStateAndItsFrontier() throws Exception {
        Pipeline before = bars(0, 1, 10, "kept", "dropped");
        Path file = directory.resolve("snapshot");
        try (Engine engine = LocalEngine.builder(before).start(heard)) {
            send(engine, before.input("trades"), 15, 5);
            engine.snapshot(file, Map.of());
        }
        Pipeline after = bars(100, 2, 10, "added", "kept");
        assertRefused(
                "different plan", () -> LocalEngine.builder(after).restore(file).start(heard));
        assertRefused(
                "kept.size is 10 there and 20 here",
                () -> LocalEngine.builder(bars(0, 1, 20, "kept"))
                        .restoreChanged(file)
                        .start(heard));
        try (Engine engine = LocalEngine.builder(after).restoreChanged(file).start(heard)) {
            send(engine, after.input("trades"), 14, 100);
            send(engine, after.input("trades"), 16, 1);
            engine.snapshot(file, Map.of());
            engine.finish();
            assertEquals(
                    List.of("trades LATE 14", "added+(start=10, volume=1)", "kept+(start=10, volume=6)"),
                    flushed(engine));
        }
        assertRefused(
                "trades.sources is 2 there and 1 here",
                () -> LocalEngine.builder(before).restoreChanged(file).start(heard));
    }

    @Test
    void aGreaterKeyLatenessTakesNoKeyBack() throws Exception {
        Path file = directory.resolve("snapshot");
        for (long keyLateness : new long[] {1, 50}) {
            Pipeline.Builder job = Pipeline.builder();
            InputTable trades = job.input("trades", EVENTS, "time", "sym");
            trades.reorder("sorted", reorder -> reorder.keyLateness(keyLateness))
                    .select("time")
                    .output("out");
            LocalEngine.Builder<Tuple> builder = LocalEngine.builder(job.build());
            try (Engine engine = (keyLateness == 1 ? builder : builder.restoreChanged(file)).start(heard)) {
                send(engine, trades, keyLateness == 1 ? 10 : 8, 1);
                send(engine, trades, keyLateness == 1 ? 20 : 19, 1);
                engine.snapshot(file, Map.of());
                assertEquals(List.of(keyLateness == 1 ? "out+(time=10)" : "sorted LATE 8"), flushed(engine));
            }
        }
    }

    @Test
    void keyLatenessIsRefusedByNameForAJoinWhoseTimesAreShifted() throws Exception {
        Path file = directory.resolve("snapshot");
        try (Engine engine = LocalEngine.builder(pairs(join -> {})).start(heard)) {
            engine.snapshot(file, Map.of());
        }
        assertRefused(
                "pairs cannot gain keyLateness",
                () -> LocalEngine.builder(pairs(join -> join.keyLateness(5)))
                        .restoreChanged(file)
                        .start(heard));
    }

    private static Pipeline pairs(Consumer<Join.Builder> settings) {
        Pipeline.Builder job = Pipeline.builder().lateness(10);
        job.input("trades", EVENTS, "time", "sym")
                .join(
                        "pairs",
                        job.input("quotes", EVENTS, "time", "sym"),
                        settings.andThen(join -> join.between(5, 50)))
                .output("out");
        return job.build();
    }

    /** Retractions pass a full input, and their searches would like to hash the stage's events. */
    @Test
    void retractionsLeaveTheRoomForRowsBetweenStages() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder();
        InputTable trades = job.input("trades", EVENTS, "time", "sym");
        trades.reorder("sorted")
                .window("bars", window -> window.tumbling(20), VOLUME)
                .output("out");
        try (Engine engine = LocalEngine.builder(job.build()).memory(1 << 20).start(heard)) {
            int sent = 0;
            while (heard.lines.isEmpty()) {
                send(engine, trades, sent++, 1);
            }
            long whenFull = engine.counters().memoryBytes();

            for (int time = 0; time < sent - 1; time += 100) {
                trades.source(engine).put(event(trades, "A", time, 1L).op(Op.RETRACT));
            }

            assertEquals(List.of("trades FULL " + (sent - 1)), flushed(engine));
            assertEquals(whenFull, engine.counters().memoryBytes());
        }
    }

    @Test
    void aFullPipelineRefusesAtItsInput() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder();
        InputTable trades = job.input("trades", EVENTS, "time", "sym");
        trades.reorder("one").output("one");
        trades.reorder("two").output("two");
        try (Engine engine = LocalEngine.builder(job.build()).memory(256 << 10).start(heard)) {
            for (int time = 0; time < 10_000; time++) {
                send(engine, trades, time, 1);
            }
            engine.finish();
            Counters counters = engine.counters();
            assertTrue(counters.refused(Reason.FULL) > 0);
            assertEquals(10_000, counters.offered());
            assertEquals(2 * counters.accepted(), counters.rows());
        }
    }

    @Test
    void mistakesAreNamed() {
        Pipeline.Builder job = Pipeline.builder();
        InputTable trades = job.input("trades", EVENTS, "time", "sym");
        assertRefused("no column px", () -> trades.select("px"));
        assertRefused("sym is text, not long", () -> job.input("other", EVENTS, "sym"));
        assertRefused("two inputs or stages are named trades", () -> trades.reorder("trades"));
        assertRefused(
                "total cannot be worked out from [sym]",
                () -> trades.window("w", w -> w.tumbling(1), Aggregates.none().add("total", Aggregate::sum, "sym")));
        assertRefused(
                "keys of the same types", () -> trades.join("j", trades.keyBy("size"), join -> join.between(0, 1)));
        trades.output("all");
        Table sorted = trades.reorder("sorted", reorder -> reorder.lateness(1));
        assertRefused("sorted leads to no output", job::build);
        sorted.output("sorted");
        assertRefused("set them on the pipeline or its inputs", job::build);
        Pipeline pipeline = bars(0, 1, 10, "bars");
        try (Engine engine = LocalEngine.builder(pipeline).start(heard)) {
            assertRefused(
                    "newRow()", () -> pipeline.input("trades").source(engine).offer(new Message().payload(1)));
        }
    }

    @Test
    void recordsAndKeysOfEveryTypeComeBackAsTheyWere() throws InterruptedException {
        Schema schema = RecordMapping.schemaOf(Everything.class);
        Pipeline.Builder job = Pipeline.builder();
        InputTable input = job.input("in", schema, "count", "count", "mean", "price", "note");
        Table windows = input.window("w", window -> window.tumbling(10), Aggregates.none())
                .output("out");
        RecordMapping<Everything> reader = RecordMapping.of(Everything.class, windows.schema());
        Set<Everything> sent = Set.of(
                new Everything(1, 0.5, new BigDecimal("-12345678901234567890.123"), "né"),
                new Everything(2, null, null, null),
                new Everything(2, null, BigDecimal.ONE, ""));
        Set<Everything> received = new HashSet<>();
        try (Engine engine = LocalEngine.builder(job.build()).start(row -> received.add(reader.read(row)))) {
            for (Everything each : sent) {
                input.source(engine)
                        .put(RecordMapping.of(Everything.class, schema)
                                .write(each, input.newRow())
                                .toMessage(0));
            }
            engine.finish();
        }
        assertEquals(sent, received);
    }

    @Test
    void theSteadyStateAllocatesNothing() {
        Pipeline.Builder job = Pipeline.builder().lateness(5);
        InputTable trades = job.input("trades", EVENTS, "time", "sym");
        InputTable quotes = job.input("quotes", EVENTS, "time", "sym");
        Column.OfText sym = EVENTS.textColumn("sym");
        Column.OfLong time = EVENTS.longColumn("time");
        Column.OfLong size = EVENTS.longColumn("size");
        trades.filter(row -> size.get(row) > 0)
                .join("quote", quotes, join -> join.match(Match.LATEST).at(0, 3))
                .keyBy("sym", "size")
                .window("bars", window -> window.tumbling(20), VOLUME)
                .select("volume")
                .reorder("sorted")
                .output("out");
        String[] names = {"IBM", "BAC", "a much longer name"};
        MutableTuple row = trades.newRow();
        long[] now = {0};
        try (Engine engine = LocalEngine.builder(job.build()).start(unused -> {})) {
            Source[] sources = {trades.source(engine), quotes.source(engine)};
            Garbage.assertNone(() -> {
                for (int i = 0; i < 5_000; i++) {
                    sym.set(row, names[i % 3]);
                    time.set(row, ++now[0]);
                    size.set(row, i % 5);
                    assertTrue(sources[i % 2].offer(row.toMessage(now[0])) > 0);
                }
            });
            assertTrue(engine.counters().rows() > 0);
            assertEquals(0, engine.counters().refused());
        }
    }

    @Test
    void anAsOfJoinIndexesNoNamesOfASideWithoutDedup() throws InterruptedException {
        assertEquals(bytesOfWaitingTrades(Dedup.NONE), bytesOfWaitingTrades(Dedup.EXACT), 8_192);
    }

    private double bytesOfWaitingTrades(Dedup ofQuotes) throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().lateness(10);
        InputTable trades = job.input("trades", EVENTS, "time", "sym").dedup(Dedup.NONE);
        InputTable quotes = job.input("quotes", EVENTS, "time", "sym").dedup(ofQuotes);
        trades.join("quote", quotes, join -> join.match(Match.LATEST)).output("out");
        try (Engine engine = LocalEngine.builder(job.build()).memory(4 << 20).start(heard)) {
            for (int time = 0; time < 500; time++) {
                send(engine, trades, time, 1);
            }
            engine.flush();
            return (double) engine.counters().memoryBytes();
        }
    }

    @Test
    void aSumThatOverflowsIsNamed() {
        Pipeline pipeline = bars(0, 1, 10, "bars");
        try (Engine engine = LocalEngine.builder(pipeline).start(heard)) {
            send(engine, pipeline.input("trades"), 1, Long.MAX_VALUE);
            send(engine, pipeline.input("trades"), 2, 1);
            Throwable failure =
                    assertThrows(EngineFailedException.class, engine::finish).getCause();
            assertTrue(
                    failure.getMessage().startsWith("volume overflows in the window of (sym=A) from 0: "),
                    failure.getMessage());
        } catch (EngineFailedException fromClose) {
            assertInstanceOf(ArithmeticException.class, fromClose.getCause());
        }
    }
}
