package io.weir.examples;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.weir.Aggregate;
import io.weir.Engine;
import io.weir.Listener;
import io.weir.Match;
import io.weir.local.LocalEngine;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;

/** Gives each trade its prevailing quote, and averages those quotes by the minute. */
public final class FirstPipeline {
    private static final Schema TICK = Schema.empty().withText("sym").withLong("ts", "price");

    private FirstPipeline() {}

    public static void main(String[] arguments) throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().timeUnit(MILLISECONDS).lateness(ofSeconds(2));
        InputTable trades = job.input("trades", TICK, "ts", "sym");
        InputTable quotes = job.input("quotes", TICK, "ts", "sym");
        Aggregates bar = Aggregates.none().count("trades").add("quoted", Aggregate::mean, "quote.price");
        trades.join("quote", quotes, join -> join.match(Match.LATEST))
                .window("bars", window -> window.tumbling(ofMinutes(1)), bar)
                .output("bars");

        Listener<Tuple> print = FirstPipeline::print;
        try (Engine engine = LocalEngine.builder(job.build()).start(print)) {
            send(engine, trades, 1, 1_004, 18_241);
            send(engine, trades, 2, 1_500, 18_252);
            send(engine, quotes, 2, 1_009, 18_250);
            send(engine, quotes, 1, 1_001, 18_240); // out of order
            engine.finish();
        }
    }

    private static void send(Engine engine, InputTable input, long id, long time, long price)
            throws InterruptedException {
        MutableTuple row = input.newRow(); // a real feed keeps one row, and its column handles
        TICK.textColumn("sym").set(row, "IBM");
        TICK.longColumn("ts").set(row, time);
        TICK.longColumn("price").set(row, price);
        input.source(engine).put(row.toMessage(id));
    }

    private static void print(Tuple bar) {
        Schema columns = bar.schema();
        System.out.println(columns.textColumn("sym").get(bar).toText() + ": "
                + columns.longColumn("trades").get(bar) + " trades, mean quote "
                + columns.doubleColumn("quoted").get(bar));
    }
}
