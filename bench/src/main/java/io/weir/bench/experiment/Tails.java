package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Cap;
import io.weir.bench.lab.Lab;
import io.weir.bench.latency.LatencyProbe;
import io.weir.bench.latency.LatencyProbe.Mode;
import io.weir.bench.latency.Pass;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Entrant;
import java.io.IOException;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What the experiments on the tail share: one long open-loop pass at a time, and targets that compare two. */
final class Tails {
    static final Cap TENTH = new Cap(1, 10);

    private Tails() {}

    static LatencyProbe probe(Lab lab, JoinWorkload workload, Entrant entrant, long rate, Mode mode) {
        return new LatencyProbe(workload, entrant, List.of(rate), lab.settings().tailMillis(), mode);
    }

    static Pass measure(Lab lab, LatencyProbe probe) throws IOException, InterruptedException {
        return probe.measure(lab).get(0);
    }

    /** The length of a run that no target rests on: a twelfth of the others', and at least a second. */
    static long briefMillis(Lab lab) {
        return Math.max(1, lab.settings().tailMillis() / 12_000) * 1_000;
    }

    static Entrant inMemory(JoinWorkload workload) {
        return Entrant.weir("weir", "Weir, in memory", Deployment.inMemory(workload));
    }

    static void describeRuns(Lab lab, Section section) {
        section.text("Each run lasts %d s.", lab.settings().tailMillis() / 1_000);
    }

    static double responseP99(Pass pass) {
        return pass.response().nanosAt(99);
    }

    /** A run that missed its rate meets no target, and is no yardstick for one. */
    static void atMost(Section section, String what, double goal, Pass pass, Pass base, ToDoubleFunction<Pass> figure) {
        if (pass.failed() || base.failed()) {
            section.target(what, "at most " + Figures.ratio(goal), "a run missed its rate", false);
        } else {
            section.ratioAtMost(what, goal, figure.applyAsDouble(pass) / figure.applyAsDouble(base));
        }
    }
}
