package io.weir.bench.latency;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.Probe;
import io.weir.bench.lab.WarmUp;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;

/**
 * Fills a contender's state and warms it up, then makes one pass at each rate until one fails.
 *
 * @param writeback whether the kernel is made to write dirty pages out again and again during the passes
 * @param stalledEvents the length of a stall that Weir must spill in, and recover from, before the passes
 * @param busyNs the least time that a call is kept busy for
 */
public record LatencyProbe(
        JoinWorkload workload,
        Entrant entrant,
        List<Long> rates,
        long passMillis,
        Mode mode,
        boolean writeback,
        int stalledEvents,
        long busyNs) {

    /** What a pass times. */
    public enum Mode {
        /** Rows and calls. */
        ROWS,
        /** Calls alone, so that they hold none of the rig's own work. */
        CALLS
    }

    public LatencyProbe(JoinWorkload workload, Entrant entrant, List<Long> rates, long passMillis, Mode mode) {
        this(workload, entrant, rates, passMillis, mode, false, 0, 0);
    }

    public LatencyProbe withWriteback(boolean forced) {
        return new LatencyProbe(workload, entrant, rates, passMillis, mode, forced, stalledEvents, busyNs);
    }

    public LatencyProbe afterStall(int events) {
        return new LatencyProbe(workload, entrant, rates, passMillis, mode, writeback, events, busyNs);
    }

    public LatencyProbe busyFor(long nanos) {
        return new LatencyProbe(workload, entrant, rates, passMillis, mode, writeback, stalledEvents, nanos);
    }

    public LatencyProbe lasting(long millis) {
        return new LatencyProbe(workload, entrant, rates, millis, mode, writeback, stalledEvents, busyNs);
    }

    /** The passes, and what to check the answer against. */
    record Result(List<Pass> passes, Run.Receipt receipt) {}

    /** Runs in a new JVM, and checks the answer. */
    public List<Pass> measure(Lab lab) throws IOException, InterruptedException {
        return measureInTurn(lab, List.of(this));
    }

    /** Runs probes of one contender in one new JVM, checks their answers, and returns all their passes. */
    public static List<Pass> measureInTurn(Lab lab, List<LatencyProbe> probes)
            throws IOException, InterruptedException {
        lab.progress(probes.get(0).entrant().label());
        List<Pass> passes = new ArrayList<>();
        for (Result result : lab.fork(new InTurn(probes), Results.class).each()) {
            result.receipt().verify();
            passes.addAll(result.passes());
        }
        return passes;
    }

    record Results(List<Result> each) {}

    record InTurn(List<LatencyProbe> probes) implements Probe<Results> {
        @Override
        public Results run() throws IOException, InterruptedException {
            List<Result> results = new ArrayList<>();
            for (LatencyProbe probe : probes) {
                System.gc(); // The last probe's engine goes now, and not during a pass.
                results.add(probe.run());
            }
            return new Results(results);
        }
    }

    private Result run() throws IOException, InterruptedException {
        try (Rig rig = new Rig(workload, entrant, System::nanoTime)) {
            rig.run().fill();
            if (stalledEvents > 0) {
                stallAndRecover(rig.run());
            }
            if (busyNs > 0) {
                rig.inEachCall(this::stayBusy);
            }

            List<Pass> passes = writeback ? Writeback.during(() -> climb(rig)) : climb(rig);
            return new Result(passes, rig.run().finish());
        }
    }

    private List<Pass> climb(Rig rig) {
        WarmUp.before(passMillis, millis -> pass(rig, rates.get(0), millis));
        List<Pass> passes = new ArrayList<>();
        for (long rate : rates) {
            Pass pass = pass(rig, rate, passMillis);
            passes.add(pass);
            if (pass.failed()) {
                break;
            }
        }
        return passes;
    }

    private void stallAndRecover(Run run) {
        run.feedThroughStall(stalledEvents);
        run.feed(stalledEvents);
        if (run.contender().counters().orElseThrow().peakSpillBytes() == 0) {
            throw new IllegalStateException("the stall was too short to make Weir spill");
        }
    }

    private void stayBusy(long sinceNs) {
        long nowNs = System.nanoTime();
        while (nowNs - sinceNs < busyNs) {
            nowNs = System.nanoTime();
        }
    }

    private Pass pass(Rig rig, long rate, long millis) {
        long count = rate * millis / 1_000;
        LongBinaryOperator trigger = entrant.role() == Entrant.Role.FLOOR
                ? Math::max
                : Triggers.of(workload, rig.run().events(), count);
        return rig.pass(rate, count, mode == Mode.CALLS ? null : trigger);
    }
}
