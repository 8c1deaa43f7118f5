package io.weir.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.Emit;
import io.weir.EngineFailedException;
import io.weir.Reorder;
import io.weir.cli.feed.InputOptions;
import io.weir.cli.feed.TimeScale;
import io.weir.cli.job.Job;
import io.weir.cli.job.JobOptions;
import io.weir.cli.job.PipelineRecipe;
import io.weir.cli.parquet.Field;
import io.weir.cli.read.InputFile;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.ExitCode;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.Slice;
import io.weir.cli.text.TypedDuration;
import io.weir.sql.Query;
import io.weir.sql.QueryException;
import io.weir.sql.internal.bind.EarlyCheck;
import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.type.SqlType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run of a query: it looks at the tables' first rows, compiles the query for their types, and runs it as a job. */
final class SqlRun {
    /** SQL's intervals have units, so the times must have one. */
    private static final TypedDuration A_UNIT = TypedDuration.parse("1s");

    private static final List<String> PATH_COLUMNS = List.of("_file", "_folder", "_path");
    private static final int SHOWN_AROUND = 60;

    private final String sql;
    private final TableFlags flags;
    private final JobOptions options;
    private final Console console;
    private final Map<String, FileTable> tables = new LinkedHashMap<>();

    SqlRun(String sql, TableFlags flags, JobOptions options, Console console) {
        this.sql = sql;
        this.flags = flags;
        this.options = options;
        this.console = console;
    }

    int run(@Nullable Emit asked, boolean explain) throws IOException, InterruptedException {
        try (Job job = new Job(options, console)) {
            Emit emit = Objects.requireNonNullElse(job.emit(asked), Emit.FINAL);
            Map<String, String> files = namedFiles();
            checkEarly(check -> checkUnopened(check, files));
            open(job, files);
            if (tables.values().stream().allMatch(FileTable::hasHeader)) {
                checkEarly(check -> check.withHeaders(tables.values().stream()
                        .map(table -> table.header(promisedTo(table)))
                        .toList()));
            }
            Reorder.Builder settings = Reorder.builder();
            TimeScale scale = job.survey(settings, List.of(A_UNIT));
            settle(scale);
            Reorder inputs = settings.build();
            Query query = compile(inputs, emit);
            job.follow(
                    new PipelineRecipe(
                            inputs,
                            emit,
                            (others, when) -> compile(others, when).pipeline()),
                    sql);
            if (explain) {
                return explain(query);
            }
            for (FileTable table : tables.values()) {
                if (query.columnsRead(table.name()).isEmpty()) {
                    throw Failure.usage(
                            "the result does not depend on the table " + table.name() + "; leave out its --table");
                }
                table.feed(query.pipeline().input(table.name()), query.columnsRead(table.name()));
            }
            for (int i = 0; i < query.types().size(); i++) {
                job.declare(
                        query.columns().names().get(i),
                        parquetTypeOf(query.types().get(i)));
            }
            ResultWriter.Layout layout = new ResultWriter.Layout(
                    header(query), query.types(), job.format(), job.guardsFormulas(), job.writesParquet());
            return job.run(query.pipeline(), scale, layout.header(), () -> new ResultWriter(layout, scale.writer(0)));
        } catch (EngineFailedException e) {
            Throwable cause = e.getCause();
            // These come from a row's values: a function that fails, a sum that overflows, or a key that is too long.
            if (cause instanceof ArithmeticException || cause instanceof IllegalArgumentException) {
                throw Failure.usage(String.valueOf(cause.getMessage()));
            }
            throw e;
        }
    }

    /** A live table may be slow to send rows, and most faults show without them. */
    private void checkEarly(Consumer<EarlyCheck> checks) {
        try {
            checks.accept(new EarlyCheck(
                    sql, new Clock(TimeUnit.NANOSECONDS, flags.common().zone())));
        } catch (Problem e) {
            throw refusal(e.placed(), e.line(), e.column());
        } catch (IllegalArgumentException | StackOverflowError pastALimit) {
            // The compiler will name it.
        }
    }

    private void checkUnopened(EarlyCheck check, Map<String, String> files) {
        check.withTables(flags.files().keySet());
        // A file's header comes at once, and gives better messages.
        files.forEach((name, argument) -> {
            String time = flags.optionsOf(name).time();
            if (files.size() == 1 && time != null && InputFile.isLive(argument)) {
                check.withOnlyTable(name, time);
            }
        });
    }

