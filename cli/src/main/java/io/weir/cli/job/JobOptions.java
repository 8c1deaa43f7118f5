package io.weir.cli.job;

import io.weir.cli.engine.EngineOptions;
import picocli.CommandLine.Mixin;

/** The flags of every command that runs a plan over files, as one picocli mixin. */
public final class JobOptions {
    @Mixin
    StreamOptions stream = new StreamOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    EngineOptions engine = new EngineOptions();
}
