package io.weir.bench.experiment;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.Message;
import io.weir.Plan;
import io.weir.Reorder;
import io.weir.Rolling;
import io.weir.Side;
import io.weir.Source;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.report.Figures;
import io.weir.bench.report.MarkdownTable;
import io.weir.bench.report.Section;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.RandomStream;
import io.weir.local.LocalEngine;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.sizing.Sizing;
import io.weir.trace.TraceRecorder;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** The planner against the engine, on workloads that no constant was fitted to. Do not tune the formulas to these. */
final class HeldOutSizing implements Experiment {
    private static final double FORMULA_GOAL = 0.10;
    private static final double RECORDING_GOAL = 0.05;
    private static final long CAP_BYTES = 256 << 20;
    private static final long RUN_TICKS = 6_000_000;
    private static final long RECORDED_TICKS = 1_500_000;
    private static final int LATENESS = 300_000;
    private static final double TRADE_SHARE = 0.15;

    private record Case(String name, Plan<?> plan, RandomStream stream) {}

    @Override
    public String title() {
        return "The planner on workloads that it was not fitted to";
    }

    @Override
    public void run(Lab lab, Section section) throws IOException, InterruptedException {
        MarkdownTable table = new MarkdownTable("workload", "peak state", "error from rates", "error from a recording");
        double worstFormula = 0;
        double worstRecording = 0;
        List<Case> cases = cases();
        for (Case each : cases) {
            lab.progress(each.name);
            long measured = peakState(each);
            double formula = error(Sizing.of(each.plan, each.stream.traffic(1)).stateBytes(), measured);
            // A study replays its recording some fifty times.
            boolean records = !lab.settings().quick() || each.equals(cases.get(0));
            double recording = records ? error(plannedState(each), measured) : 0;
            table.row(each.name, Figures.size((double) measured), percent(formula), records ? percent(recording) : "");
            worstFormula = Math.max(worstFormula, Math.abs(formula));
            worstRecording = Math.max(worstRecording, Math.abs(recording));
        }
        lab.progress("pipeline");
        worstFormula = Math.max(worstFormula, Math.abs(comparePipeline(table)));
        section.text("""
                Times are random and delays uniform. The peak state is that of a run of %d times the lateness. The
                recording is a quarter as long, and from another seed. A burst is tenfold.
                """, RUN_TICKS / LATENESS);
        section.table(table);
        section.target("worst error from rates", "at most 10%", percent(worstFormula), worstFormula <= FORMULA_GOAL);
        section.target(
                "worst error from a recording",
                "at most 5%",
                percent(worstRecording),
                worstRecording <= RECORDING_GOAL);
    }

    private static List<Case> cases() {
        RandomStream stream = RandomStream.of(7, 3_700, 44, LATENESS / 3);
        RandomStream values = RandomStream.of(7, 23_000, 0, LATENESS / 3);
        Join inner = Join.builder().between(-9_000, 21_000).lateness(LATENESS).build();
        Join asOf = Join.builder()
                .match(Match.LATEST)
                .between(Join.UNBOUNDED_PAST, 0)
                .emit(Emit.FINAL)
                .lateness(LATENESS)
                .build();
        Reorder reorder = Reorder.builder().lateness(LATENESS).build();
        Window sliding = windows().sliding(720_000, 90_000).build();
        return List.of(
                new Case("reorder", reorder, stream),
                new Case("reorder, short burst", reorder, stream.bursting(40_000)),
                new Case("inner join", inner, stream),
                new Case("inner join, Zipf 1.1", inner, stream.skewed(1.1)),
                new Case("inner join, burst", inner, stream.bursting(120_000)),
                new Case(
                        "full join, new keys",
                        inner.toBuilder().type(JoinType.FULL).emit(Emit.FINAL).build(),
                        RandomStream.of(7, 0, 100, LATENESS / 3)),
                new Case("as-of join", asOf, stream),
                new Case("as-of join, Zipf 0.8", asOf, stream.skewed(0.8)),
                new Case("markouts", asOf.toBuilder().at(0, 10_000, 250_000).build(), stream),
                new Case("sliding windows", sliding, values),
                new Case("sliding windows, Zipf 1", sliding, values.skewed(1)),
                new Case(
                        "tumbling windows, dedup",
                        windows().tumbling(250_000).dedup(Dedup.EXACT).build(),
                        values),
                new Case("sessions", windows().session(60_000).build(), values),
                new Case("long sessions, Zipf 0.6", windows().session(170_000).build(), values.skewed(0.6)),
                new Case(
                        "rolling window",
                        Rolling.builder()
                                .range(200_000)
                                .columns(ValueType.LONG)
                                .aggregate(Aggregate.mean(0))
                                .emit(Emit.FINAL)
                                .lateness(LATENESS)
                                .build(),
                        RandomStream.of(7, 700, 0, LATENESS / 3)));
    }

