package io.weir.conformance.snapshot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Match;
import io.weir.local.LocalEngine;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.ring.RingEngine;
import io.weir.tuple.RecordMapping;
import io.weir.tuple.Schema;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A stored snapshot of a pipeline with a stage of every kind, and keys and columns of every type. The file never changes. */
class PipelineFixtureTest {
    private static final Path FILE = Fixture.directory(2).resolve("pipeline.weir");
    private static final int EVENTS = 240;
    private static final Schema COLUMNS = RecordMapping.schemaOf(Tick.class);
    private static final Aggregates TOTALS =
            Aggregates.none().count("n").add("total", Aggregate::sum, "price").add("top", Aggregate::max, "rate");

    record Tick(String sym, long time, Long size, BigDecimal price, Double rate, String note) {}

    private static Pipeline pipeline() {
        Pipeline.Builder job = Pipeline.builder().lateness(20);
        InputTable trades = job.input("trades", COLUMNS, "time", "sym");
        InputTable quotes =
                job.input("quotes", COLUMNS, "time", "sym").dedup(Dedup.LAST).lateness(30);
        trades.join("quote", quotes, join -> join.match(Match.LATEST).at(2, 9).emit(Emit.EAGER))
                .keyBy("size", "quote.price", "rate", "note")
                .window("bars", window -> window.tumbling(25), TOTALS)
                .output("bars");
        trades.join("near", quotes, join -> join.between(-3, 4))
                .keyBy("size")
                .reorder("sorted")
                .output("sorted");
        trades.windowJoin("around", quotes, join -> join.between(-10, 5), TOTALS)
                .output("around");
        quotes.rolling("recent", rolling -> rolling.range(15).previous(true), TOTALS)
                .output("recent");
        return job.build();
    }

    private static void send(Pipeline pipeline, Engine engine, int from, int to) throws InterruptedException {
        for (int n = from; n < to; n++) {
            InputTable input = pipeline.inputs().get(n % 2);
            Tick tick = new Tick(
                    "sym" + n % 3,
                    n - n * 7 % 13,
                    n % 5 == 0 ? null : n % 4L,
                    BigDecimal.valueOf(n % 7, n % 2),
                    n % 3 / 2.0,
                    n % 11 == 0 ? null : "é");
            input.source(engine)
                    .put(RecordMapping.of(Tick.class, COLUMNS)
                            .write(tick, input.newRow())
                            .toMessage(n));
        }
    }

    @Test
    void aStoredPipelineCarriesOnAsIfItHadNeverStopped() throws Exception {
        Pipeline pipeline = pipeline();
        List<String> unbroken = new ArrayList<>();
        try (Engine engine =
                LocalEngine.builder(pipeline).memory(4 << 20).start(row -> unbroken.add(row.output() + row))) {
            send(pipeline, engine, 0, EVENTS / 2);
            engine.flush();
            if (Fixture.mayWrite(2) && !Files.exists(FILE)) {
                engine.snapshot(FILE, Map.of());
            }
            unbroken.clear();
            send(pipeline, engine, EVENTS / 2, EVENTS);
            engine.finish();
        }
        List<String> restored = Collections.synchronizedList(new ArrayList<>());
        try (Engine engine = RingEngine.builder(pipeline)
                .shards(2)
                .memory(4 << 20)
                .restore(FILE)
                .start(shard -> row -> restored.add(row.output() + row))) {
            send(pipeline, engine, EVENTS / 2, EVENTS);
            engine.finish();
        }
        assertEquals(
                pipeline.outputs().keySet(),
                unbroken.stream()
                        .map(line -> line.substring(0, line.indexOf('+')))
                        .collect(Collectors.toSet()));
        assertEquals(
                unbroken.stream().sorted().toList(), restored.stream().sorted().toList());
    }
}
