package io.weir.bench.experiment;

import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.Settings;
import io.weir.bench.lab.Standings;
import io.weir.bench.lab.Throughput;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import io.weir.bench.window.PlainSlicer;
import io.weir.bench.window.WindowWorkload;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Entrant.Role;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Windows in memory: Weir beside Flink's window operator and a plain Java slicer. */
record WindowRace(String title, WindowWorkload usual) implements Experiment {
    @Override
    public Set<String> flags() {
        return Set.of("--keys", "--disorder", "--only", "--prof", "--cap", "--shards");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        Settings flags = lab.settings();
        WindowWorkload workload = usual.reshaped(flags.keys(usual.keys()), flags.disorder(usual.maxDelay()));
        Deployment deployment = Joins.deployment(lab, workload);
        section.text(
                """
                There are %s keys and delays of up to %s. A window is %s long, and one starts every %s, which makes
                about %.2f rows an event. No contender drops copies. The plain Java contender slices.
                """,
                Figures.count(workload.keys()),
                Figures.count(workload.maxDelay()),
                Figures.count(workload.size()),
                Figures.count(workload.slide()),
                (double) workload.keys() / workload.slide());
        Standings standings = Standings.race(
                lab,
                section,
                workload,
                List.of(
                        Joins.onCallersThread(deployment),
                        Joins.throughRing(deployment, flags.shards(1)),
                        Entrant.plain(PlainSlicer.class),
                        Entrant.peer("flink", "Flink operator, heap", Role.HEAP_ENGINE, "FlinkWindows")));
        Optional<Throughput> weir = standings.named("weir");
        if (workload.equals(workload.tumbling())) {
            standings.target("Flink operator, heap", 3, Role.HEAP_ENGINE);
        } else if (weir.isPresent()) {
            WindowWorkload tumbling = workload.tumbling();
            double rate = lab.throughput(tumbling, Joins.onCallersThread(Joins.deployment(lab, tumbling)))
                    .eventsPerSecond();
            section.text("Weir takes %s events a second if the same windows tumble.", Figures.rate(rate));
            section.ratioAtLeast(
                    "against Weir's tumbling windows", 0.5, weir.get().eventsPerSecond() / rate);
        }
    }
}
