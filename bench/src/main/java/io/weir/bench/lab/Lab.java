package io.weir.bench.lab;

import io.weir.bench.report.MarkdownTable;
import io.weir.bench.report.RecordJson;
import io.weir.bench.report.Report;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Run;
import io.weir.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** The instruments that experiments share during one command. */
public final class Lab {
    private final LabSettings settings;
    private final List<String> tuning = new ArrayList<>(Jvm.TUNING);
    private final Jmh jmh;
    private final Map<ThroughputBenchmark.Trial, Throughput> throughputs = new HashMap<>();
    private final Map<Workload, Long> stateBytes = new HashMap<>();
    private final List<Comparison> comparisons = new ArrayList<>();
    private @Nullable Jmh otherJmh;

    public Lab(LabSettings settings) {
        this.settings = settings;
        tuning.addAll(settings.jvmFlags);
        jmh = new Jmh(Jvm.flags(tuning), settings.profilers, UnaryOperator.identity());
    }

    public LabSettings settings() {
        return settings;
    }

    public Jmh jmh() {
        return jmh;
    }

    public Report.Environment environment(String command) throws InterruptedException {
        return Machine.describe(command, tuning);
    }

    /** Has each of Weir's rates from now on measured on another build too. */
    public void compareWith(OtherBuild build) {
        otherJmh = new Jmh(Jvm.flags(tuning), settings.profilers, build::replaceIn);
    }

    /** The comparisons since the last call, if there were any. */
    public Optional<MarkdownTable> takeComparisons() {
        Optional<MarkdownTable> table =
                comparisons.isEmpty() ? Optional.empty() : Optional.of(Comparison.table(comparisons));
        comparisons.clear();
        return table;
    }

    /** Tells the user what is going on; standard output is kept for results. */
    public void progress(String what) {
        System.err.println("  " + what);
    }

    /** A contender's steady rate, with its answer checked. Experiments that ask for the same one share it. */
    public Throughput throughput(Workload workload, Entrant entrant) throws IOException, RunnerException {
        ThroughputBenchmark.Trial trial = new ThroughputBenchmark.Trial(
                workload, entrant, settings.fillLimit().toSeconds());
        if (otherJmh != null && entrant.role() == Entrant.Role.WEIR) {
            return compare(trial, otherJmh);
        }
        Throughput known = throughputs.get(trial);
        if (known == null) {
            progress(entrant.label());
            known = measure(jmh, trial);
            throughputs.put(trial, known);
        }
        return known;
    }

    /** The most memory that Weir uses on a workload when it has room to spare, bookkeeping included. */
    public long stateBytes(Workload workload) {
        return stateBytes.computeIfAbsent(workload, Lab::measureState);
    }

    /** Runs a probe in a new JVM with the usual flags. */
    public <R> R fork(Probe<R> probe, Class<R> type) throws IOException, InterruptedException {
        return fork(probe, type, Jvm.TUNING);
    }

    /** Runs a probe in a new JVM with other heap and collector flags. */
    public <R> R fork(Probe<R> probe, Class<R> type, List<String> heapFlags) throws IOException, InterruptedException {
        Path result = Files.createTempFile("probe", ".json");
        List<String> flags = new ArrayList<>(heapFlags);
        flags.addAll(settings.jvmFlags);
        Process jvm = new ProcessBuilder(
                        Jvm.command(flags, ProbeMain.class.getName(), RecordJson.line(probe), result.toString()))
                .inheritIO()
                .start();
        if (jvm.waitFor() != 0) {
            throw new IllegalStateException(probe.getClass().getSimpleName() + " failed with exit " + jvm.exitValue());
        }
        return RecordJson.read(result, type);
    }

    private Throughput measure(Jmh build, ThroughputBenchmark.Trial trial) throws IOException, RunnerException {
        return Throughput.measure(build, trial, settings.span(800));
    }

    /** Returns this build's last round. */
    private Throughput compare(ThroughputBenchmark.Trial trial, Jmh other) throws IOException, RunnerException {
        String label = trial.entrant().label();
        comparisons.add(Comparison.inTurns(label, settings.rounds, isOther -> {
            progress(label + (isOther ? ", on the other build" : ", on this build"));
            Throughput run = measure(isOther ? other : jmh, trial);
            if (!isOther) {
                throughputs.put(trial, run);
            }
            return run.eventsPerSecond();
        }));
        return Objects.requireNonNull(throughputs.get(trial));
    }

    private static long measureState(Workload workload) {
        // Some bookkeeping grows with the cap, so a first fill only finds a cap that is not wasteful.
        long roughly;
        try (Run run = filled(workload, workload.ampleCapBytes())) {
            roughly = peakBytes(run);
        }
        try (Run run = filled(workload, 2 * roughly + (1 << 20))) {
            run.feed(Math.max(2 * workload.fillEvents(), 500_000));
            run.finish().verify();
            return peakBytes(run);
        }
    }

    private static Run filled(Workload workload, long capBytes) {
        Run run = new Run(workload, Entrant.weir("weir", "Weir", new Deployment(capBytes, Deployment.Store.NONE, 0)));
        run.fill();
        return run;
    }

    private static long peakBytes(Run run) {
        return run.contender().counters().orElseThrow().peakMemoryBytes();
    }
}
