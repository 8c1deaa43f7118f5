package io.weir.bench.experiment;

import io.weir.bench.experiment.OverheadEngine.Extra;
import io.weir.bench.experiment.OverheadEngine.Mode;
import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Probe;
import io.weir.bench.report.RecordJson;
import io.weir.bench.workload.Checksum;
import java.io.File;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * Feeds some engines in turns, so that a change in the machine's speed meets them all alike. Each has its own copy of
 * Weir's classes: with one copy, the compiler would make the bare engine pay for the others' branches and types.
 */
record OverheadProbe(JoinWorkload workload, Mode mode, List<Extra> extras, int turns)
        implements Probe<OverheadProbe.Result> {
    private static final int BURST = 100_000;
    private static final int BURSTS_PER_ROUND = 10;
    private static final int MOST_ROUNDS = 15;
    private static final int QUIET_COMPILING_MS = 50;

    /** The rate of the first engine, and each one's as a share of that. */
    record Result(double rate, List<Double> shares) {}

    @Override
    public Result run() throws IOException, ReflectiveOperationException {
        List<LongConsumer> engines = new ArrayList<>();
        for (Extra extra : extras) {
            engines.add(startApart(extra));
        }
        long warmUp = warmUp(engines);
        double[][] rates = new double[engines.size()][turns];
        for (int turn = 0; turn < turns; turn++) {
            for (int index = 0; index < rates.length; index++) {
                long startNs = System.nanoTime();
                engines.get(index).accept(BURST);
                rates[index][turn] = BURST * 1e9 / (double) (System.nanoTime() - startNs);
            }
        }
        Checksum expected = workload.expected(warmUp + (long) turns * BURST);
        List<Double> shares = new ArrayList<>();
        for (int index = 0; index < rates.length; index++) {
            RecordJson.parse(((Supplier<?>) engines.get(index)).get().toString(), Checksum.class)
                    .verify(expected, "Weir with " + extras.get(index).label);
            double[] own = rates[index];
            shares.add(new Median()
                    .evaluate(IntStream.range(0, turns)
                            .mapToDouble(turn -> own[turn] / rates[0][turn])
                            .toArray()));
        }
        return new Result(new Median().evaluate(rates[0]), shares);
    }

    /**
     * Goes on until the compiler has been quiet for two rounds, since one method can take it longer than a round. Returns
     * how many events each engine has had.
     */
    private long warmUp(List<LongConsumer> engines) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long sent = 0;
        for (int round = 0, quiet = 0; (quiet < 2 && round < MOST_ROUNDS) || sent < workload.fillEvents(); round++) {
            long beforeMs = compiler.getTotalCompilationTime();
            for (int burst = 0; burst < BURSTS_PER_ROUND; burst++, sent += BURST) {
                engines.forEach(engine -> engine.accept(BURST));
            }
            quiet = compiler.getTotalCompilationTime() - beforeMs < QUIET_COMPILING_MS ? quiet + 1 : 0;
        }
        return sent;
    }

    private LongConsumer startApart(Extra extra) throws IOException, ReflectiveOperationException {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader own = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        // Jackson finds the workload's class through the thread's loader.
        Thread.currentThread().setContextClassLoader(own);
        try {
            return own.loadClass(OverheadEngine.class.getName())
                    .asSubclass(LongConsumer.class)
                    .getConstructor(String.class, String.class, String.class)
                    .newInstance(RecordJson.line(workload), mode.name(), extra.name());
        } finally {
            Thread.currentThread().setContextClassLoader(OverheadProbe.class.getClassLoader());
        }
    }
}
