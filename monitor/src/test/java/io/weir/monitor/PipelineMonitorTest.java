package io.weir.monitor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Match;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineMonitorTest {
    private static final Schema TICK = Schema.empty().withText("sym").withLong("time", "size");

    private final Pipeline.Builder job =
            Pipeline.builder().timeUnit(TimeUnit.MILLISECONDS).lateness(100);
    private final InputTable trades = job.input("trades", TICK, "time", "sym");
    private final InputTable quotes = job.input("quotes", TICK, "time", "sym");

    @Test
    void browserDrawsTheStagesAndMarksTheInputThatHoldsTheRestBack(@TempDir Path profile) throws Exception {
        Browser browser = Browser.orSkip(profile);
        try (var rig = stalled(new Rig<>(costs()).local());
                Panel panel = rig.monitor.panel(0)) {
            String page = browser.bodyOf(panel.uri());
            String drawing = page.substring(page.indexOf("id=\"pipeline\""), page.indexOf("<main"));
            for (String part : List.of(
                    "<h3>quotes <small>input</small></h3><p class=\"warn\">holds the rest back</p>",
                    "<p>watermark 2 s, 8 s behind</p>",
                    "<h3>trades <small>input</small></h3><p>1/s</p><p>watermark 10 s</p><p class=\"bad\">refused 1 late",
                    "<small>join of trades, quotes</small></h3><p>1/s in, 0/s out</p><p>holds 11 events, 1 key<",
                    "output: bars")) {
                assertTrue(drawing.contains(part), () -> part + " is not in " + drawing);
            }
            assertEquals(1, drawing.split("stage holder", -1).length - 1);
            assertEquals(4, drawing.split("<path", -1).length - 1);
            assertEquals(2, drawing.split("class=\"warn\"></path>", -1).length - 1);
            assertTrue(page.contains("quotes-0 holds it back, 8 s behind"), page);
            assertFalse(page.contains("NaN") || page.contains("undefined") || page.contains("quotes-1"), page);
        }
    }

    @Test
    void metricsAndManifestNameTheStageAndOnlyTheSourcesInUse() throws Exception {
        try (var rig = stalled(new Rig<>(costs()).ring(2))) {
            trades.addSource(rig.engine, 1).advance(10_000);
            rig.engine.flush();
            List<String> lines = rig.monitor.prometheus().lines().toList();
            for (String line : List.of(
                    "weir_stage_messages_total{stage=\"trades\",verdict=\"late\"} 1",
                    "weir_stage_messages_total{stage=\"quote\",verdict=\"accepted\"} 12",
                    "weir_stage_rows_total{stage=\"quote\"} 1",
                    "weir_stage_held_events{stage=\"quote\"} 11",
                    "weir_stage_watermark_seconds{stage=\"quotes\"} 2",
                    "weir_stage_lag_seconds{stage=\"quotes\"} 8",
                    "weir_stage_holds_frontier{stage=\"quotes\"} 1",
                    "weir_stage_holds_frontier{stage=\"trades\"} 0",
                    "weir_source_active{source=\"trades-1\"} 1")) {
                assertTrue(lines.contains(line), () -> line + " is not in " + String.join("\n", lines));
            }
            assertEquals(
                    3,
                    lines.stream()
                            .filter(line -> line.startsWith("weir_source_active"))
                            .count());
            assertEquals("trades", rig.manifest().at("stages/0/name"));
            assertEquals(1, rig.manifest().number("stages/0/late"));
        }
    }

    @Test
    void anInputWithALongLatenessHoldsTheRestBackThoughItsWatermarkLeads() throws Exception {
        trades.lateness(60_000);
        try (var rig = stalled(new Rig<>(costs()).local())) {
            assertEquals(true, rig.manifest().at("stages/0/holdsFrontier"));
            assertEquals(false, rig.manifest().at("stages/1/holdsFrontier"));
        }
    }

    @Test
    void resultHashFollowsTheColumnsAndNotTheShards() throws Exception {
        Pipeline plan = costs();
        assertEquals(hashOf(plan, 1, 5), hashOf(plan, 2, 5));
        assertNotEquals(hashOf(plan, 1, 5), hashOf(plan, 1, 6));
    }

    private Object hashOf(Pipeline plan, int shards, long size) throws Exception {
        var rig = new Rig<>(plan);
        rig.builder.hashResult();
        send(rig.ring(shards), trades, 1, size);
        return rig.end().at("resultHash");
    }

    private Pipeline costs() {
        trades.join("quote", quotes, join -> join.match(Match.LATEST))
                .window(
                        "bars",
                        window -> window.tumbling(1000),
                        Aggregates.none().count("n"))
                .output("bars");
        trades.reorder("tape").output("tape");
        return job.build();
    }

    /** The quotes stop after two seconds of ten. */
    private Rig<Tuple> stalled(Rig<Tuple> rig) throws InterruptedException {
        for (int second = 1; second <= 10; second++) {
            rig.clockNs.set(second * 1_000_000_000L);
            send(rig, trades, 1000L * second, 1);
            if (second <= 2) {
                send(rig, quotes, 1000L * second, 1);
            } else if (second == 3) {
                send(rig, trades, 0, 1);
            }
            rig.engine.flush();
            rig.monitor.check();
        }
        return rig;
    }

    private static void send(Rig<Tuple> rig, InputTable input, long time, long size) throws InterruptedException {
        MutableTuple row = input.newRow();
        TICK.textColumn("sym").set(row, "IBM");
        TICK.longColumn("time").set(row, time);
        TICK.longColumn("size").set(row, size);
        input.source(rig.engine).put(row.toMessage(time));
    }
}
