package io.weir.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Keeps a job's output in its checkpoints, as a transactional sink would. A line starts with {@code +} for a row,
 * {@code -} for a retraction, {@code !} for a refusal, or {@code >} and a key for an event whose place in that key's
 * order counts.
 */
final class Ledger extends ProcessFunction<String, String> implements CheckpointedFunction {
    private static final long serialVersionUID = 1;

    /** By name, the lines of the latest attempt. Read once the job has ended. */
    static final Map<String, List<String>> LINES = new ConcurrentHashMap<>();

    static final Map<String, Integer> RESTORED_LINES = new ConcurrentHashMap<>();

    private final String name;
    private transient List<String> lines;
    private transient ListState<String> state;

    Ledger(String name) {
        this.name = name;
    }

    /** What must not depend on how a plan is run. */
    static Map<String, Integer> net(List<String> lines) {
        Map<String, Integer> net = new TreeMap<>();
        Map<String, Integer> released = new TreeMap<>();
        for (String line : lines) {
            String text = line.substring(1);
            if (line.startsWith(">")) {
                text += " as number " + released.merge(line.split(" ", 2)[0], 1, Integer::sum);
            }
            net.merge(text, line.startsWith("-") ? -1 : 1, (one, other) -> one + other == 0 ? null : one + other);
        }
        return net;
    }

    @Override
    public void processElement(String line, Context context, Collector<String> out) {
        long watermark = context.timerService().currentWatermark();
        if (!line.startsWith("!") && context.timestamp() <= watermark) {
            throw new AssertionError(line + " at " + context.timestamp() + " is behind the watermark " + watermark);
        }
        lines.add(line);
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        state = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("lines", Types.STRING));
        lines = new ArrayList<>();
        state.get().forEach(lines::add);
        RESTORED_LINES.put(name, lines.size());
        LINES.put(name, lines);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        state.update(lines);
    }
}
