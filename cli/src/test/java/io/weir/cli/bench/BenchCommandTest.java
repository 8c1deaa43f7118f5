package io.weir.cli.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.cli.InFolder;
import io.weir.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These run on the real clock, so they look only at what no speed can change. */
class BenchCommandTest extends InFolder {
    private static final String QUICK = " --duration 5ms --spill-store file";

    private Path events;

    @BeforeEach
    void write() {
        events = file(
                "<b>.csv",
                IntStream.range(0, 6_000)
                        .mapToObj(i -> i % 7 + "," + i + "," + "x".repeat(100))
                        .collect(Collectors.joining("\n", "k,t,text\n", "\n")));
    }

    @Test
    void everyRateMeetsEveryCapInTheLogAndOnThePage() throws IOException {
        Path log = folder.resolve("bench.hlog");
        Path page = folder.resolve("bench.html");
        Path rows = folder.resolve("rows.csv");
        Run run = bench(
                "join @ @ --key k --time t --within 0 --lateness 3000 --rate 200k,50k/s --cap 128K,8M --shards 2 --json"
                        + QUICK,
                "--hlog=" + log,
                "--report=" + page,
                "-o=" + rows);

        assertEquals(0, run.exit(), run.err());
        assertEquals(List.of("50000", "200000", "50000", "200000", "50000", "200000"), values(run, "rate"));
        assertEquals(
                List.of(true, true, false, false),
                values(run, "spillBytes").stream().map("0"::equals).toList());
        List<String> tags = new ArrayList<>();
        try (HistogramLogReader reader = new HistogramLogReader(log.toFile())) {
            while (reader.nextIntervalHistogram() instanceof Histogram histogram) {
                assertTrue(histogram.getTotalCount() > 0);
                tags.add(histogram.getTag());
            }
        }
        assertEquals(
                Stream.of("cap=8388608", "cap=131072", "floor")
                        .flatMap(cap -> Stream.of(cap + ":rate=50000", cap + ":rate=200000"))
                        .toList(),
                tags);
        String html = Files.readString(page);
        assertTrue(html.contains("Latency against the cap at 200,000/s") && html.contains("floor, p99"), html);
        assertFalse(html.contains("<b>") || Files.exists(rows));
    }

    @Test
    void withNoFlagsItSearchesUnderThreeCaps() {
        Run run = bench("reorder @ --time t --shards 0 --json" + QUICK);

        assertEquals(0, run.exit(), run.err());
        assertEquals(3, values(run, "highestRate").size());
        assertTrue(run.out().contains("With no lateness the state only grows"), run.out());
    }

    @Test
    void aCapThatRefusesRowsHoldsNoRate() {
        Run run = bench("reorder @ --time t --memory 128K --no-spill --rate 10k --latency 1h --duration 5ms --json");

        assertEquals(List.of("\"refused as full\""), values(run, "verdict"), run.err());
        assertEquals(List.of("null"), values(run, "highestRate"));
    }

    @Test
    void aWindowAndATraceRunAtTheirOwnPace() {
        Path trace = folder.resolve("trace.jsonl");
        String window = "window @ --time t --time-unit ms --tumbling 10ms --agg count --lateness 0";
        rows(onFiles(window + " --record @", events, trace));

        for (String command : List.of(window, "replay " + trace)) {
            Run run = bench(command + " --speed 100 --percentile 90 --shards 0" + QUICK);
            assertEquals(0, run.exit(), run.err());
            assertTrue(Pattern.compile("100x +100,000/s").matcher(run.out()).find(), run.out());
            assertTrue(run.out().contains("holds p90 within 1ms"), run.out());
        }
    }

    @Test
    void aQueryOfTwoTablesRunsAsItsPipeline() {
        Run run = bench(
                "sql --time t --time-unit ms --lateness 0 --speed 100 --json" + QUICK,
                "--table=a=" + events,
                "--table=b=" + events,
                "SELECT a.k, b.text FROM a JOIN b ON a.k = b.k AND b.t BETWEEN a.t AND a.t + INTERVAL '0.01' SECOND");

        assertEquals(0, run.exit(), run.err());
        assertEquals("12000", values(run, "events").get(0));
        assertFalse(values(run, "rows").isEmpty() || values(run, "rows").contains("0"), run.out());
    }

    @ParameterizedTest
    @CsvSource({
        "--rate 1k --speed 2, --rate cannot go with --speed",
        "--cap 1M --memory 1M, --cap cannot go with --memory",
        "--cap 100T, --cap 100.0 TiB is more than",
        "--cap 1K, the engine cannot start",
        "--rate 0, must be above 0",
        "--rate 1/h, a pass has only one event",
        "--percentile p99, --percentile takes a number",
        "--percentile 101, --percentile must be above 0 and at most 100",
        "--latency 5, --latency must be from 1ns to 1d",
        "--duration inf, --duration must be from 1ns to 1d",
        "--speed 2, --speed needs to know the unit",
        "--speed 0.001 --time-unit s, no stretch of the recording fits",
        "--hlog @, this run reads that file",
        "--hlog -, --hlog needs a file of its own"
    })
    void wrongUsageNamesItsCause(String flags, String cause) {
        assertRefused(bench("reorder @ --time t --spill-store file " + flags), cause);
    }

    @Test
    void tooLittleToMeasureIsRefused() {
        assertRefused(Run.weir("bench"), "bench needs a command");
        events = file("one.csv", "t\n1\n");
        assertRefused(bench("reorder @ --time t"), "at least two rows");
        events = file("same.csv", "t,v\n1,a\n1,b\n");
        assertRefused(bench("reorder @ --time t --time-unit s --speed 1"), "has no pace");
    }

    private Run bench(String command, String... more) {
        return Run.weir(Stream.concat(Stream.of(("bench " + command).split(" ")), Stream.of(more))
                .map(word -> word.equals("@") ? events : word)
                .toArray());
    }

    private static List<String> values(Run run, String name) {
        return Pattern.compile("\"" + name + "\":([^,}]+)")
                .matcher(run.out())
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
