package io.weir.bench.pipeline;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.report.Figures;
import io.weir.bench.report.MarkdownTable;
import io.weir.bench.report.Section;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.sql.Query;
import io.weir.tuple.Column;
import io.weir.tuple.Schema;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A compiled query against the same pipeline, built by hand. */
public final class QueryCost implements Experiment {
    private static final double GOAL = 1.3;
    private static final Schema COST = Schema.empty().withLong("cost");

    @Override
    public String title() {
        return "A query against its pipeline";
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        section.text("""
                CPU time for a trade and a quote: an as-of join, a filter, a cost and its sum for each minute, over 1,000 text
                keys with delays of up to 10 s. The two take turns in one JVM. Only the query keeps null keys from matching.""");
        MarkdownTable table = new MarkdownTable(
                "dedup", "the query's time", "the pipeline's time", "the query's bytes in 100,000 ticks");
        for (Dedup dedup : List.of(Dedup.NONE, Dedup.EXACT)) {
            lab.progress(dedup.name());
            PipelineProbe.Result result = lab.fork(
                    new PipelineProbe(
                            List.of(TimedJob.Kind.QUERY, TimedJob.Kind.QUERY_BY_HAND),
                            dedup,
                            lab.settings().quick() ? 15 : 40),
                    PipelineProbe.Result.class);
            if (!result.sums().get(0).equals(result.sums().get(1))) {
                throw new IllegalStateException("the answers differ: " + result.sums());
            }
            List<Double> nanos = result.nanos();
            table.row(
                    dedup.name(),
                    Figures.nanos(nanos.get(0)),
                    Figures.nanos(nanos.get(1)),
                    Figures.number(result.bytes().get(0)));
            section.ratioAtMost("cost of a query, dedup " + dedup, GOAL, nanos.get(0) / nanos.get(1));
        }
        section.table(table);
    }

    static Pipeline compiled(Dedup dedup) {
        return Query.builder("""
                        SELECT a.sym, FLOOR(a.time TO MINUTE), SUM((a.price - b.price) * a.size) AS total
                        FROM trades a ASOF JOIN bids b ON a.sym = b.sym AND a.time >= b.time
                        WHERE a.price + b.price > 10000 GROUP BY 1, 2""", TimeUnit.MILLISECONDS)
                .table("trades", Ticks.COLUMNS, "time")
                .table("bids", Ticks.COLUMNS, "time")
                .pipeline(job -> job.lateness(Ticks.LATENESS))
                .inputs(input -> input.dedup(dedup))
                .build()
                .pipeline();
    }

    static Pipeline byHand(Dedup dedup) {
        Pipeline.Builder job = Pipeline.builder().lateness(Ticks.LATENESS);
        InputTable trades = job.input("trades", Ticks.COLUMNS, "time", "sym").dedup(dedup);
        InputTable bids = job.input("bids", Ticks.COLUMNS, "time", "sym").dedup(dedup);
        var joined = trades.join("bid", bids, join -> join.match(Match.LATEST).type(JoinType.INNER));
        Column.OfLong price = joined.schema().longColumn("price");
        Column.OfLong size = joined.schema().longColumn("size");
        Column.OfLong bid = joined.schema().longColumn("bid.price");
        Column.OfLong cost = COST.longColumn("cost");
        joined.map(COST, (from, to) -> {
                    cost.set(to, (price.get(from) - bid.get(from)) * size.get(from));
                    return price.get(from) + bid.get(from) > 10_000;
                })
                .window(
                        "bars",
                        window -> window.tumbling(Ticks.BAR),
                        Aggregates.none().add("total", Aggregate::sum, "cost"))
                .output("out");
        return job.build();
    }
}
