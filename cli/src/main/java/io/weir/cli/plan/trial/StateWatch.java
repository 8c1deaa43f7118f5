package io.weir.cli.plan.trial;

import io.weir.Counters;
import io.weir.Engine;
import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.Reason;
import io.weir.Row;
import io.weir.cli.shell.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows a plan's state through a recording, and how long its rows take to come out. */
public class StateWatch implements RunWatcher {
    /** The roots and the index's first page, which an engine has from its start. */
    private static final long EMPTY_STATE_BYTES = 2048;

    final Clocks clocks;

    /** The newest event time so far. */
    long now = Long.MIN_VALUE;

    long messages;

    private final Spread delays = new Spread();
    private final StateHistory history;
    private final Map<String, StagePeaks> stages = new LinkedHashMap<>();
    private @Nullable Counters counters;
    private long bookkeepingBytes;
    private long peakBytes;
    private long peakMessage;
    private boolean ending;
    private boolean isEvent;

    StateWatch(Clocks clocks) {
        this.clocks = clocks;
        history = new StateHistory(clocks.first(), clocks.duration());
    }

    public static StateWatch of(Runner runner, Plan<?> plan, Clocks clocks) throws IOException, InterruptedException {
        StateWatch watch = new StateWatch(clocks);
        runner.run("state and delay", plan, watch);
        return watch;
    }

    public long peakBytes() {
        return peakBytes;
    }

    public StateHistory history() {
        return history;
    }

    /** {@return what each input and stage held before the input ended; nothing unless the plan is a pipeline} */
    public Map<String, StagePeaks> stages() {
        return stages;
    }

    /** {@return how far the newest event time was past each row's time when the row came out} */
    public Spread delays() {
        return delays;
    }

    public long late() {
        return counters().refused(Reason.LATE);
    }

    public long retractions() {
        return counters().retractions();
    }

    /** Runs the plan again as far as its peak, and returns the size of a snapshot taken there. */
    public long snapshotBytes(Runner runner, Plan<?> plan, Leftovers leftovers)
            throws IOException, InterruptedException {
        // A snapshot must have a name, so this is the one thing that a kill can leave.
        Path directory =
                leftovers.add(() -> Files.createTempDirectory(runner.recording().directory(), "weir-"));
        Path file = directory.resolve("snapshot");
        try {
            runner.run("snapshot", plan, new RunWatcher() {
                private @Nullable Engine running;
                private long seen;

                @Override
                public void onStart(Engine engine) {
                    running = engine;
                }

                @Override
                public boolean before(int source, Message message) throws IOException, InterruptedException {
                    if (seen++ == Math.min(peakMessage, messages - 1)) {
                        Objects.requireNonNull(running).snapshot(file, Map.of());
                    }
                    return true;
                }

                @Override
                public boolean after() {
                    return seen <= peakMessage;
                }
            });
            return Files.size(file);
        } finally {
            Files.deleteIfExists(file);
            Files.deleteIfExists(directory);
        }
    }

    @Override
    public void onStart(Engine engine) {
        counters = engine.counters();
        bookkeepingBytes = counters.memoryBytes() - EMPTY_STATE_BYTES;
        counters.stages().forEach((name, stage) -> stages.put(name, new StagePeaks(stage)));
    }

    @Override
    public boolean before(int source, Message message) {
        messages++;
        now = clocks.advance(now, message);
        // Rows that the end of a file lets out would have waited longer in a stream that goes on.
        ending = message.op() == Op.FINISH;
        isEvent = Recording.isEvent(message);
        return true;
    }

    @Override
    public boolean after() {
        long bytes = counters().memoryBytes() - bookkeepingBytes + counters().spillBytes();
        if (!ending) {
            history.add(now, isEvent, bytes);
            boolean inFirstHalf = clocks.isInFirstHalf(now);
            stages.forEach((name, stage) -> stage.sample(inFirstHalf));
        }
        if (bytes > peakBytes) {
            peakBytes = bytes;
            peakMessage = messages;
        }
        return true;
    }

    @Override
    public void onRow(Row row) {
        if (!ending) {
            delays.add(Spread.past(now, row.time()));
        }
    }

    private Counters counters() {
        return Objects.requireNonNull(counters);
    }
}
