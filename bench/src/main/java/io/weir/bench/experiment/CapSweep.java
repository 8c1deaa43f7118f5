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
import io.weir.bench.report.LatencyChart;
import io.weir.bench.report.Section;
import io.weir.bench.workload.Deployment.Store;
import io.weir.bench.workload.Entrant;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Latency at one rate, as the cap shrinks from twice the state to a hundredth of it. */
final class CapSweep implements Experiment {
    private static final Cap TENTH = new Cap(1, 10);
    private static final List<Cap> CAPS = List.of(new Cap(2, 1), new Cap(1, 1), new Cap(1, 2), TENTH, new Cap(1, 100));
    private static final List<Store> STORES = List.of(Store.CHRONICLE, Store.FILE);

    @Override
    public String title() {
        return "Latency against the cap";
    }

    @Override
    public Set<String> flags() {
        return Joins.shapeFlagsAnd("--cap", "--shards", "--rate");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        JoinWorkload workload = Joins.shaped(JoinWorkload.WIDE, lab.settings());
        Sweep sweep = new Sweep(lab, workload, lab.settings().rate(100_000));
        section.text("""
                The time from an event's scheduled send to each row that it makes, on a join with %s. Its state is %s.
                The rate is one that the smallest cap should hold. The kernel writes dirty pages out too seldom for a
                short run to see it, so the last rows force it to, five times a second.
                """, Joins.describe(workload), Figures.size((double) lab.stateBytes(workload)));
        section.chart("callers-thread.svg", sweep.overCaps(0));
        // A quick run has time for one of the two.
        if (!lab.settings().quick()) {
            section.chart("ring.svg", sweep.overCaps(lab.settings().shards(1)));
        }
        for (Store store : STORES) {
            Cap cap = lab.settings().cap().orElse(TENTH);
            Entrant weir = Joins.onCallersThread(Joins.capped(lab, workload, cap, store));
            sweep.measure(weir, cap.label() + ", forced writeback", Mode.WRITEBACK);
        }
        sweep.table.write(section, "caps.hlog");
    }

    private static final class Sweep {
        final LatencyTable table = new LatencyTable("contender", "cap / state", "events/s");
        private final Lab lab;
        private final JoinWorkload workload;
        private final long rate;

        Sweep(Lab lab, JoinWorkload workload, long rate) {
            this.lab = lab;
            this.workload = workload;
            this.rate = rate;
        }

        LatencyChart overCaps(int shards) throws IOException, InterruptedException {
            List<Cap> caps = lab.settings().cap().map(List::of).orElse(CAPS);
            List<LatencyChart.Line> lines = new ArrayList<>();
            measure(shards == 0 ? EmptyEngine.ENTRANT : EmptyRing.ENTRANT, "", Mode.ROWS);
            for (Store store : STORES) {
                List<LatencyProbe> probes = caps.stream()
                        .map(cap -> Joins.capped(lab, workload, cap, store))
                        .map(capped -> shards == 0 ? Joins.onCallersThread(capped) : Joins.throughRing(capped, shards))
                        .map(weir -> probe(weir, Mode.ROWS))
                        .toList();
                List<Pass> passes = LatencyProbe.measureInTurn(lab, probes);
                for (int i = 0; i < caps.size(); i++) {
                    row(probes.get(i).entrant(), caps.get(i).label(), passes.get(i));
                }
                lines.addAll(LatencyTable.lines(store.label(), store == Store.FILE, passes));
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

        void measure(Entrant entrant, String cap, Mode mode) throws IOException, InterruptedException {
            row(entrant, cap, probe(entrant, mode).measure(lab).get(0));
        }

        private LatencyProbe probe(Entrant entrant, Mode mode) {
            return new LatencyProbe(
                    workload, entrant, List.of(rate), lab.settings().span(1_500).toMillis(), mode);
        }

        private void row(Entrant entrant, String cap, Pass pass) {
            table.row(pass.response(), entrant.label(), cap, LatencyTable.rate(pass));
        }
    }
}
