package io.weir.cli.job;

import io.weir.Emit;
import io.weir.Engine;
import io.weir.Listener;
import io.weir.Orphan;
import io.weir.Plan;
import io.weir.Refusal;
import io.weir.Row;
import io.weir.Side;
import io.weir.cli.checkpoint.Checkpoints;
import io.weir.cli.checkpoint.Outcome;
import io.weir.cli.engine.Scratch;
import io.weir.cli.feed.EventFile;
import io.weir.cli.feed.Feed;
import io.weir.cli.feed.InputOptions;
import io.weir.cli.feed.Journal;
import io.weir.cli.feed.Silence;
import io.weir.cli.feed.Tally;
import io.weir.cli.feed.TimeScale;
import io.weir.cli.monitor.Monitoring;
import io.weir.cli.patch.Patch;
import io.weir.cli.patch.PatchOptions;
import io.weir.cli.patch.Results;
import io.weir.cli.read.Input;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.ExitCode;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.ByteBuilder;
import io.weir.cli.text.Slice;
import io.weir.cli.text.Span;
import io.weir.cli.write.Format;
import io.weir.cli.write.OutputFile;
import io.weir.cli.write.RefusedLog;
import io.weir.cli.write.RowEncoder;
import io.weir.cli.write.RowSink;
import io.weir.cli.write.Sorter;
import io.weir.trace.TraceRecorder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a run over files that does not depend on its operator. A command {@linkplain #open opens} its
 * files, {@linkplain #survey surveys} them, builds its plan, and {@linkplain #run runs} it with its own row writer.
 */
public final class Job implements AutoCloseable {
    private static final long SORT_MEMORY_BYTES = 16 << 20;

    private final JobOptions options;
    private final Console console;
    private final List<EventFile> files = new ArrayList<>();
    private final List<OutputFile> outputs = new ArrayList<>();
    private @Nullable Checkpoints checkpoints;
    private @Nullable Patch patch;

    public Job(JobOptions options, Console console) {
        this.options = options;
        this.console = console;
    }

    /** Has the run write a patch, if the flags ask for one. Call it before anything else. */
    public void patchIfAsked(PatchOptions flags) {
        patch = flags.open(options.engine, console);
        if (patch != null && options.onlyFeed != null) {
            throw Failure.usage("plan sizes an ordinary run: leave out --patch");
        }
        options.stream.nothingIsLate = patch != null;
    }

    /** Opens the next file, on a side of a join or, with null, as the next source of a plan with one input. */
    public EventFile open(String argument, InputOptions input, @Nullable Side joinSide) {
        if (argument.equals("-")
                && files.stream().anyMatch(file -> file.reader().input().path().equals(Path.of("-")))) {
            throw Failure.usage("standard input can stand for only one file");
        }
        Input source = Input.of(argument, console).withPatience(options.silence.patienceNs(input));
        options.checkpoint.check(source);
        EventFile file = EventFile.open(source, input, options.stream.maxRowBytes(), joinSide);
        files.add(file);
        return file;
    }

    /**
     * Looks ahead in the files, and gives a plan the settings that all plans share.
     *
     * @param ownSpans the command's own durations, which it will ask the scale about
     */
    public TimeScale survey(Plan.Builder<?> plan, List<Span> ownSpans) {
        List<Span> spans = new ArrayList<>(ownSpans);
        spans.addAll(options.stream.spans());
        spans.addAll(options.monitor.spans());
        spans.addAll(options.silence.prepare(files, console));
        TimeScale scale = EventFile.survey(files, spans);
        options.stream.configure(plan, files, scale, console);
        return scale;
    }

    /** {@return the emit mode that the user asked for or {@code --sorted} needs; null for the plan's default} */
    public @Nullable Emit emit(@Nullable Emit asked) {
        return patch == null ? options.output.emit(asked) : Emit.FINAL;
    }

    public Format format() {
        return options.output.format(files);
    }

    /** {@return whether CSV cells are to be guarded against a spreadsheet} */
    public boolean guardsFormulas() {
        return options.output.spreadsheet;
    }

    /** {@return whether any file can retract a row} */
    public boolean hasRetractions() {
        return files.stream().anyMatch(EventFile::canRetract);
    }

    public boolean isSorted() {
        return options.output.sorted;
    }

    public boolean keepsRefused() {
        return options.output.refused != null;
    }

    /** {@return what gives a file's rows the output's form, with these columns if that is CSV} Ask after the survey. */
    public RowEncoder encoder(EventFile file, List<String> columns) {
        return new RowEncoder(file.reader(), format(), options.output.spreadsheet, columns);
    }

    /** Has each event carry its whole row, as the output will show it. Call it after the survey. */
    public void carryWholeRows() {
        for (EventFile file : files) {
            RowEncoder encoder = encoder(file, file.reader().columns());
            file.content(message -> {
                Slice row = encoder.encode();
                message.payload(row.bytes(), row.start(), row.length());
            });
        }
    }

    /**
     * Runs a plan to the end of the files, and returns the exit code.
     *
     * @param header the names of the columns, for CSV
     * @param writers makes the writer of each shard
     */
    public <R extends Row> int run(Plan<R> plan, TimeScale scale, List<String> header, Supplier<RowWriter<R>> writers)
            throws IOException, InterruptedException {
        if (options.onlyFeed != null) {
            options.onlyFeed.accept(scale);
            return feedOnly(plan, scale);
        }
        OutputOptions flags = options.output;
        flags.checkApartFrom(files, patch == null ? List.of() : patch.paths(), options.monitor.manifest());
        Monitoring<R> monitoring = options.monitor.open(plan, scale, console);
        Silence silence = options.silence.resolve(files, scale);
        List<Input> inputs = files.stream().map(file -> file.reader().input()).toList();
        checkpoints = options.checkpoint.open(inputs, flags.output, flags.refused, flags.stats, console);
        Outcome earlier = checkpoints == null ? null : checkpoints.earlierOutcome();
        if (earlier != null) {
            return earlier.report(console);
        }
        Path snapshot = checkpoints == null ? null : checkpoints.snapshot();
        options.engine.restoreFrom(snapshot);
        OutputFile output = openOutput(flags.output);
        OutputFile rows = patch == null
                ? output
                : patch.begin(
                        plan, new Results(format(), flags.spreadsheet, header, files, scale, plan.maxPayloadBytes()));
        Scratch scratch = options.engine::openScratch;
        Journal journal =
                flags.refused == null ? null : new Journal(new RefusedLog(openOutput(flags.refused)), scratch);
        OutputFile stats = flags.stats == null ? null : openOutput(flags.stats);
        Path manifestPath = options.monitor.manifest();
        OutputFile manifest = manifestPath == null ? null : openOutput(manifestPath);
        List<Shard<R>> shards = new ArrayList<>();
        Summary summary;
        try (TraceRecorder recorder = flags.openRecorder(plan, console);
                Sorter sorter = new Sorter(rows, options.engine.listeners(), SORT_MEMORY_BYTES, scratch);
                monitoring;
                Engine engine = monitoring.watch(options.engine
                        .tap(recorder)
                        .start(
                                plan,
                                index -> {
                                    RowSink sink = new RowSink(rows, flags.sorted ? sorter : null, index);
                                    shards.add(new Shard<>(writers.get(), sink, journal));
                                    return monitoring.listener(shards.get(index));
                                },
                                console));
                Feed feed = new Feed(files, plan, engine, options.stream.skipBad, journal, scratch, () -> {
                    shards.forEach(shard -> shard.sink().flush());
                    sorter.flush();
                });
                Progress progress = new Progress(files, console, showsProgress())) {
            feed.watchFor(silence);
            Totals totals = new Totals(() -> summarize(feed.tally(), engine, scale, shards));
            if (checkpoints != null) {
                checkpoints.attach(engine, feed, scale.format(1), state -> {
                    totals.keep(state);
                    sorter.keep(state);
                });
            }
            if (snapshot == null) {
                writeHeader(header, rows);
            }
            feed.run(progress::update);
            summary = totals.summary();
        }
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
        String breach = monitoring.contractsHeld() ? "" : "done, but a contract was breached";
        Outcome outcome =
                new Outcome(flags.quiet ? "" : summary.toText(), incomplete ? summary.describeLoss() : breach);
        if (checkpoints != null) {
            checkpoints.complete(outcome);
        }
        showNotes(scale);
        return outcome.report(console);
    }

    @Override
    public void close() {
        outputs.forEach(OutputFile::close);
        files.forEach(EventFile::close);
        if (checkpoints != null) {
            checkpoints.close();
        }
        if (patch != null) {
            patch.close();
        }
    }

    private <R extends Row> int feedOnly(Plan<R> plan, TimeScale scale) throws InterruptedException {
        Scratch scratch = options.engine::openScratch;
        try (Engine engine = options.engine.start(plan, index -> row -> {}, console);
                Feed feed = new Feed(files, plan, engine, options.stream.skipBad, null, scratch, () -> {});
                Progress progress = new Progress(files, console, console.isTerminal() && !options.output.quiet)) {
            feed.watchFor(options.silence.resolve(files, scale));
            Tally tally = feed.run(progress::update);
            if (tally.skipped() > 0) {
                console.note("rows skipped: " + tally.skipped() + "; the first at " + tally.firstSkipped());
            }
        }
        showNotes(scale);
        return ExitCode.DONE;
    }

    private static <R extends Row> Summary summarize(
            Tally tally, Engine engine, TimeScale scale, List<Shard<R>> shards) {
        Summary summary = new Summary(tally, engine.counters(), scale);
        for (Shard<R> shard : shards) {
            summary.addOutput(shard.sink());
            shard.writer().report(summary);
        }
        return summary;
    }

    private void showNotes(TimeScale scale) {
        files.stream().flatMap(file -> file.notes().stream()).distinct().forEach(console::note);
        if (!options.output.quiet) {
            scale.notes().stream().distinct().forEach(console::note);
        }
    }

    private boolean showsProgress() {
        // A bar would be drawn through the rows if both went to the terminal.
        boolean rowsOnTerminal = options.output.output.toString().equals("-") && console.isOutputTerminal();
        return console.isTerminal() && !options.output.quiet && !rowsOnTerminal;
    }

    private OutputFile openOutput(Path path) {
        Optional<OutputFile> durable = checkpoints == null ? Optional.empty() : checkpoints.output(path);
        OutputFile file = durable.orElseGet(() -> OutputFile.open(path, console));
        outputs.add(file);
        return file;
    }

    private void writeHeader(List<String> names, OutputFile rows) {
        if (format() == Format.CSV) {
            ByteBuilder line = new ByteBuilder();
            for (int i = 0; i < names.size(); i++) {
                Format.addCsv(Slice.of(names.get(i)), options.output.spreadsheet, i == 0 ? line : line.add(','));
            }
            rows.drain(line.add('\n'));
        }
    }

    private record Shard<R extends Row>(
            RowWriter<R> writer, RowSink sink, @Nullable Journal journal) implements Listener<R> {
        @Override
        public void onRow(R row) {
            writer.write(row, sink);
        }

        @Override
        public void onRefusal(Refusal refusal) {
            if (journal != null) {
                journal.refused(refusal);
            }
        }

        @Override
        public void onOrphan(Orphan orphan) {
            writer.orphaned(orphan, journal);
        }

        @Override
        public void onProgress(long time) {
            if (journal != null) {
                journal.progress(time);
            }
            sink.progress(time);
        }
    }
}
