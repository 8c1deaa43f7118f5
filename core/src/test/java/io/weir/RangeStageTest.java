package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.local.LocalEngine;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.pipeline.Table;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rolling window and the window join as stages: quotes are smoothed, and trades meet the smoothed quotes. */
class RangeStageTest {
    private static final Schema TICK = Schema.empty().withLong("sym", "time", "price");
    private static final int LATENESS = 40;
    private static final int RANGE = 25;

    private record Tick(long sym, long time, long price, long id) {}

    @ParameterizedTest
    @EnumSource(Emit.class)
    void netRowsAreThoseOfBruteForceAcrossARestart(Emit smoothing, @TempDir Path directory) throws Exception {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            int lower = random.nextInt(90) - 70;
            int upper = lower + random.nextInt(90);
            boolean prevailing = random.nextBoolean();
            Emit joining = List.of(Emit.values()).get(seed % 3);
            Pipeline plan = plan(
                    smoothing,
                    join -> join.between(lower, upper).prevailing(prevailing).emit(joining));
            Map<List<Object>, Integer> net = new HashMap<>();
            Listener<Tuple> listener = row -> net.merge(cellsOf(row), row.diff(), (a, b) -> a + b == 0 ? null : a + b);
            List<Tick> trades = new ArrayList<>();
            List<Tick> quotes = new ArrayList<>();
            Path saved = directory.resolve(seed + ".weir");
            try (Engine engine = LocalEngine.builder(plan).memory(1 << 20).start(listener)) {
                send(plan, engine, random, 0, trades, quotes);
                engine.snapshot(saved, Map.of());
            }
            try (Engine engine =
                    LocalEngine.builder(plan).memory(1 << 20).restore(saved).start(listener)) {
                send(plan, engine, random, 150, trades, quotes);
                engine.finish();
                assertEquals(0, engine.counters().refused(), "seed " + seed);
            }
            assertEquals(bruteForce(trades, quotes, lower, upper, prevailing), net, "seed " + seed);
        }
    }

    @Test
    void aTradeWaitsForItsRangeOnTheQuotesAlone() throws InterruptedException {
        Pipeline plan = plan(Emit.FINAL, join -> join.between(0, 100));
        List<Long> times = new ArrayList<>();
        try (Engine engine = LocalEngine.builder(plan).memory(1 << 20).start(row -> times.add(row.time()))) {
            InputTable trades = plan.input("trades");
            put(trades.source(engine), trades.newRow(), new Tick(1, 7, 0, 1), Op.INSERT);
            trades.source(engine).advance(8 + LATENESS);
            plan.input("quotes").source(engine).advance(107 + LATENESS);
            engine.flush();
            assertEquals(List.of(), times);
            plan.input("quotes").source(engine).advance(108 + LATENESS);
            engine.flush();
            assertEquals(List.of(7L), times);
        }
    }

    @Test
    void steadyStateAllocatesNothing() {
        Pipeline plan = plan(Emit.SPECULATIVE, join -> join.between(-30, 5));
        long[] seen = new long[2];
        try (Engine engine = LocalEngine.builder(plan).memory(4 << 20).start(row -> seen[0]++)) {
            Source[] sources = {
                plan.input("trades").source(engine), plan.input("quotes").source(engine)
            };
            MutableTuple row = plan.input("trades").newRow();
            Garbage.assertNone(() -> {
                for (int i = 0; i < 2_000; i++) {
                    long next = seen[1]++;
                    row.setLong(0, 1);
                    row.setLong(1, next ^ 2);
                    row.setLong(2, next);
                    assertTrue(sources[i % 2].offer(row.toMessage(next)) > 0);
                }
            });
            assertTrue(seen[0] > seen[1] - 200);
        }
    }

    @Test
    void thePreviousRowNeedsNoRangeButAggregatesDo() throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder();
        InputTable ticks = job.input("ticks", TICK, "time", "sym");
        String refusal = assertThrows(
                        IllegalArgumentException.class,
                        () -> ticks.rolling(
                                "r", rolling -> {}, Aggregates.none().count("n")))
                .getMessage();
        assertTrue(refusal.contains("the stage r: range must be set"), refusal);

        ticks.rolling("last", rolling -> rolling.previous(true), Aggregates.none())
                .select("price", "last.price")
                .output("steps");
        List<String> rows = new ArrayList<>();
        try (Engine engine = LocalEngine.builder(job.build()).memory(1 << 20).start(row -> rows.add(row.toString()))) {
            put(ticks.source(engine), ticks.newRow(), new Tick(1, 900, 5, 1), Op.INSERT);
            put(ticks.source(engine), ticks.newRow(), new Tick(1, 2, 3, 2), Op.INSERT);
            engine.finish();
        }
        assertEquals(List.of("+(price=3, last.price=absent)", "+(price=5, last.price=3)"), rows);
    }

    private static Pipeline plan(Emit smoothing, Consumer<WindowJoin.Builder> join) {
        Pipeline.Builder job = Pipeline.builder().lateness(LATENESS);
        Table smoothed = job.input("quotes", TICK, "time", "sym")
                .rolling(
                        "last",
                        rolling -> rolling.range(RANGE).previous(true).emit(smoothing),
                        Aggregates.none().add("top", Aggregate::max, "price"))
                .output("smoothed");
        job.input("trades", TICK, "time", "sym")
                .windowJoin(
                        "around", smoothed, join, Aggregates.none().count("n").add("least", Aggregate::min, "top"))
                .output("joined");
        return job.build();
    }

    /** One event in eight takes back the last of its input, if that is recent. */
    private static void send(
            Pipeline plan, Engine engine, Random random, int from, List<Tick> trades, List<Tick> quotes)
            throws InterruptedException {
        for (int id = from; id < from + 150; id++) {
            boolean trade = random.nextInt(3) == 0;
            InputTable input = plan.input(trade ? "trades" : "quotes");
            List<Tick> live = trade ? trades : quotes;
            if (random.nextInt(8) == 0
                    && !live.isEmpty()
                    && live.get(live.size() - 1).time() > id - LATENESS) {
                put(input.source(engine), input.newRow(), live.remove(live.size() - 1), Op.RETRACT);
            } else {
                live.add(new Tick(random.nextInt(2), id - random.nextInt(LATENESS), random.nextInt(100), id));
                put(input.source(engine), input.newRow(), live.get(live.size() - 1), Op.INSERT);
            }
        }
    }

    private static void put(Source source, MutableTuple row, Tick tick, Op op) throws InterruptedException {
        row.setLong(0, tick.sym());
        row.setLong(1, tick.time());
        row.setLong(2, tick.price());
        source.put(row.toMessage(tick.id()).op(op));
    }

    private static List<Object> cellsOf(Tuple row) {
        List<Object> cells = new ArrayList<>(List.of(row.output(), row.time(), row.id()));
        IntStream.range(0, row.valueCount()).forEach(i -> cells.add(row.hasValue(i) ? row.longValue(i) : null));
        return cells;
    }

    private static Map<List<Object>, Integer> bruteForce(
            List<Tick> trades, List<Tick> quotes, int lower, int upper, boolean prevailing) {
        Map<List<Object>, Integer> rows = new HashMap<>();
        quotes.sort(Comparator.comparingLong(Tick::time).thenComparingLong(Tick::id));
        Map<Long, Tick> lasts = new HashMap<>();
        Map<Tick, Long> tops = new HashMap<>();
        for (Tick quote : quotes) {
            Tick last = lasts.put(quote.sym(), quote);
            tops.put(
                    quote,
                    within(quotes, quote, -RANGE, 0).stream()
                            .mapToLong(Tick::price)
                            .max()
                            .orElseThrow());
            rows.put(
                    last == null
                            ? cells("smoothed", quote, null, null, null, tops.get(quote))
                            : cells("smoothed", quote, last.sym(), last.time(), last.price(), tops.get(quote)),
                    1);
        }
        for (Tick trade : trades) {
            List<Tick> range = new ArrayList<>(within(quotes, trade, lower, upper));
            List<Tick> before = within(quotes, trade, Long.MIN_VALUE, lower - 1L);
            if (prevailing && !before.isEmpty()) {
                range.add(before.get(before.size() - 1));
            }
            rows.put(
                    cells(
                            "joined",
                            trade,
                            (long) range.size(),
                            range.stream().map(tops::get).min(Long::compare).orElse(null)),
                    1);
        }
        return rows;
    }

    private static List<Tick> within(List<Tick> quotes, Tick tick, long lower, long upper) {
        return quotes.stream()
                .filter(quote -> quote.sym() == tick.sym()
                        && quote.time() - tick.time() >= lower
                        && quote.time() - tick.time() <= upper)
                .toList();
    }

    private static List<Object> cells(String output, Tick tick, Long... more) {
        List<Object> cells =
                new ArrayList<>(List.of(output, tick.time(), tick.id(), tick.sym(), tick.time(), tick.price()));
        cells.addAll(Arrays.asList(more));
        return cells;
    }
}
