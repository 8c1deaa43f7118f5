package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.latency.LatencyProbe;
import io.weir.bench.latency.LatencyProbe.Mode;
import io.weir.bench.latency.LatencyTable;
import io.weir.bench.latency.Pass;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import java.io.IOException;
import java.util.Set;

/** What a call costs once a spill is over, against an engine that never spilled. */
final class Recovery implements Experiment {
    private static final JoinWorkload WORKLOAD = JoinWorkload.TICKS;
    private static final long CAP_BYTES = 16 << 20;
    private static final int STALLED_EVENTS = 1_000_000;
    private static final double GOAL = 1.2;

    @Override
    public String title() {
        return "The cost of a call after a spill";
    }

    @Override
    public Set<String> flags() {
        return Set.of("--rate", "--seconds");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        long rate = lab.settings().rate(1_000_000);
        section.text("""
                The time inside one call on `ticks`, under a cap of %s that its state fits. Before the run, the right
                side stalls for %s events, so that Weir spills; then it catches up, and as many events again pass. The
                cost is the mean, and includes one reading of the clock.
                """, Figures.size((double) CAP_BYTES), Figures.count(STALLED_EVENTS));
        Tails.describeRuns(lab, section);
        LatencyTable table = new LatencyTable("contender", "before the run", "events/s", "mean");
        // An engine that never spills touches no store, and has nothing to write back.
        Pass base = measure(lab, Tails.probe(lab, WORKLOAD, Disk.ALL.get(0).weir(CAP_BYTES), rate, Mode.CALLS), table);
        for (Disk disk : Disk.ALL) {
            LatencyProbe probe = Tails.probe(lab, WORKLOAD, disk.weir(CAP_BYTES), rate, Mode.CALLS)
                    .withWriteback(disk.writeback());
            // Each has a JVM of its own, so that code compiled for the spill counts against the one that spilled.
            Pass pass = measure(lab, probe.afterStall(STALLED_EVENTS), table);
            Tails.atMost(section, "cost against never spilled: " + disk.label(), GOAL, pass, base, Recovery::meanNs);
        }
        table.write(section, "recovery.hlog");
    }

    private static Pass measure(Lab lab, LatencyProbe probe, LatencyTable table)
            throws IOException, InterruptedException {
        Pass pass = Tails.measure(lab, probe);
        String before = probe.stalledEvents() == 0 ? "no stall" : "spilled";
        table.row(
                pass.service(), probe.entrant().label(), before, LatencyTable.rate(pass), Figures.nanos(meanNs(pass)));
        return pass;
    }

    private static double meanNs(Pass pass) {
        return pass.service().histogram().getMean();
    }
}
