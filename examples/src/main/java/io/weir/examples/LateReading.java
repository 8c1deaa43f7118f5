package io.weir.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.Aggregate;
import io.weir.Engine;
import io.weir.Message;
import io.weir.Window;
import io.weir.WindowRow;
import io.weir.local.LocalEngine;
import io.weir.repair.Repair;

/** Repairs counts by the minute that were published before the reading at 30 s turned up. */
public final class LateReading {
    private LateReading() {}

    public static void main(String[] args) throws InterruptedException {
        Window plan = Window.builder().tumbling(60).aggregate(Aggregate.count()).build();
        try (Repair<WindowRow> repair = Repair.builder(plan)
                        .range(0, 120)
                        .start((diff, time, row) -> System.out.println(diff + " " + row.toText()));
                Engine engine = LocalEngine.builder(plan)
                        .start(repair.listener((row, bytes) -> bytes.put(UTF_8.encode(text(row)))))) {
            repair.published(1, 0, 60, UTF_8.encode("boiler from 0: 1"));
            repair.published(1, 60, 120, UTF_8.encode("boiler from 60: 1"));
            for (long time : new long[] {10, 70, 130, 30}) {
                engine.source(0).put(new Message().key("boiler").time(time));
            }
            engine.finish();
            repair.finish();
        }
    }

    private static String text(WindowRow row) {
        return row.key().toText() + " from " + row.start() + ": " + row.longValue(0);
    }
}
