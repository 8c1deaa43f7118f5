package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.latency.EmptyEngine;
import io.weir.bench.latency.LatencyProbe;
import io.weir.bench.latency.LatencyProbe.Mode;
import io.weir.bench.latency.LatencyTable;
import io.weir.bench.latency.Pass;
import io.weir.bench.report.Section;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How long one call takes in memory, beside a loop that is busy for as long as the median call. */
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
        return Set.of("--rate", "--seconds");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        section.text("""
                The time inside one call, with one reading of the clock. The chance that the machine interrupts a call
                grows with the call's length, so the floor is a loop that is busy for as long as Weir's median call.
                """);
        section.text(
                "Each run lasts %d s, and the empty engine's %d s.",
                lab.settings().tailMillis() / 1_000, Tails.briefMillis(lab) / 1_000);
        long rate = lab.settings().rate(400_000);
        LatencyTable table = new LatencyTable("contender", "events/s");
        LatencyProbe empty = Tails.probe(lab, JoinWorkload.TICKS, EmptyEngine.ENTRANT, rate, Mode.CALLS);
        Pass emptyPass = measure(lab, empty.lasting(Tails.briefMillis(lab)), EmptyEngine.ENTRANT.label(), table);
        for (Map.Entry<String, JoinWorkload> each : WORKLOADS) {
            String name = each.getKey();
            LatencyProbe weir = Tails.probe(lab, each.getValue(), Tails.inMemory(each.getValue()), rate, Mode.CALLS);
            Pass pass = measure(lab, weir, "Weir on " + name, table);
            // The rig's last reading of the clock comes on top of the loop, and is all that an empty call takes.
            long busyNs =
                    (long) (pass.service().nanosAt(50) - emptyPass.service().nanosAt(50));
            Pass floor = measure(lab, empty.busyFor(busyNs), "busy loop for " + name, table);
            Tails.atMost(
                    section,
                    "p99.99 on " + name + " against the busy loop's",
                    GOAL,
                    pass,
                    floor,
                    run -> run.service().nanosAt(TAIL));
        }
        table.write(section, "service.hlog");
    }

    private static Pass measure(Lab lab, LatencyProbe probe, String label, LatencyTable table)
            throws IOException, InterruptedException {
        Pass pass = Tails.measure(lab, probe);
        table.row(pass.service(), label, LatencyTable.rate(pass));
        return pass;
    }
}
