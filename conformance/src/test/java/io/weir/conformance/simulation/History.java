package io.weir.conformance.simulation;

import io.weir.Reason;
import io.weir.conformance.harness.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The committed output of all lives so far. It must read as the run of one engine that never stopped. */
final class History {
    private final List<Run.Flush> flushes = new ArrayList<>();
    private final Map<Integer, Reason> verdicts = new HashMap<>();
    private int position;

    /** The first step whose output has not been committed. */
    int position() {
        return position;
    }

    /** Adds what a life did before a step. The progress that earlier lives promised binds it too. */
    void commit(Run life, int nextPosition) {
        long promised = flushes.isEmpty()
                ? Long.MIN_VALUE
                : Collections.max(flushes.get(flushes.size() - 1).progress());
        for (Run.Flush flush : life.flushes()) {
            List<Run.Sent> sent = new ArrayList<>();
            for (Run.Sent row : flush.sent()) {
                sent.add(new Run.Sent(row.row(), row.diff(), row.shard(), Math.max(promised, row.promised())));
            }
            flushes.add(new Run.Flush(sent, flush.refused(), flush.progress(), flush.tally()));
        }
        life.verdicts().forEach((index, reason) -> {
            if (index < nextPosition) {
                verdicts.put(index, reason);
            }
        });
        position = nextPosition;
    }

    Run run() {
        return new Run(flushes, verdicts);
    }
}
