package io.weir.cli.job;

import io.weir.Engine;
import io.weir.Plan;
import io.weir.Row;
import io.weir.cli.checkpoint.Checkpoints;
import io.weir.cli.checkpoint.Outcome;
import io.weir.cli.engine.Scratch;
import io.weir.cli.feed.EventFile;
import io.weir.cli.feed.Feed;
import io.weir.cli.feed.Journal;
import io.weir.cli.feed.LongKeys;
import io.weir.cli.feed.Silence;
import io.weir.cli.feed.SkipCounts;
import io.weir.cli.feed.TextKeys;
import io.weir.cli.feed.TimeScale;
import io.weir.cli.monitor.Monitoring;
import io.weir.cli.monitor.Standby;
import io.weir.cli.patch.Patch;
import io.weir.cli.patch.ResultFormat;
import io.weir.cli.read.InputFile;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.ExitCode;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.ByteBuilder;
import io.weir.cli.write.OutputFile;
import io.weir.cli.write.RefusedLog;
import io.weir.cli.write.RowSink;
import io.weir.cli.write.Sorter;
import io.weir.pipeline.Pipeline;
import io.weir.trace.TraceRecorder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a plan over surveyed files: it opens the outputs, feeds the engine, and says how the run ended. */
final class Execution<R extends Row> implements AutoCloseable {
    private static final long SORT_MEMORY_BYTES = 16 << 20;

    private final JobOptions options;
    private final Console console;
    private final List<EventFile> files;
    private final OutputShape shape;
    private final Plan<R> plan;
    private final TimeScale scale;
    private final List<OutputFile> outputs = new ArrayList<>();
    private @Nullable Checkpoints checkpoints;

    Execution(
            JobOptions options,
            Console console,
            List<EventFile> files,
            OutputShape shape,
            Plan<R> plan,
            TimeScale scale) {
        this.shape = shape;
        this.options = options;
        this.console = console;
        this.files = files;
        this.plan = plan;
        this.scale = scale;
    }

    /** {@return the exit code} */
    int run(
            List<String> header,
            Supplier<RowWriter<R>> writers,
            @Nullable Patch patch,
            LongKeys longKeys,
            @Nullable Standby standby)
            throws IOException, InterruptedException {
        OutputOptions flags = options.output;
        flags.checkApartFrom(files, patch == null ? List.of() : patch.paths(), options.monitor.manifest());
        shape.settle(
                header,
                patch != null,
                options.checkpoint.isGiven(),
                console.stop().isRequested());
        if (flags.isParquet() && OutputFile.isStandardOutput(flags.output) && console.isOutputTerminal()) {
            throw Failure.usage("Parquet is not for a terminal; give -o FILE");
        }
        if (!OutputFile.isStandardOutput(flags.output)) {
            console.requireOutputReader();
        }
        List<InputFile> inputs =
                files.stream().map(file -> file.reader().input()).toList();
        Monitoring<R> monitoring = options.monitor.open(plan, scale, sourceNames(inputs), standby, console);
        Silence silence = options.silence.resolve(files, scale);
        checkpoints = options.checkpoint.open(
                inputs, flags.output, flags.refused, flags.stats, options.monitor.manifest(), console);
        Outcome earlier = checkpoints == null ? null : checkpoints.earlierOutcome();
        if (earlier != null) {
            return earlier.report(console);
        }
        Path snapshot = checkpoints == null ? null : checkpoints.snapshot();
        options.engine.restoreFrom(snapshot);
        // The journal waits for the shards every few thousand rows.
        options.engine.workInBatches(flags.refused == null && inputs.stream().noneMatch(InputFile::isLive));
        OutputFile output = openOutput(flags.output);
        OutputFile rows = patch == null
                ? shape.open(output, header, options.engine.scratch())
                : patch.begin(
                        plan,
                        new ResultFormat(
                                options.output.format(files),
                                flags.spreadsheet,
                                header,
                                files,
                                scale,
                                plan.maxPayloadBytes()));
        Scratch scratch = options.engine.scratch();
        OutputFile refused = flags.refused == null ? null : openOutput(flags.refused);
        Journal journal =
                refused == null ? null : new Journal(new RefusedLog(refused), scratch, options.recipe != null);
        OutputFile stats = flags.stats == null ? null : openOutput(flags.stats);
        Path manifestPath = options.monitor.manifest();
        OutputFile manifest = manifestPath == null ? null : openOutput(manifestPath);
        List<ShardListener<R>> shards = new ArrayList<>();
        Ending ending = new Ending(console, files, checkpoints);
        Summary summary;
        try (TraceRecorder recorder = flags.openRecorder(plan, console);
                Sorter sorter = new Sorter(rows, options.engine.listeners(), SORT_MEMORY_BYTES, scratch);
                monitoring;
                Engine engine = monitoring.watch(options.engine
                        .observer(monitoring.observer())
                        .tap(recorder == null ? null : new TextKeys(recorder))
                        .start(
                                plan,
                                index -> {
                                    RowSink sink = new RowSink(rows, flags.sorted ? sorter : null, index);
                                    shards.add(new ShardListener<>(writers.get(), sink, journal));
                                    return shards.get(index);
                                },
                                console));
                Feed feed = new Feed(files, fed(), engine, options.stream.skipBad, journal, scratch, () -> {
                    shards.forEach(shard -> shard.sink().flush());
                    sorter.flush();
                });
                Progress progress = new Progress(files, console, showsProgress())) {
            feed.watchFor(silence);
            feed.onSkip(monitoring::countSkipped);
            Totals totals = new Totals(() -> summarize(feed.tally(), engine, shards));
            if (checkpoints != null) {
                checkpoints.attach(engine, feed, scale.format(1), state -> {
                    totals.keep(state);
                    sorter.keep(state);
                    monitoring.keep(state);
                    longKeys.keep(state);
                });
            }
            if (snapshot == null
                    && !(header.isEmpty()
                            && flags.select.isEmpty()
                            && console.stop().isRequested())) {
                shape.writeHeader(patch == null ? output : rows);
            }
            if (refused != null && inputs.stream().anyMatch(InputFile::isLive)) {
                refused.reveal();
                if (checkpoints != null) {
                    checkpoints.reveal(Objects.requireNonNull(flags.refused));
                }
            }
            if (!feed.run(progress::update, console.stop()::isRequested)) {
                ending.stoppedAfter(feed.tally().read());
            }
            summary = totals.summary();
        }
        shape.finish(console);
        if (patch != null) {
            summary.replaceOutput(patch.write(output, summary.full()));
        }
        if (stats != null) {
            stats.drain(new ByteBuilder().addAscii(summary.toJson()));
        }
        if (manifest != null) {
            manifest.drain(monitoring.manifest());
        }
        outputs.forEach(OutputFile::complete);
        boolean incomplete = summary.lost() > 0 && flags.refused == null;
        String breach = monitoring.contractsHeld()
                ? ""
                : (console.stop().isRequested() ? "" : "done, but ") + "a contract was breached";
        Outcome outcome =
                new Outcome(flags.quiet ? "" : summary.toText(), incomplete ? summary.describeLoss() : breach);
        ending.publish(outcome);
        flags.misnamed(files).ifPresent(console::note);
        showNotes();
        return ending.report(outcome, flags.quiet);
    }

