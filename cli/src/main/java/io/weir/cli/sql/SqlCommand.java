package io.weir.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.Emit;
import io.weir.cli.job.JobOptions;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir sql}. This is only its flags, so that nothing of Calcite is loaded for {@code weir plan} or the help. */
@Command(
        name = "sql",
        description = "Runs a query in SQL as a stream.",
        customSynopsis = "weir sql --table NAME=FILE... --time COL [OPTIONS] (QUERY | -f FILE)",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        footer = {
            "",
            "A flag for an input holds for every table, or for one if its value starts with NAME and a dot.",
            JobOptions.DURATION_HELP,
            "",
            "Examples:",
            "  weir sql --table t=trades.csv --time ts --lateness 2s \\",
            "    'SELECT sym, FLOOR(ts TO MINUTE) AS minute, SUM(size) AS volume FROM t GROUP BY 1, 2'",
            "  weir sql --table a=a.csv --table b=b.jsonl --time a.ts --time b.at -f query.sql --explain"
        })
public final class SqlCommand implements Callable<Integer> {
    /** Flags of the other commands that a query does not take, and why. */
    public static final Map<String, String> NOT_TAKEN = Map.of(
            "--key", "its keys are those of its joins and groups",
            "--key-lateness", "its stages need not keep a key's rows in the order sent; use --lateness",
            "--patch", "only join and window can repair what they published",
            "--record", "a trace holds one join, window or reorder");

    @Parameters(arity = "0..1", paramLabel = "QUERY", description = "One SELECT; docs/sql.md says what it may use.")
    private @Nullable String query;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Reads the query from a file.")
    private @Nullable Path queryFile;

    @Option(names = "--explain", description = "Shows the columns' types and the stages, and runs nothing.")
    private boolean explain;

    @Option(names = "--emit", paramLabel = "WHEN", description = "final (default), speculative or eager.")
    private @Nullable Emit emit;

    @Mixin
    private TableFlags tables = new TableFlags();

    @Mixin
    private JobOptions jobOptions = new JobOptions();

    private final Console console;

    private SqlCommand(Console console) {
        this.console = console;
    }

    public static CommandSpec spec(Console console) {
        SqlCommand command = new SqlCommand(console);
        CommandSpec spec = CommandSpec.forAnnotatedObject(command);
        command.tables.addTo(spec);
        List.of("--key-lateness", "--record").forEach(flag -> spec.remove(spec.findOption(flag)));
        return spec;
    }

    /** {@return the files that it reads} */
    public List<String> inputs() {
        return Stream.concat(
                        tables.files().values().stream(),
                        Stream.ofNullable(queryFile).map(Path::toString))
                .toList();
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        return new SqlRun(text(), tables, jobOptions, console).run(emit, explain);
    }

    private String text() {
        if ((query == null) == (queryFile == null)) {
            throw Failure.usage("give the query as one argument in quotes, or else -f FILE");
        } else if (queryFile == null) {
            return String.valueOf(query);
        }
        // Enough for the compiler to see that it is too long, and no more.
        try (InputStream in = Files.newInputStream(queryFile)) {
            byte[] bytes = in.readNBytes(1 << 20);
            boolean isUtf16 = bytes.length > 1 && (bytes[0] & bytes[1] & 0xFE) == 0xFE;
            return (isUtf16 ? UTF_16 : UTF_8)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString()
                    .replaceFirst("^\ufeff", "");
        } catch (CharacterCodingException e) {
            throw Failure.usage(queryFile + " is not text in UTF-8; save it so");
        } catch (IOException e) {
            throw Failure.usage("cannot read " + queryFile + ": " + Failure.why(e));
        }
    }
}
