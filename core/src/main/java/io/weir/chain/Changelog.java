package io.weir.chain;

import io.weir.Dedup;
import io.weir.Event;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.ReorderRow;
import io.weir.Row;
import io.weir.WatermarkMode;
import io.weir.WindowRow;
import io.weir.internal.memory.Hashes;

/** How a plan's rows read as events, and which plans can take them. */
final class Changelog {
    private Changelog() {}

    static void checkReadable(Plan<?> upstream, Plan<?> downstream) {
        if (downstream.watermarks() != WatermarkMode.MANUAL) {
            throw new IllegalArgumentException("the downstream plan needs watermarks MANUAL: rows do not come in order"
                    + " of time, so only progress may move its watermarks");
        }
        if (!upstream.canRetract()) {
            return;
        }
        if (downstream.dedup() != Dedup.LAST && downstream.dedup() != Dedup.FIRST) {
            throw new IllegalArgumentException("the downstream plan needs dedup LAST, not " + downstream.dedup()
                    + ": the upstream plan can retract a row and send it again");
        }
        if (upstream instanceof Join && upstream.dedup() == Dedup.NONE) {
            throw new IllegalArgumentException("an upstream join that can retract needs a dedup other than NONE: equal"
                    + " events would give rows that a retraction cannot tell apart");
        }
    }

    /** Sets a message to what {@link RowMapper#map} promises. */
    static void describe(Row row, Message message) {
        message.clear()
                .op(row.diff() > 0 ? Op.INSERT : Op.RETRACT)
                .key(row.key())
                .time(row.time());
        if (row instanceof ReorderRow event) {
            message.id(event.id()).payload(event.payload());
            return;
        }
        // The key counts because the mapper may give rows of several keys the same one.
        long name = Hashes.of(row.key(), row.key().isLong() ? 1 : 0);
        if (row instanceof JoinRow pair) {
            name = pair.hasLeft() ? with(name, pair.left()) : with(name, Long.MIN_VALUE);
            name = pair.hasRight() ? with(name, pair.right()) : with(name, Long.MIN_VALUE);
        } else if (row instanceof WindowRow window) {
            name = with(with(name, window.start()), window.end());
        }
        message.id(name);
    }

    private static long with(long name, Event event) {
        return with(with(name, event.time()), event.id());
    }

    private static long with(long name, long word) {
        return Hashes.of(word, name);
    }
}
