package io.weir.cli.engine;

import io.weir.Engine;
import io.weir.Listener;
import io.weir.Plan;
import io.weir.Row;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.Failure;
import io.weir.cli.shell.Sizes;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for memory, spill and shards, as a picocli mixin. None of them changes a result. */
@SuppressWarnings({"UnusedVariable", "DoNotCallSuggester"})
public final class EngineOptions {
    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Sizes.class,
            description = "The cap on engine state, not on the JVM (default: 256M).")
    private @Nullable Long memoryBytes;

    @Option(
            names = "--spill",
            paramLabel = "DIR",
            description = "Where state beyond the cap goes (default: the temporary directory).")
    private @Nullable Path spillDirectory;

    @Option(
            names = "--spill-limit",
            paramLabel = "SIZE",
            converter = Sizes.class,
            description = "The most to spill; past it rows are refused as full.")
    private @Nullable Long spillLimitBytes;

    @Option(names = "--no-spill", description = "Never use the disk; rows past the cap are refused as full.")
    private boolean noSpill;

    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "Engine threads (default: 1); 0 runs it on the reading thread.")
    private int shards = 1;

    /** {@return how many listeners {@link #start} asks for} */
    public int listeners() {
        return Math.max(1, shards);
    }

    /**
     * Starts an engine that one thread will feed. The caller closes it.
     *
     * @param listeners gives the listener of each shard, or of shard 0 on the caller's thread
     * @throws Failure if the flags cannot work
     */
    public <R extends Row> Engine start(Plan<R> plan, IntFunction<Listener<R>> listeners, Console console) {
        throw Failure.of("this build has no engine");
    }
}
