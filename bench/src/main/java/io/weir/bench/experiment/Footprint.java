package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import io.weir.bench.report.Table;
import java.util.Set;

/** How much of the cap each live event takes. */
final class Footprint implements Experiment {
    private static final int GOAL_BYTES = 64;

    @Override
    public String title() {
        return "Memory for each live event";
    }

    @Override
    public Set<String> flags() {
        return Joins.shapeFlagsAnd();
    }

    @Override
    public void run(Lab lab, Section section) {
        JoinWorkload workload = Joins.shaped(JoinWorkload.WIDE, lab.settings());
        long stateBytes = lab.stateBytes(workload);
        long live = workload.liveEvents(2 * workload.fillEvents());
        double each = (double) stateBytes / live;
        section.text("""
                Weir's peak memory, bookkeeping included, on a join with %s. Live events are counted from the input as
                those not yet sealed, so any that Weir is slow to free count against it.
                """, Joins.describe(workload));
        Table table = new Table("peak memory", "live events");
        table.row(Figures.size((double) stateBytes), Figures.count(live));
        section.table(table);
        section.target("bytes a live event", "at most " + GOAL_BYTES, Figures.number(each), each <= GOAL_BYTES);
    }
}
