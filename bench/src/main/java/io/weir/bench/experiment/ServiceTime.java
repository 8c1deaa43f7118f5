package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.latency.EmptyEngine;
import io.weir.bench.latency.LatencyProbe;
import io.weir.bench.latency.LatencyTable;
import io.weir.bench.latency.Pass;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Entrant;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How long one call takes in memory, beside a call that does nothing. */
final class ServiceTime implements Experiment {
    private static final double TAIL = 99.99;
    private static final double GOAL = 2;
    private static final List<Map.Entry<String, JoinWorkload>> WORKLOADS = List.of(
            Map.entry("ticks", JoinWorkload.TICKS),
            Map.entry("wide", JoinWorkload.WIDE),
            Map.entry("hot", JoinWorkload.HOT));

    @Override
    public String title() {
        return "Service time on the caller's thread";
    }

    @Override
    public Set<String> flags() {
        return Set.of("--rate");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        section.text("""
                The time inside one call, with one reading of the clock. The chance that the machine interrupts a call
                grows with the call's length, so the far tail is the machine's as much as the engine's.
                """);
        LatencyTable table = new LatencyTable("contender", "events/s");
        Pass floor = measure(lab, JoinWorkload.TICKS, EmptyEngine.ENTRANT, table);
        for (Map.Entry<String, JoinWorkload> each : WORKLOADS) {
            Entrant weir = Entrant.weir("weir", "Weir on " + each.getKey(), Deployment.inMemory(each.getValue()));
            Pass pass = measure(lab, each.getValue(), weir, table);
            String what = "p99.99 on " + each.getKey() + " against the empty engine's";
            if (pass.failed() || floor.failed()) {
                section.target(what, "at most " + Figures.ratio(GOAL), "a run missed its rate", false);
            } else {
                section.ratioAtMost(
                        what,
                        GOAL,
                        pass.service().nanosAt(TAIL) / floor.service().nanosAt(TAIL));
            }
        }
        table.write(section, "service.hlog");
    }

    private static Pass measure(Lab lab, JoinWorkload workload, Entrant entrant, LatencyTable table)
            throws IOException, InterruptedException {
        List<Long> rate = List.of(lab.settings().rate(1_000_000));
        long millis = lab.settings().span(2_000).toMillis();
        Pass pass = new LatencyProbe(workload, entrant, rate, millis, LatencyProbe.Mode.CALLS)
                .measure(lab)
                .get(0);
        table.row(pass.service(), entrant.label(), LatencyTable.rate(pass));
        return pass;
    }
}
