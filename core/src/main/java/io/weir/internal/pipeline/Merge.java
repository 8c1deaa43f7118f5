package io.weir.internal.pipeline;

import io.weir.internal.time.Times;
import java.util.Arrays;

/** Makes one table of several. Its progress is the least of theirs. */
final class Merge {
    private final long[] reached;
    private final TableSink next;
    private long least = Times.START;

    Merge(int branches, TableSink next) {
        reached = new long[branches];
        Arrays.fill(reached, Times.START);
        this.next = next;
    }

    TableSink branch(int number) {
        return new TableSink() {
            @Override
            public void row(TableRow row) {
                next.row(row);
            }

            @Override
            public void progress(long time) {
                reach(number, time);
            }
        };
    }

    private void reach(int branch, long time) {
        reached[branch] = Math.max(reached[branch], time);
        long now = Times.END;
        for (long each : reached) {
            now = Math.min(now, each);
        }
        if (now > least) {
            least = now;
            next.progress(now);
        }
    }
}
