package io.weir.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    @Test
    void onlyARunWithNoFlagOrThatAsksWritesThePublishedResults() {
        assertEquals(Path.of("perf-results"), destination("headline", "--quick", "--publish"));
        assertEquals(Path.of("perf-results"), destination("ticks", "wide"));
        assertEquals(Path.of("bench/target/results"), destination("ticks", "--quick"));
        assertEquals(Path.of("bench/target/results"), destination("ticks", "--keys", "10"));
    }

    @ParameterizedTest
    @CsvSource({
        "tricks, there is no workload 'tricks'",
        "ticks --payload 4, --payload must be from 8",
        "ticks --cap lots, is neither a size",
        "ticks --publish --long-keys, a run with --long-keys cannot be published",
        "headline --seconds 1, --seconds does not apply to ticks",
        "stall --against HEAD, --against does not apply to stall",
        "ticks --rounds 3, --rounds needs --against",
        "ticks --against HEAD --rounds 1, --rounds must be from 2",
        "ticks --against no-such-build, is neither a checkout of Weir nor a commit",
        "stall --shards 2, --shards does not apply to stall"
    })
    void wrongUsageNamesItsCause(String arguments, String cause) {
        StringWriter errors = new StringWriter();
        assertEquals(
                2,
                new LabCommand().commandLine().setErr(new PrintWriter(errors)).execute(arguments.split(" ")));
        assertTrue(errors.toString().contains(cause), errors.toString());
    }

    @Test
    void realTicksAreSkippedWhereTheirFilesAreMissing(@TempDir Path empty) {
        StringWriter errors = new StringWriter();
        assertEquals(
                0,
                new LabCommand()
                        .commandLine()
                        .setErr(new PrintWriter(errors))
                        .execute("taq", "--data", empty.toString()));
        assertTrue(errors.toString().startsWith("taq is skipped: there is no " + empty), errors.toString());
    }

    private static Path destination(String... arguments) {
        return LabCommand.destination(new LabCommand().commandLine().parseArgs(arguments));
    }
}
