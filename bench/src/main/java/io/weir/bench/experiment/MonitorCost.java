package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.Throughput;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import io.weir.bench.report.Table;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Deployment.Watching;
import io.weir.bench.workload.Entrant;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What watching an engine costs, on the join whose events are the cheapest. */
final class MonitorCost implements Experiment {
    private static final Map<Watching, String> LABELS = Map.of(
            Watching.OFF, "off", Watching.SAMPLES, "metrics and contracts", Watching.HASH, "those and the result hash");

    @Override
    public String title() {
        return "The cost of the monitor";
    }

    @Override
    public Set<String> flags() {
        return Joins.shapeFlagsAnd("--shards", "--prof");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        JoinWorkload workload = Joins.shaped(JoinWorkload.TICKS, lab.settings());
        Deployment bare =
                Deployment.inMemory(workload).withShards(lab.settings().shards(0));
        section.text(
                "An inner join of %s. The bytes are those of the monitor's own thread, which sums up once a second.",
                Joins.describe(workload));
        Table table = new Table("monitor", "events/s", "iterations", "against off", "heap bytes an event");
        double off = Double.NaN;
        for (Watching level : Watching.values()) {
            String name = level.name().toLowerCase(Locale.ROOT);
            String label = LABELS.getOrDefault(level, name);
            Throughput result = lab.throughput(workload, Entrant.weir(name, label, bare.with(level)));
            off = level == Watching.OFF ? result.eventsPerSecond() : off;
            double ratio = result.eventsPerSecond() / off;
            table.row(
                    label,
                    Figures.rate(result.eventsPerSecond()),
                    result.spread(),
                    Figures.ratio(ratio),
                    Figures.bytes(result.bytesPerEvent()));
            if (level != Watching.OFF) {
                section.ratioAtLeast("with " + label + ", against off", 0.9, ratio);
            }
        }
        section.table(table);
    }
}
