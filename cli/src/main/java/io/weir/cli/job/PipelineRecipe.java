package io.weir.cli.job;

import io.weir.Emit;
import io.weir.Reorder;
import io.weir.pipeline.Pipeline;
import java.util.function.BiFunction;

/**
 * How a run's pipeline was made. It holds code, so unlike other plans it cannot be rebuilt from its settings.
 *
 * @param inputs the lateness, dedup and limits that the flags give its inputs
 */
public record PipelineRecipe(Reorder inputs, Emit emit, BiFunction<Reorder, Emit, Pipeline> maker) {}
