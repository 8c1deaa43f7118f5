package io.weir.cli.job;

import io.weir.cli.checkpoint.CheckpointOptions;
import io.weir.cli.engine.EngineOptions;
import io.weir.cli.feed.SilenceOptions;
import io.weir.cli.feed.TimeScale;
import io.weir.cli.monitor.MonitorOptions;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** The flags of every command that runs a plan over files, as one picocli mixin. */
public final class JobOptions {
    public static final String FILE_HELP =
            "CSV, JSON, FIX or Parquet, packed or not; a directory; a quoted glob; or -.";
    public static final String DURATION_HELP =
            "A duration is like 250us, 5ms, 2s, 10m, 1h or 1d; a bare number is in the times' own unit.";

    @Mixin
    StreamOptions stream = new StreamOptions();

    @Mixin
    SilenceOptions silence = new SilenceOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Mixin
    CheckpointOptions checkpoint = new CheckpointOptions();

    @Mixin
    MonitorOptions monitor = new MonitorOptions();

    @Nullable
    Consumer<TimeScale> onlyFeed;

    @Nullable
    PipelineRecipe recipe;

    /** {@return how the job's plan was made, if that is a pipeline} */
    public @Nullable PipelineRecipe recipe() {
        return recipe;
    }

    /** Has the job say what its ticks are, feed its engine, and write nothing. */
    public void onlyFeed(Consumer<TimeScale> onScale) {
        onlyFeed = onScale;
    }
}
