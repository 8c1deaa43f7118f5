package io.weir.examples;

import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Side;
import io.weir.Source;
import io.weir.local.LocalEngine;

/** Pairs each trade with the quotes of its symbol from the 5 ms before it, in whatever order they arrive. */
public final class FirstJoin {
    private FirstJoin() {}

    public static void main(String[] args) throws InterruptedException {
        Join plan = Join.builder().between(-5, 0).lateness(2_000).build();
        Listener<JoinRow> print = row -> System.out.println("trade "
                + row.left().id() + " met a bid of " + row.right().payload().getLong(0));

        try (Engine engine = LocalEngine.builder(plan).memory(16 << 20).start(print)) {
            Source trades = engine.source(Side.LEFT, 0);
            Source quotes = engine.source(Side.RIGHT, 0);
            Message message = new Message();
            trades.put(message.key("IBM").time(1_004).id(1).payload(300));
            quotes.put(message.key("IBM").time(1_009).id(1).payload(18_245)); // after the trade
            quotes.put(message.key("IBM").time(1_001).id(2).payload(18_240)); // out of order
            engine.finish();
        }
    }
}