    @Override
    public void close() {
        outputs.forEach(OutputFile::close);
        if (checkpoints != null) {
            checkpoints.close();
        }
    }

    /** As {@link #run}, with no output. */
    int feedOnly() throws InterruptedException {
        Scratch scratch = options.engine.scratch();
        try (Engine engine = options.engine.start(plan, index -> row -> {}, console);
                Feed feed = new Feed(files, fed(), engine, options.stream.skipBad, null, scratch, () -> {});
                Progress progress = new Progress(files, console, console.isTerminal() && !options.output.quiet)) {
            feed.watchFor(options.silence.resolve(files, scale));
            feed.run(progress::update, () -> false);
            SkipCounts tally = feed.tally();
            if (tally.skipped() > 0) {
                console.note("rows skipped: " + tally.skipped() + "; the first at " + tally.firstSkipped());
            }
        }
        showNotes();
        return ExitCode.DONE;
    }

    private Summary summarize(SkipCounts tally, Engine engine, List<ShardListener<R>> shards) {
        Summary summary = new Summary(tally, engine.counters(), scale, shards.size());
        for (ShardListener<R> shard : shards) {
            summary.addOutput(shard.sink());
            shard.writer().report(summary);
        }
        return summary;
    }

    /** {@return the plan whose lateness and dedup the feed is to follow} */
    private Plan<?> fed() {
        return options.recipe == null ? plan : options.recipe.inputs();
    }

    private List<String> sourceNames(List<InputFile> inputs) {
        return plan instanceof Pipeline pipeline
                ? pipeline.inputs().stream().map(input -> input.name()).toList()
                : inputs.stream().map(InputFile::name).toList();
    }

    private void showNotes() {
        files.stream().flatMap(file -> file.notes().stream()).distinct().forEach(console::note);
        if (!options.output.quiet) {
            scale.notes().stream().distinct().forEach(console::note);
        }
    }

    private boolean showsProgress() {
        // A bar would be drawn through the rows if both went to the terminal.
        boolean rowsOnTerminal = OutputFile.isStandardOutput(options.output.output) && console.isOutputTerminal();
        return console.isTerminal() && !options.output.quiet && !rowsOnTerminal;
    }

    private OutputFile openOutput(Path path) {
        Optional<OutputFile> durable = checkpoints == null ? Optional.empty() : checkpoints.output(path);
        OutputFile file = durable.orElseGet(() -> OutputFile.open(path, console));
        outputs.add(file);
        return file;
    }
}