    private Map<String, String> namedFiles() {
        Map<String, String> files = flags.files();
        List<String> unused =
                files.keySet().stream().filter(name -> !mentions(name)).toList();
        if (unused.size() < files.size()) {
            unused.forEach(name -> console.note("the query does not name the table " + name + ", so it is not read"));
            files.keySet().removeAll(unused);
        }
        return files;
    }

    private void open(Job job, Map<String, String> files) {
        job.standBy(List.copyOf(files.values()), false);
        job.hurryHeaders();
        files.forEach((name, argument) -> {
            InputOptions input = flags.optionsOf(name);
            Map<String, SqlType> types = new LinkedHashMap<>();
            PATH_COLUMNS.forEach(column -> types.put(column, SqlType.VARCHAR));
            types.putAll(flags.typesOf(null));
            types.putAll(flags.typesOf(name));
            tables.put(name, new FileTable(name, job.open(argument, input, null), input, types, sql));
        });
    }

    /** {@return the columns that a table has whatever its header or first rows show} */
    private Set<String> promisedTo(FileTable table) {
        Set<String> promised = new LinkedHashSet<>(flags.typesOf(table.name()).keySet());
        promised.addAll(tables.size() == 1 ? flags.typesOf(null).keySet() : Set.of());
        PATH_COLUMNS.stream().filter(this::mentions).forEach(promised::add);
        return promised;
    }

    private void settle(TimeScale scale) {
        for (FileTable table : tables.values()) {
            table.settle(scale, promisedTo(table));
        }
        for (String column : flags.typesOf(null).keySet()) {
            if (tables.values().stream().noneMatch(table -> table.has(column))) {
                throw Failure.usage("--type names " + Slice.quote(column)
                        + ", which no table has; to add it to one, write NAME." + column);
            }
        }
    }

    private boolean mentions(String word) {
        return Pattern.compile("(?iu)(?<![\\p{L}\\p{N}_])" + Pattern.quote(word) + "(?![\\p{L}\\p{N}_])")
                .matcher(sql)
                .find();
    }

    private Query compile(Reorder inputs, Emit emit) {
        Query.Builder builder = Query.builder(sql, TimeUnit.NANOSECONDS)
                .zone(flags.common().zone())
                .emit(emit)
                .pipeline(job -> {
                    inputs.lateness().ifPresent(job::lateness);
                    inputs.maxJump().ifPresent(job::maxJump);
                    job.maxPayloadBytes(inputs.maxPayloadBytes());
                })
                .inputs(input -> input.dedup(
                        Objects.requireNonNull(tables.get(input.name())).dedup(inputs.dedup())));
        try {
            tables.values().forEach(table -> table.declareTo(builder));
            return builder.build();
        } catch (QueryException e) {
            throw refusal(String.valueOf(e.getMessage()), e.line(), e.column());
        } catch (IllegalArgumentException e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
    }

    private Failure refusal(String message, int line, int column) {
        String text = sql.lines().skip(line - 1).findFirst().orElse("").replaceAll("\\p{Cc}", " ");
        int at = Math.min(column - 1, text.length());
        int from = Math.max(0, at - SHOWN_AROUND);
        return Failure.usage(message + "\n  " + text.substring(from, Math.min(text.length(), at + SHOWN_AROUND))
                + "\n  " + " ".repeat(at - from) + "^");
    }

    private int explain(Query query) throws IOException {
        StringBuilder text = new StringBuilder();
        tables.values().forEach(table -> text.append(table.describe()).append('\n'));
        console.out().write(text.append('\n').append(query.explain()).toString().getBytes(UTF_8));
        console.out().flush();
        return ExitCode.DONE;
    }

    private static List<String> header(Query query) {
        List<String> header = new ArrayList<>(query.columns().names());
        if (query.pipeline().canRetract()) {
            if (header.contains("diff")) {
                throw Failure.usage(
                        "rows that can be retracted start with a column diff, so give the query's another name");
            }
            header.add(0, "diff");
        }
        return header;
    }

    /** The cells show the places of a decimal, and the form of a time. */
    private static @Nullable Field parquetTypeOf(SqlType type) {
        return switch (type) {
            case BOOLEAN -> Field.ofBoolean();
            case BIGINT -> Field.ofLong();
            case DOUBLE -> Field.ofDouble();
            case VARCHAR, INTERVAL -> Field.ofString();
            case DECIMAL, TIMESTAMP, VARBINARY -> null;
        };
    }
}
