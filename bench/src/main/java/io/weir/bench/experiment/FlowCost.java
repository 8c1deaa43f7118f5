package io.weir.bench.experiment;

import io.weir.bench.experiment.FlowProbe.Mode;
import io.weir.bench.experiment.FlowProbe.Result;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import io.weir.bench.report.Table;

/** What flow control and recording cost a join that gives them no cause to act. */
final class FlowCost implements Experiment {
    @Override
    public String title() {
        return "What flow control and recording cost";
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        section.text("""
                Three engines take `ticks` in turns, a burst at a time: a bare one; one with holding back, rate limits, an
                idle timeout and, behind a ring, an overload policy; and one that records to a stream that keeps nothing.
                Each share is the median, over the turns, of that engine's rate against the bare one's.
                """);
        Table table = new Table("engine", "bare, events/s", "with flow control", "recording");
        for (Mode mode : Mode.values()) {
            Result result = lab.fork(new FlowProbe(mode, lab.settings().quick() ? 30 : 100), Result.class);
            table.row(
                    mode.label,
                    Figures.rate(result.bareRate()),
                    Figures.ratio(result.controlled()),
                    Figures.ratio(result.recording()));
            section.ratioAtLeast("rate with flow control against without, " + mode.label, 0.9, result.controlled());
        }
        section.table(table);
    }
}
