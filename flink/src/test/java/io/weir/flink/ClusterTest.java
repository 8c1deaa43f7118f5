package io.weir.flink;

import static io.weir.flink.SubtaskTest.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs every {@link Scenario} in one job on a cluster in this JVM, and compares with the single-JVM answer. */
@Timeout(180)
class ClusterTest {
    private static final String LOOPBACK = "127.0.0.1";
    private static final long AMPLE = 4 << 20;
    private static final long TIGHT = 24 << 10;

    private static final List<Scenario<?, ?>> JOINS = Scenario.ALL.subList(0, 2);
    private static final Map<String, Map<String, Integer>> EXPECTED = new HashMap<>();

    @TempDir
    static Path directory;

    private static InMemoryReporter metrics;
    private static MiniCluster cluster;
    private static int killed;

    // With checkpoints on, Flink restarts for ever by default, and a failed assertion would look like a hang.
    private final Configuration settings = new Configuration()
            .set(CoreOptions.DEFAULT_PARALLELISM, 1)
            .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    private JobID job;

    @BeforeAll
    static void startCluster() throws Exception {
        metrics = InMemoryReporter.create();
        Configuration addresses = new Configuration()
                .set(JobManagerOptions.ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(CoreOptions.TMP_DIRS, directory.toString());
        cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(metrics.addToConfiguration(addresses))
                .withRandomPorts()
                .setNumSlotsPerTaskManager(4)
                .build());
        cluster.start();
        for (Scenario<?, ?> scenario : Scenario.ALL) {
            List<String> lines = scenario.inOneJvm(Tick.STRAGGLING);
            assertTrue(lines.stream().anyMatch(line -> line.startsWith("!DUPLICATE")));
            assertEquals(scenario.inputs() == 1, lines.stream().anyMatch(line -> line.startsWith("!LATE")));
            EXPECTED.put(scenario.name(), Ledger.net(lines));
        }
    }

    @AfterEach
    void endJob() throws Exception {
        if (job != null && !cluster.getJobStatus(job).get().isGloballyTerminalState()) {
            cluster.cancelJob(job).get();
            cluster.requestJobResult(job).get();
        }
    }

    @AfterAll
    static void stopCluster() throws Exception {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void givesTheSingleJvmAnswer(int parallelism) throws Exception {
        submit(parallelism, AMPLE, Tick.COUNT);
        assertSingleJvmAnswer();
    }

    @Test
    void recoversExactlyOnceFromATaskManagerKilledWhileSpilling() throws Exception {
        takeCheckpoints();
        settings.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 3)
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(100));
        submit(2, TIGHT, 4_000);
        awaitOffered(4_000);
        cluster.triggerCheckpoint(job).get();
        GatedSource.gate = 6_000;
        awaitOffered(6_000);
        for (Scenario<?, ?> scenario : Scenario.ALL) {
            assertTrue(metric(scenario, "spillBytes") > 0, scenario.name() + " has not spilled");
            assertEquals(2 * TIGHT, metric(scenario, "memoryCapBytes"));
            assertTrue(metric(scenario, "peakMemoryBytes") <= 2 * TIGHT);
        }

        cluster.terminateTaskManager(killed++).get();
        cluster.startTaskManager();
        GatedSource.gate = Tick.COUNT;

