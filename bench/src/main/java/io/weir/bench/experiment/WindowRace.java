package io.weir.bench.experiment;

import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.LabSettings;
import io.weir.bench.lab.Standings;
import io.weir.bench.lab.Throughput;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import io.weir.bench.window.PlainSessions;
import io.weir.bench.window.PlainSlicer;
import io.weir.bench.window.WindowWorkload;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Entrant.Role;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Windows in memory: Weir beside Flink's window operator and plain Java. */
record WindowRace(String title, WindowWorkload usual) implements Experiment {
    @Override
    public Set<String> flags() {
        return Set.of("--keys", "--disorder", "--long-keys", "--only", "--against", "--prof", "--cap", "--shards");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        LabSettings flags = lab.settings();
        WindowWorkload workload = usual.reshaped(
                flags.keys(usual.keys()), flags.disorder(usual.maxDelay()), flags.encoding(usual.encoding()));
        Deployment deployment = JoinSetups.deployment(lab, workload);
        String windows = workload.sessions()
                ? "A session ends at a gap of more than " + Figures.count(workload.size())
                : "A window is %s long, and one starts every %s"
                        .formatted(Figures.count(workload.size()), Figures.count(workload.slide()));
        section.text(
                "There are %s %s and delays of up to %s. %s. Only Weir drops copies, unless its row says otherwise.",
                Figures.count(workload.keys()),
                workload.encoding().describeKeys(),
                Figures.count(workload.maxDelay()),
                windows);
        Entrant noDedup = Entrant.weir("no-dedup", "Weir, no duplicate check", deployment);
        List<Entrant> entrants = JoinSetups.weirs(lab, deployment);
        entrants.add(noDedup);
        entrants.add(Entrant.plain(workload.sessions() ? PlainSessions.class : PlainSlicer.class));
        entrants.add(Entrant.peer("flink", "Flink operator, heap", Role.HEAP_ENGINE, "FlinkWindows"));
        Standings standings = Standings.race(
                lab, section, entrants, entrant -> entrant.equals(noDedup) ? workload.withoutDedup() : workload);
        Optional<Throughput> weir = standings.named("weir");
        if (workload.sessions() || workload.equals(workload.tumbling())) {
            standings.target("Flink operator, heap", 3, Role.HEAP_ENGINE);
        } else if (weir.isPresent()) {
            WindowWorkload tumbling = workload.tumbling();
            double rate = lab.throughput(tumbling, JoinSetups.onCallersThread(JoinSetups.deployment(lab, tumbling)))
                    .eventsPerSecond();
            section.text(
                    "Weir takes %s events a second if the same windows tumble, which makes 1/%d of the rows.",
                    Figures.rate(rate), workload.size() / workload.slide());
            section.ratioAtLeast(
                    "against Weir's tumbling windows", 0.5, weir.get().eventsPerSecond() / rate);
        }
    }
}
