package io.weir.conformance.simulation;

import io.weir.Counters;
import io.weir.Listener;
import io.weir.Orphan;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.Row;
import io.weir.conformance.harness.Adapter;
import io.weir.conformance.harness.Recorder;
import io.weir.conformance.harness.Run;
import io.weir.conformance.trace.Refused;
import io.weir.conformance.trace.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The listeners of one life. Each cuts its output where it is told of a barrier, as one that commits would, so a shard
 * may run ahead of the others and the output before each barrier can still be judged.
 */
final class Audience<R extends Row> {
    private final Adapter<R> adapter;
    private final List<Seat> seats = new ArrayList<>();

    /** By barrier, the counters if the engine stood still there. */
    private final Map<Integer, Run.Tally> tallies = new HashMap<>();

    private int mostCuts;
    private long calls;

    Audience(Adapter<R> adapter) {
        this.adapter = adapter;
    }

    Listener<R> listener(int shard) {
        Seat seat = new Seat(shard);
        seats.add(seat);
        return seat;
    }

    /** How many barriers the foremost shard has passed. */
    int mostCuts() {
        return mostCuts;
    }

    /** How many rows, orphans, refusals and promises have been heard. */
    long calls() {
        return calls;
    }

    boolean hasSent(Step step) {
        return seats.get(0).recorder.hasSent(step);
    }

    void sending(int index, Step step) {
        seats.forEach(seat -> seat.recorder.sending(index, step));
    }

    /** Cuts for a flush, of which listeners are not told. */
    void cutAll() {
        seats.forEach(Seat::cut);
    }

    /** Notes the counters at the last barrier, which every shard has passed and nothing has followed. */
    void tally(Counters counters) {
        tallies.put(mostCuts - 1, Run.Tally.of(counters));
    }

    /** Ends the hearing, and returns the output before the first few barriers, as if from a single shard. */
    Run upTo(int barriers) {
        if (seats.stream().anyMatch(seat -> seat.cuts < barriers)) {
            throw new AssertionError("a listener was not told of a barrier");
        }
        cutAll();
        List<Run> runs = seats.stream().map(seat -> seat.recorder.run()).toList();
        Map<Object, Integer> shardOfKey = new HashMap<>();
        List<Run.Flush> flushes = new ArrayList<>();
        for (int barrier = 0; barrier < barriers; barrier++) {
            flushes.add(merge(runs, barrier, shardOfKey));
        }
        Map<Integer, Reason> verdicts = new HashMap<>();
        runs.forEach(run -> verdicts.putAll(run.verdicts()));
        return new Run(flushes, verdicts);
    }

    private Run.Flush merge(List<Run> runs, int barrier, Map<Object, Integer> shardOfKey) {
        List<Run.Sent> sent = new ArrayList<>();
        List<Refused> refused = new ArrayList<>();
        List<Long> progress = new ArrayList<>();
        for (Run run : runs) {
            Run.Flush part = run.flushes().get(barrier);
            for (Run.Sent row : part.sent()) {
                if (shardOfKey.computeIfAbsent(row.row().key(), key -> row.shard()) != row.shard()) {
                    throw new AssertionError("a key's rows reach one listener: " + row);
                }
                sent.add(new Run.Sent(row.row(), row.diff(), 0, row.promised()));
            }
            refused.addAll(part.refused());
            progress.addAll(part.progress());
        }
        return new Run.Flush(sent, refused, progress, tallies.get(barrier));
    }

    private final class Seat implements Listener<R> {
        private final Recorder<R> recorder = new Recorder<>(adapter);
        private final Listener<R> ear;
        private int cuts;

        Seat(int shard) {
            ear = recorder.listener(shard);
        }

        void cut() {
            recorder.cut(null);
            mostCuts = Math.max(mostCuts, ++cuts);
        }

        @Override
        public void onRow(R row) {
            calls++;
            ear.onRow(row);
        }

        @Override
        public void onOrphan(Orphan orphan) {
            calls++;
            ear.onOrphan(orphan);
        }

        @Override
        public void onRefusal(Refusal refusal) {
            calls++;
            ear.onRefusal(refusal);
        }

        @Override
        public void onProgress(long time) {
            calls++;
            ear.onProgress(time);
        }

        @Override
        public void onMark(long mark) {
            if (mark != cuts) {
                throw new AssertionError("marks come in order: expected " + cuts + " but was " + mark);
            }
            cut();
        }

        @Override
        public void onSnapshot(Map<String, String> offsets) {
            cut();
        }
    }
}
