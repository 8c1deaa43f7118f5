package io.weir.flink;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Listener;
import io.weir.Match;
import io.weir.Message;
import io.weir.Refusal;
import io.weir.local.LocalEngine;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.pipeline.Table;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/** A pipeline with a dedup, retractions, a shifted join, a change of key and a union. A savepoint of it is stored. */
final class PipelineScenario {
    static final String NAME = "pipeline";

    private static final Schema COLUMNS = Schema.empty().withLong("key", "time", "value");

    private PipelineScenario() {}

    static Pipeline pipeline() {
        Pipeline.Builder job = Pipeline.builder().lateness(Tick.LATENESS);
        InputTable left = job.input("left", COLUMNS, "time", "key");
        InputTable right = job.input("right", COLUMNS, "time", "key").dedup(Dedup.NONE);
        Table marked = left.join(
                        "next",
                        right,
                        join -> join.match(Match.EARLIEST).between(0, 300).emit(Emit.EAGER))
                .output("matches");
        Table values = marked.select("time", "value");
        values.union(values.filter(row -> row.longValue(1) % 2 == 0))
                .extend(Schema.empty().withText("bucket"), schema -> (from, to) -> {
                    to.setText(2, "b" + from.longValue(1) % 7);
                    return true;
                })
                .keyBy("bucket")
                .window(
                        "bars",
                        window -> window.session(12),
                        Aggregates.none().count("n").add("sum", Aggregate::sum, "value"))
                .output("bars");
        return job.build();
    }

    static List<String> inOneJvm() throws InterruptedException {
        Pipeline pipeline = pipeline();
        List<String> lines = new ArrayList<>();
        try (Engine engine = LocalEngine.builder(pipeline).start(new Listener<>() {
            @Override
            public void onRow(Tuple row) {
                lines.add(row.toString());
            }

            @Override
            public void onRefusal(Refusal refusal) {
                lines.add("!" + refusal.stage() + refusal.reason()
                        + refusal.message().id());
            }
        })) {
            for (int i = 0; i < Tick.COUNT; i++) {
                pipeline.input("left")
                        .source(engine)
                        .put(encode(
                                Tick.STRAGGLING.get(i), pipeline.input("left").newRow()));
                pipeline.input("right")
                        .source(engine)
                        .put(encode(Tick.RIGHT.get(i), pipeline.input("right").newRow()));
            }
            engine.finish();
        }
        return lines;
    }

    static void addTo(DataStream<Tick> left, DataStream<Tick> right) {
        FlinkPipeline job = FlinkPipeline.builder(PipelineScenario::pipeline)
                .memory(1 << 20)
                .input("left", left, PipelineScenario::encode)
                .input("right", right, PipelineScenario::encode)
                .build();
        FlatMapFunction<Tuple, String> lines = (row, out) -> out.collect(row.toString());
        job.output("matches", lines, Types.STRING)
                .union(
                        job.output("bars", lines, Types.STRING),
                        job.refusals().map(refused -> "!" + refused.f0 + refused.f1 + refused.f3, Types.STRING))
                .process(new Ledger(NAME))
                .setParallelism(1)
                .uid("ledger");
    }

    private static Message encode(Tick tick, MutableTuple row) {
        row.setLong(0, tick.key());
        row.setLong(1, tick.time());
        row.setLong(2, tick.value());
        return row.toMessage(tick.id());
    }
}
