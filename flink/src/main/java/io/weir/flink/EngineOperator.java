package io.weir.flink;

import io.weir.Key;
import io.weir.Message;
import io.weir.Op;
import io.weir.Row;
import io.weir.internal.engine.FrozenGroups;
import io.weir.internal.engine.GroupedShard;
import io.weir.internal.engine.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/**
 * One subtask's engine. Its state is Flink's raw keyed state, one snapshot for each key group, so no state backend sees
 * an event. Inputs are numbered from zero.
 */
abstract class EngineOperator<K, R extends Row, O> extends AbstractStreamOperator<O> {
    private static final long serialVersionUID = 1;

    private final transient Setup<K, R, O> setup;
    private final transient Recipe<R> recipe;
    private final transient KeyCodec<K> keys;
    private final transient Timescale timescale;
    private final transient Message message = new Message();
    private final transient Downstream<K, R, O> downstream;
    private final transient KeyGroupRange groups;
    private final int maxParallelism;

    // By input.
    private final boolean[] readsRefusals;
    private final Op[] lastControl;

    private transient @Nullable GroupedShard shard;

    EngineOperator(StreamOperatorParameters<O> parameters, Setup<K, R, O> setup, List<Inlet<K, ?>> inlets) {
        super(parameters);
        this.setup = setup;
        recipe = setup.recipe().get();
        timescale = new Timescale(recipe.plan());
        ClassLoader loader = parameters.getContainingTask().getUserCodeClassLoader();
        keys = new KeyCodec<>(setup.keys(), config.getStateKeySerializer(loader));
        downstream = new Downstream<>(output, setup.rows(), keys, timescale, message);
        TaskInfo task = parameters.getContainingTask().getEnvironment().getTaskInfo();
        maxParallelism = task.getMaxNumberOfParallelSubtasks();
        groups = KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                maxParallelism, task.getNumberOfParallelSubtasks(), task.getIndexOfThisSubtask());
        lastControl = new Op[inlets.size()];
        Arrays.fill(lastControl, Op.ADVANCE);
        readsRefusals = new boolean[inlets.size()];
        for (int input = 0; input < readsRefusals.length; input++) {
            readsRefusals[input] =
                    config.getTypeSerializerSideOut(inlets.get(input).refusals(), loader) != null;
        }
    }

    @Override
    public final void initializeState(StateInitializationContext context) throws Exception {
        AlignedCheckpoints.checkInTask(getContainingTask().getEnvironment().getJobConfiguration());
        // There are no timers, and some backends would claim the raw keyed state for them all the same.
        timeServiceManager = null;
        GroupedShard.Groups held = new GroupedShard.Groups(groups.getNumberOfKeyGroups(), key -> groupOf(key, keys));
        shard = GroupedShard.open(recipe, setup.memoryBytes(), setup.spill().apply(scratch()), held, downstream);
        shard.restore(target -> load(context, target), scratch());
        CounterMetrics.register(shard.counters(), getMetricGroup().addGroup("weir"));
    }

    @Override
    public final void prepareSnapshotPreBarrier(long checkpointId) {
        shard().drain();
        announceIdleness();
    }

    @Override
    public final OperatorSnapshotFutures snapshotState(
            long checkpointId, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams)
            throws Exception {
        KeyCodec<K> ownKeys = keys.copy();
        Map<String, String> label = StateLabel.of(keys, setup.stage());
        FrozenGroups frozen = shard().freeze(scratch());
        try {
            OperatorSnapshotFutures futures = super.snapshotState(checkpointId, timestamp, options, streams);
            futures.setKeyedStateRawFuture(new Upload(frozen, groups, label, key -> groupOf(key, ownKeys), streams)
                    .toAsyncSnapshotFutureTask(getContainingTask().getCancelables()));
            return futures;
        } catch (Exception e) {
            frozen.close();
            throw e;
        }
    }

    @Override
    public final void close() throws Exception {
        GroupedShard open = shard;
        shard = null;
        try (open) {
            super.close();
        }
    }

    @Override
    protected final boolean isUsingCustomRawKeyedState() {
        return true;
    }

    /** Spares each element the state backend's hashing of its key. */
    @Override
    public final boolean hasKeyContext1() {
        return false;
    }

    @Override
    public final boolean hasKeyContext2() {
        return false;
    }

    @Override
    protected final void processWatermarkStatus(WatermarkStatus status, int input) {
        control(input, status.isIdle() ? Op.IDLE : Op.ADVANCE, Long.MIN_VALUE);
    }

    final <T> void accept(int input, Inlet<K, T> inlet, StreamRecord<T> element) throws Exception {
        K key = inlet.keys().getKey(element.getValue());
        inlet.encoder().encode(element.getValue(), message.clear());
        keys.encode(key, message);
        downstream.beginElement(key, readsRefusals[input]);
        shard().accept(input, message);
        downstream.endElement(element, inlet.refusals());
    }

    final void advance(int input, Watermark watermark) {
        if (watermark.getTimestamp() == Long.MAX_VALUE) {
            end(input);
        } else {
            control(input, Op.ADVANCE, timescale.after(watermark.getTimestamp()));
        }
    }

    final void end(int input) {
        control(input, Op.FINISH, Long.MIN_VALUE);
    }

    private void control(int input, Op op, long time) {
        if (lastControl[input] != Op.FINISH) {
            lastControl[input] = op;
            shard().control(input, op, time);
            announceIdleness();
        }
    }

    /** The output is idle while no input is active and some have not finished. */
    private void announceIdleness() {
        boolean anyActive = false;
        boolean anyIdle = false;
        for (Op last : lastControl) {
            anyActive |= last == Op.ADVANCE;
            anyIdle |= last == Op.IDLE;
        }
        downstream.setIdle(anyIdle && !anyActive);
    }

    /** Each pass over the inputs opens their streams anew. */
    private void load(StateInitializationContext context, GroupedShard target) throws IOException {
        for (KeyGroupStatePartitionStreamProvider saved : context.getRawKeyedStateInputs()) {
            target.load(
                    saved.getKeyGroupId() - groups.getStartKeyGroup(),
                    saved.getStream(),
                    label -> StateLabel.check(label, keys, setup.stage(), getUserCodeClassloader()));
        }
    }

    /** The place of a key's group among this subtask's. */
    private int groupOf(Key key, KeyCodec<K> codec) {
        int group = KeyGroupRangeAssignment.computeKeyGroupForKeyHash(codec.hash(key), maxParallelism);
        if (!groups.contains(group)) {
            throw new IllegalStateException("the key " + codec.decode(key) + " is not in this subtask's key groups: "
                    + "equal keys need equal hash codes in every JVM, and the key selector must be deterministic");
        }
        return group - groups.getStartKeyGroup();
    }

    /** Subtasks take the task manager's temporary directories in turn. */
    private Path scratch() {
        Environment environment = getContainingTask().getEnvironment();
        String[] directories = environment.getTaskManagerInfo().getTmpDirectories();
        return Path.of(directories[environment.getTaskInfo().getIndexOfThisSubtask() % directories.length]);
    }

    private GroupedShard shard() {
        if (shard == null) {
            throw new IllegalStateException("the operator is not open");
        }
        return shard;
    }
}
