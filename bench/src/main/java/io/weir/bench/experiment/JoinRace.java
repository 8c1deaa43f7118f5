package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.Standings;
import io.weir.bench.report.Section;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Entrant.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A join in memory: Weir on the caller's thread and through the ring, beside every rival that can run it. */
record JoinRace(String title, JoinWorkload usual) implements Experiment {
    @Override
    public Set<String> flags() {
        return Joins.shapeFlagsAnd("--only", "--prof", "--cap", "--shards", "--rate");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        JoinWorkload workload = Joins.shaped(usual, lab.settings());
        Deployment deployment = Joins.deployment(lab, workload);
        int shards = lab.settings().shards(1);
        List<Entrant> entrants = new ArrayList<>();
        entrants.add(Joins.onCallersThread(deployment.withBatching()));
        entrants.add(Entrant.weir("unbatched", "Weir, one event at a time", deployment));
        entrants.add(Joins.throughRing(deployment, shards));
        entrants.addAll(Joins.rivals(workload));

        section.text("The join has %s. Weir's first row is with `batched()`.", Joins.describe(workload));
        Standings standings = Standings.race(lab, section, workload, entrants);
        standings.target("the fastest engine", 10, Role.HEAP_ENGINE, Role.ROCKSDB_ENGINE);
        standings.target("plain Java", 5, Role.PLAIN);
        if (workload.kind() == JoinWorkload.Kind.INNER && shards == 1) {
            standings
                    .named("weir")
                    .ifPresent(weir -> standings
                            .named("ring")
                            .ifPresent(ring -> section.ratioAtLeast(
                                    "the ring against the caller's thread",
                                    0.8,
                                    ring.eventsPerSecond() / weir.eventsPerSecond())));
        }
        RateLadder.atRequestedRate(lab, section, workload, entrants);
    }
}
