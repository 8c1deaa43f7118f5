package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Cap;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.latency.EmptyEngine;
import io.weir.bench.latency.EmptyRing;
import io.weir.bench.latency.LatencyProbe;
import io.weir.bench.latency.LatencyProbe.Mode;
import io.weir.bench.latency.LatencyTable;
import io.weir.bench.latency.Pass;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Deployment.Store;
import io.weir.bench.workload.Entrant;
import io.weir.cli.rig.LatencyChart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Latency at one rate, as the cap shrinks from twice the state to a hundredth of it. */
final class CapSweep implements Experiment {
    private static final List<Cap> CAPS =
            List.of(new Cap(2, 1), new Cap(1, 1), new Cap(1, 2), Tails.TENTH, new Cap(1, 100));
    private static final double GOAL = 100;

    @Override
    public String title() {
        return "Latency against the cap";
    }

    @Override
    public Set<String> flags() {
        return JoinSetups.shapeFlagsAnd("--cap", "--shards", "--rate", "--seconds");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        JoinWorkload workload = JoinSetups.shaped(JoinWorkload.WIDE, lab.settings());
        Sweep sweep = new Sweep(lab, section, workload);
        section.text("""
                The time from an event's scheduled send to each row that it makes, on a join with %s. Its state is %s.
                The rate is one that the smallest cap should hold. With *writeback*, the kernel is forced to write
                dirty pages out five times a second.
                """, JoinSetups.describe(workload), Figures.size((double) lab.stateBytes(workload)));
        if (lab.settings().cap().isPresent()) {
            Tails.describeRuns(lab, section);
        } else {
            section.text(
                    "On the caller's thread, the runs without a spill and at 1/10 last %d s. The others last %d s.",
                    lab.settings().tailMillis() / 1_000, Tails.briefMillis(lab) / 1_000);
        }
        section.chart("callers-thread.svg", sweep.overCaps(0));
        // A quick run has time for one of the two.
        if (!lab.settings().quick() && !lab.settings().leavesOut("ring")) {
            section.chart("ring.svg", sweep.overCaps(lab.settings().shards(1)));
        }
        sweep.table.write(section, "caps.hlog");
    }

    private static final class Sweep {
        final LatencyTable table = new LatencyTable("contender", "cap / state", "events/s");
        private final Lab lab;
        private final Section section;
        private final JoinWorkload workload;
        private final List<Cap> caps;
        private final long rate;

        Sweep(Lab lab, Section section, JoinWorkload workload) {
            this.lab = lab;
            this.section = section;
            this.workload = workload;
            caps = lab.settings().cap().map(List::of).orElse(CAPS);
            rate = lab.settings().rate(100_000);
        }

        LatencyChart overCaps(int shards) throws IOException, InterruptedException {
            measure(shards == 0 ? EmptyEngine.ENTRANT : EmptyRing.ENTRANT, false);
            Pass inMemory = measure(weir(Deployment.inMemory(workload), shards), shards == 0);
            List<LatencyChart.Line> lines = new ArrayList<>();
            for (Disk disk : Disk.ALL) {
                List<Pass> passes = overCaps(disk, shards);
                int colour = Disk.ALL.indexOf(disk);
                String name =
                        (disk.store() == Store.FILE ? "file" : "Chronicle") + (disk.writeback() ? ", writeback" : "");
                lines.add(new LatencyChart.Line(name + ", p99", colour, false, LatencyTable.points(passes, 99)));
                lines.add(new LatencyChart.Line(name + ", p50", colour, true, LatencyTable.points(passes, 50)));
                if (shards == 0 && caps.contains(Tails.TENTH)) {
                    Pass tenth = passes.get(caps.indexOf(Tails.TENTH));
                    Tails.atMost(
                            section,
                            "p99 at 1/10 against in memory: " + disk.label(),
                            GOAL,
                            tenth,
                            inMemory,
                            Tails::responseP99);
                }
            }
            return new LatencyChart(
                    "Latency against the cap at %s events a second, %s"
                            .formatted(
                                    Figures.rate((double) rate),
                                    shards == 0 ? "on the caller's thread" : "through the ring"),
                    "the cap, as a share of " + Figures.size((double) lab.stateBytes(workload)) + " of state",
                    caps.stream().map(Cap::label).toList(),
                    lines);
        }

        private List<Pass> overCaps(Disk disk, int shards) throws IOException, InterruptedException {
            List<LatencyProbe> probes = caps.stream()
                    .map(cap -> probe(
                                    weir(JoinSetups.capped(lab, workload, cap, disk.store()), shards),
                                    shards == 0 && cap.equals(Tails.TENTH))
                            .withWriteback(disk.writeback()))
                    .toList();
            List<Pass> passes = LatencyProbe.measureInTurn(lab, probes);
            for (int i = 0; i < caps.size(); i++) {
                String label = probes.get(i).entrant().label() + (disk.writeback() ? ", writeback" : "");
                table.row(passes.get(i).response(), label, caps.get(i).label(), LatencyTable.rate(passes.get(i)));
            }
            return passes;
        }

        private Pass measure(Entrant entrant, boolean inFull) throws IOException, InterruptedException {
            Pass pass = Tails.measure(lab, probe(entrant, inFull));
            table.row(pass.response(), entrant.label(), "", LatencyTable.rate(pass));
            return pass;
        }

        private LatencyProbe probe(Entrant entrant, boolean inFull) {
            LatencyProbe probe = Tails.probe(lab, workload, entrant, rate, Mode.ROWS);
            return inFull || caps.size() == 1 ? probe : probe.lasting(Tails.briefMillis(lab));
        }

        private static Entrant weir(Deployment deployment, int shards) {
            return shards == 0 ? JoinSetups.onCallersThread(deployment) : JoinSetups.throughRing(deployment, shards);
        }
    }
}
