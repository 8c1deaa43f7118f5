package io.weir.cli.plan.trial;

import io.weir.Emit;
import io.weir.Plan;
import io.weir.Reorder;
import io.weir.cli.job.PipelineRecipe;
import io.weir.internal.plan.Definitions;
import io.weir.internal.plan.PlanText;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** Variations on a plan. */
public final class Plans {
    private Plans() {}

    public static Plan<?> withLateness(Plan<?> plan, long lateness) {
        return with(plan, OptionalLong.of(lateness), OptionalLong.empty());
    }

    public static Plan<?> with(Plan<?> plan, OptionalLong lateness, OptionalLong keyLateness) {
        return set(set(PlanText.of(plan), "lateness", lateness), "keyLateness", keyLateness)
                .build();
    }

    public static Plan<?> withMaxJump(Plan<?> plan, long maxJump) {
        return set(PlanText.of(plan), "maxJump", OptionalLong.of(maxJump)).build();
    }

    public static boolean hasOpenBound(Plan<?> plan) {
        return plan.settings().getOrDefault("between", "").contains("inf");
    }

    /** {@return a join whose unbounded ends are only a span away, which holds the same in a run that is no longer} */
    public static Plan<?> within(Plan<?> plan, long span) {
        String bounds = plan.settings().getOrDefault("between", "");
        return PlanText.of(plan)
                .with("between", bounds.replace("inf", Long.toString(span)))
                .build();
    }

    /** {@return the plan with final rows only; itself if it has no others} */
    public static Plan<?> withFinalRows(Plan<?> plan) {
        return Definitions.of(plan).emit() == Emit.FINAL
                ? plan
                : PlanText.of(plan).with("emit", "final").build();
    }

    /** {@return a variation of a recording's plan, after one of the changes here} A pipeline's inputs take the change. */
    public static Plan<?> vary(Recording recording, Plan<?> plan, UnaryOperator<Plan<?>> change) {
        PipelineRecipe recipe = recording.recipe();
        return recipe == null
                ? change.apply(plan)
                : recipe.maker().apply(inputsOf(change.apply(inputsOf(plan, recipe)), recipe), recipe.emit());
    }

    /** As {@link #withFinalRows(Plan)}, for a variation of a recording's plan. */
    public static Plan<?> withFinalRows(Recording recording, Plan<?> plan) {
        PipelineRecipe recipe = recording.recipe();
        if (recipe == null) {
            return withFinalRows(plan);
        }
        return recipe.emit() == Emit.FINAL ? plan : recipe.maker().apply(inputsOf(plan, recipe), Emit.FINAL);
    }

    private static Reorder inputsOf(Plan<?> plan, PipelineRecipe recipe) {
        Reorder.Builder inputs = Reorder.builder()
                .maxPayloadBytes(plan.maxPayloadBytes())
                .dedup(recipe.inputs().dedup());
        plan.lateness().ifPresent(inputs::lateness);
        plan.maxJump().ifPresent(inputs::maxJump);
        return inputs.build();
    }

    private static PlanText set(PlanText text, String name, OptionalLong span) {
        return span.isPresent() ? text.with(name, Long.toString(span.getAsLong())) : text.without(name);
    }
}