        assertSingleJvmAnswer();
        assertRestored();
    }

    @Test
    void savepointsRescaleFromTwoToThreeToOne() throws Exception {
        submit(2, TIGHT, 3_500);
        awaitOffered(3_500);
        stopWithSavepoint(SavepointFormatType.CANONICAL);
        submit(3, AMPLE, 6_000);
        awaitOffered(6_000 - 3_500);
        stopWithSavepoint(SavepointFormatType.NATIVE);
        submit(1, 4 * TIGHT, Tick.COUNT);

        assertSingleJvmAnswer();
        assertRestored();
    }

    @Test
    void aPipelineGivesTheSingleJvmAnswerAcrossASavepoint() throws Exception {
        stopPipeline(3, 4_500);
        assertPipelineCarriesOn(1);
    }

    /** The file never changes, and so neither does the scenario. {@code -Dweir.writeFixtures} writes it if it is missing. */
    @Test
    void aPipelineCarriesOnFromItsStoredSavepoint() throws Exception {
        Path stored = Path.of("src/test/resources/state/v1/pipeline.zip");
        if (System.getProperty("weir.writeFixtures") != null && !Files.exists(stored)) {
            stopPipeline(1, 2_800);
            try (FileSystem zip = FileSystems.newFileSystem(stored, Map.of("create", true))) {
                copyFiles(Path.of(URI.create(settings.get(StateRecoveryOptions.SAVEPOINT_PATH))), zip.getPath(""));
            }
        }
        Path savepoint = Files.createTempDirectory(directory, "stored");
        try (FileSystem zip = FileSystems.newFileSystem(stored)) {
            copyFiles(zip.getPath(""), savepoint);
        }
        settings.set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint.toUri().toString());
        assertPipelineCarriesOn(3);
    }

    private static void copyFiles(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.list(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(file.getFileName().toString()));
            }
        }
    }

    private void stopPipeline(int parallelism, long gate) throws Exception {
        submitPipeline(parallelism, gate);
        await(() -> metrics.findMetrics(job, "\\.bars\\.\\d+\\.weir\\.rows$").values().stream()
                .anyMatch(rows -> ((Counter) rows).getCount() > 0));
        awaitRunning();
        stopWithSavepoint(SavepointFormatType.CANONICAL);
    }

    private void assertPipelineCarriesOn(int parallelism) throws Exception {
        submitPipeline(parallelism, Tick.COUNT);
        awaitSuccess();
        assertTrue(Ledger.RESTORED_LINES.get(PipelineScenario.NAME) > 0);
        assertEquals(Ledger.net(PipelineScenario.inOneJvm()), Ledger.net(Ledger.LINES.get(PipelineScenario.NAME)));
    }

    private void submitPipeline(int parallelism, long gate) throws Exception {
        GatedSource.gate = gate;
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings);
        DataStream<Tick> left = source(env, "left", index -> Tick.STRAGGLING.get(index.intValue()));
        DataStream<Tick> right = source(env, "right", index -> Tick.RIGHT.get(index.intValue()));
        env.setParallelism(parallelism);
        PipelineScenario.addTo(left, right);
        submit(env);
    }

    @Test
    void unalignedCheckpointsAreRefusedByName() {
        takeCheckpoints();
        settings.set(CheckpointingOptions.ENABLE_UNALIGNED, true);
        String refusal = assertThrows(IllegalArgumentException.class, () -> submit(2, AMPLE, Tick.COUNT))
                .getMessage();
        assertTrue(refusal.contains(CheckpointingOptions.ENABLE_UNALIGNED.key()), refusal);
    }

    @Test
    void unalignedCheckpointsTurnedOnAfterwardsFailTheJobWithNoRestart() throws Exception {
        takeCheckpoints();
        settings.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
        StreamExecutionEnvironment env = build(JOINS, 1, AMPLE, Tick.COUNT);
        env.getCheckpointConfig().enableUnalignedCheckpoints();
        submit(env);
        assertFails(JobExecutionException.class, CheckpointingOptions.ENABLE_UNALIGNED.key(), this::awaitSuccess);
    }

    @Test
    void aCheckpointTakenInMidStreamRescalesFromThreeToTwo() throws Exception {
        takeCheckpoints();
        submit(3, TIGHT, 3_000);
        awaitOffered(3_000);
        GatedSource.gate = Tick.COUNT - 1;
        settings.set(
                StateRecoveryOptions.SAVEPOINT_PATH,
                cluster.triggerCheckpoint(job).get());
        endJob();
        submit(2, AMPLE, Tick.COUNT);

        assertSingleJvmAnswer();
        assertRestored();
    }

    @Test
    void metricsHaveTheirDocumentedNames() throws Exception {
        submit(JOINS, 1, AMPLE, 1);
        await(() -> metric(JOINS.get(0), "offered") == 2);
        String documented = Files.readAllLines(Path.of("../docs/flink.md")).stream()
                .filter(line -> line.startsWith("| counters |") || line.startsWith("| gauges |"))
                .collect(Collectors.joining());
        assertEquals(
                Pattern.compile("`(\\w+)`")
                        .matcher(documented)
                        .results()
                        .map(name -> name.group(1))
                        .sorted()
                        .toList(),
                metrics.findMetrics(job, "\\.outer\\.0\\.weir\\.").keySet().stream()
                        .map(name -> name.substring(name.lastIndexOf('.') + 1))
                        .sorted()
                        .toList());
    }

    @Test
    void batchExecutionGivesTheSameJoins() throws Exception {
        settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
        // There are no watermarks in a batch, so only what has no late events can agree.
        submit(JOINS, 2, AMPLE, Tick.COUNT);
        assertSingleJvmAnswer(JOINS);
    }

    /** Only when the test asks for one. */
    private void takeCheckpoints() {
        settings.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofDays(1))
                .set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, Duration.ofDays(1))
                .set(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH, false)
                .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, directory.toUri() + "checkpoints")
                .set(
                        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    }

    private void stopWithSavepoint(SavepointFormatType format) throws Exception {
        String path = cluster.stopWithSavepoint(job, directory.toUri() + "savepoints", false, format)
                .get();
        cluster.requestJobResult(job).get();
        settings.set(StateRecoveryOptions.SAVEPOINT_PATH, path);
    }

    private void submit(int parallelism, long cap, long gate) throws Exception {
        submit(Scenario.ALL, parallelism, cap, gate);
    }

    private void submit(List<Scenario<?, ?>> scenarios, int parallelism, long cap, long gate) throws Exception {
        submit(build(scenarios, parallelism, cap, gate));
    }

    private void submit(StreamExecutionEnvironment env) throws Exception {
        job = cluster.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
    }

    private StreamExecutionEnvironment build(List<Scenario<?, ?>> scenarios, int parallelism, long cap, long gate) {
        GatedSource.gate = gate;
        Ledger.LINES.clear();
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings);
        DataStream<Tick> left = source(env, "left", index -> Tick.LEFT.get(index.intValue()));
        DataStream<Tick> right = source(env, "right", index -> Tick.RIGHT.get(index.intValue()));
        DataStream<Tick> straggling = source(env, "straggling", index -> Tick.STRAGGLING.get(index.intValue()));
        scenarios.forEach(scenario -> scenario.addTo(left, right, straggling, parallelism, cap));
        return env;
    }

    private static DataStream<Tick> source(StreamExecutionEnvironment env, String name, MapFunction<Long, Tick> tape) {
        return env.fromSource(new GatedSource(), WatermarkStrategy.noWatermarks(), name)
                .uid(name)
                .map(tape, TypeInformation.of(Tick.class))
                .assignTimestampsAndWatermarks(WatermarkStrategy.forGenerator(context -> new AfterEachEvent())
                        .withTimestampAssigner((tick, unused) -> tick.time()));
    }

    private void assertSingleJvmAnswer() throws Exception {
        assertSingleJvmAnswer(Scenario.ALL);
    }

    private void assertSingleJvmAnswer(List<Scenario<?, ?>> scenarios) throws Exception {
        awaitSuccess();
        for (Scenario<?, ?> scenario : scenarios) {
            Map<String, Integer> expected = EXPECTED.get(scenario.name());
            Map<String, Integer> actual = Ledger.net(Ledger.LINES.get(scenario.name()));
            expected.forEach((line, count) -> assertEquals(count, actual.get(line), scenario.name() + ": " + line));
            assertEquals(expected.size(), actual.size(), scenario.name());
        }
    }

    private void awaitSuccess() throws Exception {
        cluster.requestJobResult(job).get().toJobExecutionResult(getClass().getClassLoader());
    }

    private static void assertRestored() {
        Scenario.ALL.forEach(scenario -> assertTrue(Ledger.RESTORED_LINES.get(scenario.name()) > 0));
    }

    private void awaitOffered(long fromEachSource) throws Exception {
        for (Scenario<?, ?> scenario : Scenario.ALL) {
            await(() -> metric(scenario, "offered") == fromEachSource * scenario.inputs());
        }
        awaitRunning();
    }

    /** A checkpoint is declined until the tasks downstream have started too. */
    private void awaitRunning() throws Exception {
        await(() -> cluster.getArchivedExecutionGraph(job).get().getAllVertices().values().stream()
                .flatMap(vertex -> Arrays.stream(vertex.getTaskVertices()))
                .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING));
    }

    private void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            if (cluster.getJobStatus(job).get().isGloballyTerminalState()) {
                awaitSuccess();
                throw new AssertionError("the job ended early");
            }
            Thread.sleep(20);
        }
    }

    /** Summed over the subtasks. */
    private long metric(Scenario<?, ?> scenario, String name) {
        return metrics.findMetrics(job, "\\." + scenario.name() + "\\.\\d+\\.weir\\." + name + "$").values().stream()
                .mapToLong(
                        each -> each instanceof Counter total ? total.getCount() : (Long) ((Gauge<?>) each).getValue())
                .sum();
    }

    /** Gives the watermarks of one JVM, so that the same events are late. */
    private static final class AfterEachEvent implements WatermarkGenerator<Tick> {
        @Override
        public void onEvent(Tick tick, long timestamp, WatermarkOutput output) {
            output.emitWatermark(new Watermark(timestamp - 1));
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }
}
