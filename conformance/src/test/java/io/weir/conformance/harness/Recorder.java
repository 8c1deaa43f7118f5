package io.weir.conformance.harness;

import io.weir.Counters;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Orphan;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.Row;
import io.weir.conformance.trace.Output;
import io.weir.conformance.trace.Refused;
import io.weir.conformance.trace.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies what an engine's listeners hear into a {@link Run}. Any thread may call it. */
public final class Recorder<R extends Row> {
    private final Adapter<R> adapter;
    private final List<Ear> ears = new ArrayList<>();
    private final List<Run.Flush> flushes = new ArrayList<>();
    private final List<Run.Sent> sent = new ArrayList<>();
    private final List<Refused> refused = new ArrayList<>();
    private final Map<Step, Integer> latestIndex = new HashMap<>();
    private final Map<Integer, Reason> verdicts = new HashMap<>();

    public Recorder(Adapter<R> adapter) {
        this.adapter = adapter;
    }

    public synchronized Listener<R> listener(int shard) {
        Ear ear = new Ear(shard);
        ears.add(ear);
        return ear;
    }

    /** Whether an equal step has been sent. Its verdict must be in before the next, if either could be full. */
    public synchronized boolean hasSent(Step step) {
        return latestIndex.containsKey(step);
    }

    public synchronized void sending(int index, Step step) {
        latestIndex.put(step, index);
    }

    /** To be called when a flush of the trace, or its end, has returned. */
    public void flushed(Counters counters) {
        cut(Run.Tally.of(counters));
    }

    /** As {@link #flushed}, for any barrier that every listener has just passed. */
    public synchronized void cut(Run.Tally tally) {
        List<Long> progress = ears.stream().map(ear -> ear.progress).toList();
        flushes.add(new Run.Flush(List.copyOf(sent), List.copyOf(refused), progress, tally));
        sent.clear();
        refused.clear();
    }

    public synchronized Run run() {
        Laws.require(sent.isEmpty() && refused.isEmpty(), "output came after the last flush");
        return new Run(List.copyOf(flushes), Map.copyOf(verdicts));
    }

    private synchronized void heard(Run.Sent row) {
        sent.add(row);
    }

    private synchronized void heard(Refused refusal) {
        Integer index = latestIndex.get(refusal.step());
        if (index == null) {
            throw new AssertionError("a message that was never sent came back: " + refusal);
        }
        verdicts.put(index, refusal.reason());
        refused.add(refusal);
    }

    private Step stepOf(Refusal refusal) {
        Message message = refusal.message();
        Object key = Adapter.key(message.key());
        return switch (message.op()) {
            case INSERT ->
                adapter.readContent(
                        message, Step.insert(refusal.side(), refusal.source(), key, message.time(), message.id(), ""));
            case RETRACT -> Step.retract(refusal.side(), refusal.source(), key, message.time(), message.id());
            case ADVANCE_KEY -> Step.advanceKey(refusal.side(), key, message.time());
            default -> throw new AssertionError("a message that has no verdict came back: " + message);
        };
    }

    private final class Ear implements Listener<R> {
        private final int shard;
        private volatile long progress = Long.MIN_VALUE;

        Ear(int shard) {
            this.shard = shard;
        }

        @Override
        public void onRow(R row) {
            Output copy = adapter.row(row);
            Laws.requireEqual(copy.time(), row.time(), "a row's time");
            heard(new Run.Sent(copy, row.diff(), shard, progress));
        }

        @Override
        public void onOrphan(Orphan orphan) {
            heard(new Run.Sent(ReorderAdapter.orphan(orphan), 1, shard, progress));
        }

        @Override
        public void onRefusal(Refusal refusal) {
            heard(new Refused(refusal.reason(), stepOf(refusal), refusal.frontier()));
        }

        @Override
        public void onProgress(long time) {
            if (time <= progress) {
                throw new AssertionError("progress did not rise: " + progress + ", then " + time);
            }
            progress = time;
        }
    }
}
