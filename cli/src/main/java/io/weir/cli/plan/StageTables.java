package io.weir.cli.plan;

import io.weir.cli.plan.report.Basis;
import io.weir.cli.plan.report.ReportSection;
import io.weir.cli.plan.report.ReportTable;
import io.weir.cli.plan.report.Value;
import io.weir.cli.plan.trial.Disorder;
import io.weir.cli.plan.trial.StateWatch;
import io.weir.internal.pipeline.Graph;
import io.weir.internal.pipeline.InputSpec;
import io.weir.internal.pipeline.PipelineDefinition;
import io.weir.pipeline.Pipeline;
import io.weir.sizing.Sizing;
import io.weir.sizing.Traffic;
import java.util.HashMap;
import java.util.Map;

/** Which of a pipeline's stages hold its state. They share one memory, so only the formulas can give their bytes. */
final class StageTables {
    private StageTables() {}

    static void addTo(ReportSection section, Pipeline pipeline, StateWatch state, Disorder disorder) {
        ReportTable held = section.table("stages", "The most that each stage held", Basis.MEASURED)
                .column("stage", "stage")
                .column("keys", "keys")
                .chartedColumn("heldEvents", "events held")
                .column("rows", "rows out");
        state.stages()
                .forEach((name, stage) -> held.row(
                        Value.of(name),
                        Value.count(stage.keys()),
                        Value.count(stage.events()),
                        Value.count(stage.rows())));

        Graph graph = PipelineDefinition.of(pipeline).graph();
        Map<String, Traffic> traffic = new HashMap<>();
        for (InputSpec input : graph.inputs()) {
            traffic.put(
                    input.name(),
                    disorder.traffic(source -> graph.inputOf(source).name().equals(input.name())));
        }
        Sizing sizing;
        try {
            sizing = Sizing.of(pipeline, traffic);
        } catch (IllegalArgumentException e) {
            section.note("The stages have no steady size: " + e.getMessage() + ".");
            return;
        }
        ReportTable steady = section.table("stageStates", "Each stage's steady state, by formula", Basis.EXTRAPOLATED)
                .column("stage", "stage")
                .chartedColumn("stateBytes", "state");
        sizing.stages().forEach((name, stage) -> steady.row(Value.of(name), Value.bytes(stage.stateBytes())));
    }
}
