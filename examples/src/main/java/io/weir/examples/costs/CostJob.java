package io.weir.examples.costs;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Join;
import io.weir.Match;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.pipeline.Table;
import io.weir.tuple.Column;
import io.weir.tuple.Mapper;
import io.weir.tuple.Schema;
import java.util.function.Consumer;

/** Each trade with its bid and ask, three markouts, and bars by the minute. */
final class CostJob {
    static final Schema TICK = Schema.empty()
            .withText("sym")
            .withLong("time", "kind", "size")
            .withDecimal("price")
            .withBytes("message");

    private CostJob() {}

    static Pipeline pipeline() {
        Pipeline.Builder job = Pipeline.builder().timeUnit(MILLISECONDS).lateness(ofSeconds(2));
        InputTable trades = job.input("trades", TICK, "time", "sym").dedup(Dedup.NONE);
        InputTable quotes = job.input("quotes", TICK, "time", "sym").dedup(Dedup.NONE);

        // A quote changes one side of the book.
        Column.OfLong kind = TICK.longColumn("kind");
        Table bids = quotes.filter(quote -> kind.get(quote) == Wire.BID).select("price");
        Table asks = quotes.filter(quote -> kind.get(quote) == Wire.ASK).select("price");
        Consumer<Join.Builder> latest = join -> join.match(Match.LATEST);
        Table book = quotes.select("time").join("bid", bids, latest).join("ask", asks, latest);

        Table quoted = trades.join("now", book, latest);
        quoted.select("sym", "time", "price", "size", "now.bid.price", "now.ask.price", "message")
                .output("trades");
        quoted.join("later", book, latest.andThen(join -> join.at(ofSeconds(1), ofSeconds(5), ofSeconds(10))))
                .extend(Schema.empty().withDecimal("markout"), CostJob::midLessPrice)
                .select("sym", "time", "price", "later.at", "markout")
                .output("markouts");
        Aggregates bar = Aggregates.none()
                .count("trades")
                .add("volume", Aggregate::sum, "size")
                .add("low", Aggregate::min, "price")
                .add("high", Aggregate::max, "price")
                .add("vwap", Aggregate::weightedMean, "price", "size");
        trades.window("bars", window -> window.tumbling(ofMinutes(1)), bar).output("bars");
        return job.build();
    }

    private static Mapper midLessPrice(Schema columns) {
        Column.OfDecimal price = columns.decimalColumn("price");
        Column.OfDecimal bid = columns.decimalColumn("later.bid.price");
        Column.OfDecimal ask = columns.decimalColumn("later.ask.price");
        Column.OfDecimal markout = columns.decimalColumn("markout");
        // Half of a sum needs one more digit.
        int scale = Wire.PRICE_SCALE + 1;
        return (unused, row) -> {
            if (bid.isPresent(row) && ask.isPresent(row)) {
                long mid = (bid.getUnscaled(row, scale) + ask.getUnscaled(row, scale)) / 2;
                markout.set(row, mid - price.getUnscaled(row, scale), scale);
            }
            return true;
        };
    }
}