    private static Window.Builder windows() {
        return Window.builder()
                .columns(ValueType.LONG)
                .aggregate(Aggregate.count(), Aggregate.max(0), Aggregate.mean(0))
                .emit(Emit.FINAL)
                .dedup(Dedup.NONE)
                .lateness(LATENESS);
    }

    private static long peakState(Case each) throws InterruptedException {
        try (Engine engine = LocalEngine.builder(each.plan).memory(CAP_BYTES).start(row -> {})) {
            long bookkeeping = engine.counters().memoryBytes();
            send(each, engine, 1, RUN_TICKS);
            return engine.counters().peakMemoryBytes() - bookkeeping;
        }
    }

    private static long plannedState(Case each) throws IOException, InterruptedException {
        Path trace = Deployment.scratch().resolve("held-out.jsonl");
        try (TraceRecorder recorder = TraceRecorder.to(Files.newOutputStream(trace), each.plan);
                Engine engine = LocalEngine.builder(each.plan)
                        .memory(CAP_BYTES)
                        .tap(recorder)
                        .start(row -> {})) {
            send(each, engine, 2, RECORDED_TICKS);
        }
        Process planner = new ProcessBuilder("bin/weir", "plan", "replay", trace.toString(), "--time-unit=us", "--json")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        JsonNode findings = new ObjectMapper().readTree(planner.getInputStream());
        if (planner.waitFor() != 0) {
            throw new IllegalStateException("weir plan failed on " + each.name);
        }
        Files.delete(trace);
        return findings.required("scaledStateBytes").asLong();
    }

    private static void send(Case each, Engine engine, long seed, long ticks) throws InterruptedException {
        boolean joins = each.plan.sources(Side.RIGHT) > 0;
        Source left = joins ? engine.source(Side.LEFT, 0) : engine.source(0);
        Source right = joins ? engine.source(Side.RIGHT, 0) : left;
        boolean hasValue = each.plan.settings().containsKey("columns");
        Message message = new Message().payload(new byte[each.stream.payloadBytes()]);
        each.stream.send(seed, ticks, (key, time, id, draw) -> {
            message.key(key).time(time).id(id);
            (draw < 0.5 ? left : right).put(hasValue ? message.value(0, id) : message);
        });
        checkNoneRefused(engine);
    }

    /** Each trade with its quote, three markouts, and bars. */
    private static double comparePipeline(MarkdownTable table) throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().lateness(LATENESS);
        Schema named = Schema.empty().withLong("time", "sym");
        InputTable trades = job.input("trades", named.withLong("size").withDecimal("price"), "time", "sym")
                .dedup(Dedup.NONE);
        InputTable quotes = job.input("quotes", named.withDouble("bid", "ask"), "time", "sym")
                .dedup(Dedup.NONE);
        Consumer<Join.Builder> asOf =
                join -> join.match(Match.LATEST).between(Join.UNBOUNDED_PAST, 0).emit(Emit.FINAL);
        trades.join("quote", quotes, asOf)
                .join("mark", quotes, asOf.andThen(join -> join.at(10_000, 100_000, 500_000)))
                .window(
                        "bars",
                        window -> window.tumbling(600_000).emit(Emit.FINAL),
                        Aggregates.none().add("volume", Aggregate::sum, "size"))
                .output("out");
        Pipeline pipeline = job.build();
        RandomStream stream = RandomStream.of(7, 1_300, 0, LATENESS / 3);
        try (Engine engine = LocalEngine.builder(pipeline).memory(CAP_BYTES).start(row -> {})) {
            long bookkeeping = engine.counters().memoryBytes();
            MutableTuple trade = trades.newRow();
            MutableTuple quote = quotes.newRow();
            stream.send(1, RUN_TICKS, (key, time, id, draw) -> {
                MutableTuple row = draw < TRADE_SHARE ? trade : quote;
                row.setLong(0, time);
                row.setLong(1, key);
                (draw < TRADE_SHARE ? trades : quotes).source(engine).put(row.toMessage(id));
            });
            checkNoneRefused(engine);
            long measured = engine.counters().peakMemoryBytes() - bookkeeping;
            Sizing sizing = Sizing.of(
                    pipeline, Map.of("trades", stream.traffic(TRADE_SHARE), "quotes", stream.traffic(1 - TRADE_SHARE)));
            double error = error(sizing.stateBytes(), measured);
            table.row("pipeline of two joins and windows", Figures.size((double) measured), percent(error), "");
            return error;
        }
    }

    private static void checkNoneRefused(Engine engine) throws InterruptedException {
        engine.flush();
        if (engine.counters().refused() > 0) {
            throw new IllegalStateException("the engine refused events, so its state says nothing");
        }
    }

    private static double error(long predicted, long measured) {
        return (double) predicted / (double) measured - 1;
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%+.1f%%", 100 * share);
    }
}
