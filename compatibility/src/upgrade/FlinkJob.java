import io.weir.Plan;
import io.weir.Row;
import io.weir.Side;
import io.weir.Window;
import io.weir.flink.Encoder;
import io.weir.flink.FlinkEngine;
import io.weir.flink.Input;
import io.weir.flink.RowFunction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** As {@link Snapshots}, in one Flink job. The first part ends with a savepoint, and the rest has another parallelism. */
final class FlinkJob {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Path SAVEPOINT_NAME = Path.of("savepoint.txt");

    private static final AtomicInteger ASKED = new AtomicInteger();

    private FlinkJob() {}

    public static void main(String[] args) throws Exception {
        boolean isFirst = args[0].equals("first");
        boolean isRest = args[0].equals("rest");
        Configuration settings = new Configuration()
                .set(CoreOptions.DEFAULT_PARALLELISM, 1)
                .set(JobManagerOptions.ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK);
        if (isRest) {
            settings.set(StateRecoveryOptions.SAVEPOINT_PATH, Files.readString(SAVEPOINT_NAME));
        }

        StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings);
        // The first part's source falls silent halfway, and still takes part in a savepoint.
        RateLimiterStrategy<NumberSequenceSplit> gate =
                parallelism -> count -> isFirst && ASKED.addAndGet(count) > Ticks.COUNT / 2
                        ? new CompletableFuture<>()
                        : CompletableFuture.completedFuture(null);
        DataGeneratorSource<Long> numbers = new DataGeneratorSource<>(n -> n, Ticks.COUNT, gate, Types.LONG);
        WatermarkStrategy<Long> watermarks =
                WatermarkStrategy.<Long>forMonotonousTimestamps().withTimestampAssigner((n, unused) -> Ticks.time(n));
        DataStream<Long> ticks = env.fromSource(numbers, watermarks, "ticks").uid("ticks");
        Ticks.PLANS.forEach((name, plan) -> add(name, plan, ticks, isRest ? 2 : 1));

        try (MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .withRandomPorts()
                .setNumSlotsPerTaskManager(2)
                .build())) {
            cluster.start();
            JobID job =
                    cluster.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
            CompletableFuture<JobResult> result = cluster.requestJobResult(job);
            while (isFirst && !result.isDone() && !isAtTheGate(cluster, job)) {
                Thread.sleep(50);
            }
            if (isFirst && !result.isDone()) {
                String directory = Path.of("savepoints").toUri().toString();
                Files.writeString(
                        SAVEPOINT_NAME,
                        cluster.stopWithSavepoint(job, directory, false, SavepointFormatType.CANONICAL)
                                .get());
            }
            result.get().toJobExecutionResult(FlinkJob.class.getClassLoader());
        }
    }

    /** A savepoint is declined until every task has started. */
    private static boolean isAtTheGate(MiniCluster cluster, JobID job) throws InterruptedException, ExecutionException {
        return ASKED.get() > Ticks.COUNT / 2
                && cluster.getArchivedExecutionGraph(job).get().getAllVertices().values().stream()
                        .flatMap(vertex -> Arrays.stream(vertex.getTaskVertices()))
                        .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING);
    }

    private static <R extends Row> void add(String name, Plan<R> plan, DataStream<Long> ticks, int parallelism) {
        boolean hasValue = plan instanceof Window;
        Encoder<Long> encoder = (n, message) -> Ticks.encode(n, hasValue, message);
        RowFunction<String, R, String> lines =
                (key, row, out) -> out.collect(name + " " + key + " " + Ticks.describe(row));
        FlinkEngine.Builder<R> builder = FlinkEngine.builder(plan).memory(1 << 20);
        (plan.sources(Side.RIGHT) > 0
                        ? builder.apply(
                                input(ticks.filter(Ticks::isLeft), encoder),
                                input(ticks.filter(n -> !Ticks.isLeft(n)), encoder),
                                lines,
                                Types.STRING)
                        : builder.apply(input(ticks, encoder), lines, Types.STRING))
                .uid(name)
                .setParallelism(parallelism)
                .print();
    }

    private static Input<String, Long> input(DataStream<Long> ticks, Encoder<Long> encoder) {
        return Input.of(ticks.keyBy(Ticks::key, Types.STRING), encoder);
    }
}
