package io.weir.internal.pipeline;

import io.weir.Key;
import io.weir.Plan;
import io.weir.tuple.Schema;
import java.time.Instant;

/** Names a row in a message as its user knows it. */
final class RowNames {
    private RowNames() {}

    /** {@return words such as {@code " of (sym=IBM)"}, or none if the key has no columns} */
    static String key(Schema columns, Key key) {
        if (columns.names().isEmpty()) {
            return "";
        }
        RowBuffer row = new RowBuffer(new RowLayout(columns));
        KeyColumns.of(columns, columns.names().toArray(String[]::new)).decode(key, row);
        return " of " + row.toString().substring(1);
    }

    /** {@return a time as an instant, if the plan has a unit and there is such an instant} */
    static String time(Plan<?> plan, long time) {
        return plan.timeUnit()
                .filter(unit -> Math.abs(unit.toSeconds(time)) < Instant.MAX.getEpochSecond())
                .map(unit -> Instant.EPOCH.plus(time, unit.toChronoUnit()).toString())
                .orElse(Long.toString(time));
    }
}
