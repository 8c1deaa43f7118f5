package io.weir.examples;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.Message;
import io.weir.Side;
import io.weir.Source;
import io.weir.ValueType;
import io.weir.WatermarkMode;
import io.weir.Window;
import io.weir.WindowRow;
import io.weir.chain.Chain;
import io.weir.local.LocalEngine;
import io.weir.ring.RingEngine;

/** Joins trades to the quote in force, then adds up, for each minute, how far above it they were priced. */
public final class TradingCosts {
    private static final int SHARDS = 2;

    private TradingCosts() {}

    public static void main(String[] args) throws InterruptedException {
        Join quoted = Join.builder()
                .match(Match.LATEST)
                .type(JoinType.INNER)
                .emit(Emit.EAGER)
                .lateness(2_000)
                .build();
        Window minutes = Window.builder()
                .tumbling(60_000)
                .columns(ValueType.LONG)
                .aggregate(Aggregate.count(), Aggregate.sum(0))
                .sources(SHARDS)
                .watermarks(WatermarkMode.MANUAL)
                .lateness(0)
                .dedup(Dedup.LAST)
                .build();

        try (Engine windows = LocalEngine.builder(minutes).start(TradingCosts::report)) {
            Chain<JoinRow> chain = Chain.from(quoted).into(minutes, windows);
            try (Engine join =
                    RingEngine.builder(quoted).shards(SHARDS).start(shard -> chain.link(shard, TradingCosts::toCost))) {
                send(join.source(Side.LEFT, 0), join.source(Side.RIGHT, 0));
                join.finish();
            }
            windows.finish();
        }
    }

    private static boolean toCost(JoinRow row, Message cost) {
        cost.value(0, row.left().payload().getLong(0) - row.right().payload().getLong(0));
        return true;
    }

    private static void send(Source trades, Source quotes) throws InterruptedException {
        Message message = new Message().key("IBM");
        quotes.put(message.time(1_000).id(1).payload(18_240));
        trades.put(message.time(20_000).id(1).payload(18_243));
        trades.put(message.time(59_000).id(2).payload(18_250));
        // This delayed quote is a better match for the second trade, so the join retracts a row.
        quotes.put(message.time(58_500).id(2).payload(18_249));
        trades.put(message.time(61_000).id(3).payload(18_251));
    }

    private static void report(WindowRow row) {
        System.out.println(row.key().toText() + " from " + row.start() + ": count " + row.longValue(0) + ", cost "
                + row.longValue(1));
    }
}
