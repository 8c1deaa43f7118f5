package io.weir.examples;

import io.weir.Emit;
import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.JoinType;
import io.weir.Message;
import io.weir.Op;
import io.weir.Side;
import io.weir.Source;
import io.weir.local.LocalEngine;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Reports an order with no fill, or a fill with no order, as soon as it looks wrong, and takes back false alarms. */
public final class Reconciliation {
    private Reconciliation() {}

    public static void main(String[] args) throws InterruptedException {
        Join plan = Join.builder()
                .timeUnit(TimeUnit.SECONDS)
                .between(Duration.ZERO, Duration.ofSeconds(30))
                .type(JoinType.FULL)
                .emit(Emit.SPECULATIVE)
                .lateness(Duration.ofMinutes(5))
                .build();

        try (Engine engine = LocalEngine.builder(plan).start(Reconciliation::report)) {
            Source orders = engine.source(Side.LEFT, 0);
            Source fills = engine.source(Side.RIGHT, 0);
            Message message = new Message();

            orders.put(message.key("A7").time(100).id(1));
            fills.advance(131); // 30 s have passed without a fill
            engine.flush();

            fills.put(message.key("A7").time(112).id(501)); // it was only delayed
            fills.put(message.op(Op.RETRACT)); // then the venue busts it
            fills.put(message.op(Op.INSERT).key("B2").time(140).id(502)); // nobody ordered this
            engine.finish();
        }
    }

    private static void report(JoinRow row) {
        String finding = !row.hasRight()
                ? "has no fill"
                : (row.hasLeft() ? "has fill " : "is unknown, yet has fill ")
                        + row.right().id();
        System.out.println((row.diff() > 0 ? "+ " : "- ") + row.key().toText() + " " + finding);
    }
}
