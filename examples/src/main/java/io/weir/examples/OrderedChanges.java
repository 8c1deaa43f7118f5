package io.weir.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.Engine;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Orphan;
import io.weir.Reorder;
import io.weir.ReorderRow;
import io.weir.Source;
import io.weir.local.LocalEngine;

/** Applies the changes to a record in their true order, although their writers' clocks disagree. */
public final class OrderedChanges {
    private OrderedChanges() {}

    public static void main(String[] args) throws InterruptedException {
        Reorder plan = Reorder.builder().lateness(100).horizon(50).build();
        Listener<ReorderRow> apply = new Listener<>() {
            @Override
            public void onRow(ReorderRow row) {
                System.out.println(row.payload().toText());
            }

            @Override
            public void onOrphan(Orphan orphan) {
                System.out.println(orphan.payload().toText() + " never got id " + orphan.missing(0));
            }
        };

        try (Engine engine = LocalEngine.builder(plan).start(apply)) {
            Source changes = engine.source(0);
            changes.put(change(1_020, 2, "update").after(1));
            changes.put(change(995, 3, "delete").after(2)); // from a slow clock
            changes.put(change(1_000, 1, "create"));
            changes.put(change(1_030, 5, "restore").after(4));
            engine.finish();
        }
    }

    private static Message change(long time, long id, String what) {
        return new Message().key("user-17").time(time).id(id).payload(what.getBytes(UTF_8));
    }
}
