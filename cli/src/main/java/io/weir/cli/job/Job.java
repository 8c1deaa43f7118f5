package io.weir.cli.job;

import io.weir.Emit;
import io.weir.JoinType;
import io.weir.Plan;
import io.weir.Row;
import io.weir.Side;
import io.weir.cli.cell.CellFormat;
import io.weir.cli.feed.EventFile;
import io.weir.cli.feed.InputOptions;
import io.weir.cli.feed.LongKeys;
import io.weir.cli.feed.TimeScale;
import io.weir.cli.monitor.Standby;
import io.weir.cli.parquet.Field;
import io.weir.cli.patch.Patch;
import io.weir.cli.patch.PatchOptions;
import io.weir.cli.patch.RowShape;
import io.weir.cli.read.InputFile;
import io.weir.cli.read.RowReader;
import io.weir.cli.read.Stopped;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.Slice;
import io.weir.cli.text.TypedDuration;
import io.weir.cli.write.RowEncoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a run over files that does not depend on its operator. A command {@linkplain #open opens} its
 * files, {@linkplain #survey surveys} them, builds its plan, and {@linkplain #run runs} it with its own row writer.
 */
public final class Job implements AutoCloseable {
    private static final long POLL_MS = 5;

    private final JobOptions options;
    private final Console console;
    private final List<EventFile> files = new ArrayList<>();
    private final LongKeys longKeys;
    private final OutputShape shape;
    private @Nullable Patch patch;
    private @Nullable Standby standby;
    private boolean hurriesHeaders;

    public Job(JobOptions options, Console console) {
        this.options = options;
        this.console = console;
        shape = new OutputShape(options.output, files);
        longKeys = new LongKeys(options.engine::openScratch);
    }

    /** Has the run write a patch, if the flags ask for one. Call it before anything else. */
    public void patchIfAsked(PatchOptions flags, RowShape shape) {
        patch = flags.open(shape, options.engine, console);
        if (patch != null && options.onlyFeed != null) {
            throw Failure.usage("plan and bench study an ordinary run: leave out --patch");
        }
        options.stream.nothingIsLate = patch != null;
    }

    /** Starts the panel and the contracts if opening these files, the two of a join or any number, may have to wait. */
    public void standBy(List<String> arguments, boolean joins) {
        if (options.onlyFeed == null && arguments.stream().anyMatch(InputFile::isLive)) {
            standby = options.monitor.standBy(
                    arguments.stream().map(InputFile::nameOf).toList(), joins, console);
        }
    }

    /** Opens the next file, on a side of a join or, with null, as the next source of a plan with one input. */
    public EventFile open(String argument, InputOptions input, @Nullable Side joinSide) {
        if (argument.equals("-")
                && files.stream().anyMatch(file -> file.reader().input().path().equals(Path.of("-")))) {
            throw Failure.usage("standard input can stand for only one file");
        }
        InputFile source = InputFile.of(argument, console)
                .withPatience(options.silence.patienceNs(input))
                .withHurriedHeader(hurriesHeaders);
        // A patch worked out from part of the input would retract good rows.
        if (patch == null && options.onlyFeed == null) {
            source.stopOn(console.stop());
            options.checkpoint.resume(source, files.size());
        }
        EventFile file =
                EventFile.open(source, input, options.stream.maxRowBytes(), joinSide, shape.fromPath(source, joinSide));
        files.add(file);
        shape.addKeys(file, input.key());
        return file;
    }

    /** Has live inputs open as soon as they seem to have sent a header, for a command that can be checked by it. */
    public void hurryHeaders() {
        hurriesHeaders = true;
    }

    /** Opens each file as a source of a plan with one input. */
    public List<EventFile> openSources(List<String> arguments, InputOptions input) {
        standBy(arguments, false);
        List<EventFile> sources =
                arguments.stream().map(argument -> open(argument, input, null)).toList();
        noteNamesakes();
        return sources;
    }

    private void noteNamesakes() {
        Map<String, Path> firstByName = new HashMap<>();
        for (EventFile file : files) {
            for (InputFile part : file.reader().input().files()) {
                Path path = part.path();
                Path first = firstByName.putIfAbsent(String.valueOf(path.getFileName()), path);
                if (first != null && !first.equals(path) && file.goesByItsName()) {
                    console.note("_file is the same for " + first + " and " + path + "; _path tells them apart");
                    return;
                }
            }
        }
    }

    /** {@return where the text of keys that are too long for the engine will be} */
    public LongKeys keepLongKeys() {
        files.forEach(file -> file.keepLongKeysIn(longKeys));
        return longKeys;
    }

    /** For an output that gives a file columns of its own, which CSV must name first. Call it before the survey. */
    public void awaitHeader(EventFile file) {
        RowReader reader = file.reader();
        if (format() == CellFormat.CSV && reader.isPending() && reader.columns().isEmpty() && mayWait()) {
            console.note("waiting for the header of " + reader.input().name()
                    + ", whose columns the CSV output must name; with --format jsonl the run starts without it");
            try {
                reader.awaitFormat();
            } catch (Stopped ignored) {
                // The output names the columns that are known.
            }
        }
    }

    /**
     * Looks ahead in the files, and gives a plan the settings that all plans share.
     *
     * @param ownSpans the command's own durations, which it will ask the scale about
     */
    public TimeScale survey(Plan.Builder<?> plan, List<TypedDuration> ownSpans) throws InterruptedException {
        // Until one input speaks there is nothing to learn the times from, and nothing for the others to hold back.
        while (mayWait() && files.stream().allMatch(Job::isUnheard)) {
            Thread.sleep(POLL_MS);
        }
        List<TypedDuration> spans = new ArrayList<>(ownSpans);
        spans.addAll(options.stream.spans());
        spans.addAll(options.monitor.spans());
        spans.addAll(options.silence.prepare(files, console));
        TimeScale scale = EventFile.survey(files, spans, () -> {
            if (patch != null) {
                patch.openPublished(files, options.stream.maxRowBytes());
            }
        });
        options.stream.configure(plan, files, scale, console);
        return scale;
    }

    /** A resumed run has all that it needs to know in its samples. */
    private boolean mayWait() {
        return !console.stop().isRequested()
                && files.stream().noneMatch(file -> file.reader().input().isResumed());
    }

    private static boolean isUnheard(EventFile file) {
        try {
            return file.reader().wouldWait() && file.reader().isPending();
        } catch (Stopped e) {
            return true;
        }
    }

    /** {@return the emit mode that the user asked for or {@code --sorted} needs; null for the plan's default} */
    public @Nullable Emit emit(@Nullable Emit asked) {
        return patch == null ? options.output.emit(asked) : Emit.FINAL;
    }

    public CellFormat format() {
        return shape.format();
    }

    /** {@return whether CSV cells are to be guarded against a spreadsheet} */
    public boolean guardsFormulas() {
        return options.output.spreadsheet && format() == CellFormat.CSV;
    }

    public boolean writesParquet() {
        return options.output.isParquet();
    }

    /**
     * Gives a column that the command computes its type in a Parquet output, or null to have its cells decide. A fixed type
     * is the same in each day's file, and readers cast many files to the types of the first.
     */
    public void declare(String column, @Nullable Field type) {
        shape.addComputed(column, type);
    }

    /** {@return whether any file can retract a row} */
    public boolean hasRetractions() {
        return files.stream().anyMatch(EventFile::canRetract);
    }

    public boolean isSorted() {
        return options.output.sorted;
    }

    public boolean isPatch() {
        return patch != null;
    }

    public boolean keepsRefused() {
        return options.output.refused != null;
    }

    /** {@return what gives a file's rows the output's form, with these columns if that is CSV} Ask after the survey. */
    public RowEncoder encoder(EventFile file, List<String> columns) {
        shape.carry(file);
        return new RowEncoder(file.reader(), format(), options.output.spreadsheet, columns);
    }

    /** Has each event carry its whole row, as the output will show it. Call it after the survey. */
    public void carryWholeRows() {
        files.forEach(this::carryWholeRows);
    }

    /** The same, for one file. */
    public void carryWholeRows(EventFile file) {
        RowEncoder encoder = encoder(file, file.reader().columns());
        file.content(message -> {
            Slice row = encoder.encode();
            message.payload(row.bytes(), row.start(), row.length());
        });
    }

    /** Says that the plan will be a pipeline, compiled from a query that a checkpoint is then bound to. */
    public void follow(PipelineRecipe recipe, String query) {
        options.recipe = recipe;
        options.checkpoint.bindTo(query);
    }

    /** Tells the two files of a join which of them may have rows with no time. */
    public void markOuterSides(JoinType type, boolean keepUntimed) {
        if (keepUntimed && (type == JoinType.INNER || patch != null)) {
            throw Failure.usage("--keep-untimed "
                    + (patch == null ? "needs --type left, right or full" : "cannot go with --patch"));
        }
        if (type == JoinType.LEFT || type == JoinType.FULL) {
            files.get(0).useAsOuterSide(keepUntimed);
        }
        if (type == JoinType.RIGHT || type == JoinType.FULL) {
            files.get(1).useAsOuterSide(keepUntimed);
        }
    }

    /**
     * Runs a plan to the end of the files or to a stop, and returns the exit code.
     *
     * @param header the names of the columns, for CSV
     * @param writers makes the writer of each shard
     */
    public <R extends Row> int run(Plan<R> plan, TimeScale scale, List<String> header, Supplier<RowWriter<R>> writers)
            throws IOException, InterruptedException {
        try (Execution<R> execution = new Execution<>(options, console, files, shape, plan, scale)) {
            if (options.onlyFeed != null) {
                options.onlyFeed.accept(scale);
                return execution.feedOnly();
            }
            return execution.run(header, writers, patch, longKeys, standby);
        }
    }

    @Override
    public void close() {
        files.forEach(EventFile::close);
        longKeys.close();
        shape.close();
        if (standby != null) {
            standby.close();
        }
        if (patch != null) {
            patch.close();
        }
    }
}
