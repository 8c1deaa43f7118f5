package io.weir.cli.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weir.cli.InFolder;
import io.weir.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

class PlanCommandTest extends InFolder {
    private static final String COLUMNS = "--key k --time t --time-unit ms ";

    @Test
    void theLeastCapIsEnoughAndMuchLessIsNot() throws IOException {
        Path left = stream("left.csv", 1, 3_000, 2_000);
        Path right = stream("right.csv", 2, 3_000, 2_000);
        for (String flags : List.of("--lateness 2s", "--type full --shards 2")) {
            String job = COLUMNS + "--within 20 " + flags;
            long least = number(json("plan join", job, left, right), "leastMemoryBytes");
            assertEquals(0, refused("join", job + " --no-spill --memory " + least, "full", left, right));
            // A small shard's tables double at some caps, so that one a little below such a step may hold more.
            assertTrue(
                    refused("join", job + " --no-spill --memory " + least * 80 / 100, "full", left, right) > 0,
                    flags + ": " + least);
        }
    }

    @Test
    void theLeastLatenessLosesNothingAndOneLessDoes() throws IOException {
        Path a = stream("a.csv", 3, 400, 90);
        Path b = stream("b.csv", 4, 400, 60);
        for (String command :
                List.of("reorder", "window --tumbling 25", "window --sliding 25,10", "window --session 3")) {
            String json = json("plan " + command, COLUMNS.strip(), a, b);
            for (String flag : List.of("--lateness", "--key-lateness")) {
                long least = number(json, flag.equals("--lateness") ? "leastLateness" : "leastKeyLateness");
                String job = COLUMNS + "--memory 1M " + flag + " ";
                assertEquals(0, refused(command, job + least, "late", a, b), command + flag);
                assertTrue(least == 0 || refused(command, job + (least - 1), "late", a, b) > 0, command + flag);
            }
        }
    }

    @Test
    void phonesNeedFourAndAHalfSeconds() {
        Path phones = Path.of("../../shared/data/ooo-umts/d-1.csv");
        assumeTrue(Files.exists(phones), "there is no ../shared/data");
        String json = json("plan reorder", "--time S.Client.Detection.Time", phones);
        assertEquals(4_544, number(json, "leastLateness"));
        assertEquals(1_544, number(json, "outOfOrder"));
        assertContains(json, "{\"lateness\":100,\"refused\":421,", "{\"lateness\":250,\"refused\":42,");
    }

    @Test
    void dateTimesGiveNanoseconds() {
        Path rows = file("d.csv", "t\n2024-01-01T00:00:03Z\n2024-01-01T00:00:01.5Z\n2024-01-01T00:00:04Z\n");
        assertEquals(1_500_000_000, number(json("plan reorder", "--time t", rows), "leastLateness"));
    }

    @Test
    void aQueryIsSizedByStageAndItsRecurringKeysAreCountedOnce() {
        StringBuilder rows = new StringBuilder("k,t\n");
        for (int i = 0; i < 200; i++) {
            rows.append("k").append(i % 4).append(',').append(100 * i).append('\n');
        }
        Path ticks = file("ticks.csv", rows.toString());
        String json = json(
                "plan sql",
                "--table a=" + ticks + " --table b=" + ticks + " --time t --time-unit ms --lateness 1s",
                "SELECT a.k, FLOOR(a.t TO SECOND), COUNT(*) FROM a ASOF JOIN b ON a.k = b.k AND a.t >= b.t GROUP BY 1, 2");
        assertEquals(4, number(json, "keys"));
        assertContains(
                json,
                "\"levelsOff\":true",
                "{\"stage\":\"join-1\",\"keys\":4,",
                "\"stageStates\":[{\"stage\":\"join-1\",\"stateBytes\":");
    }

    @Test
    void aQuerysKeysAreShownAsTheirCells() {
        Path ticks = file("ticks.csv", "k,price,n,t\n,1.5,7,1\n,1.5,7,2\né,20.25,,3\n");
        String flags = "--table a=" + ticks + " --time t --time-unit ms --lateness 1s";
        String query = "SELECT COUNT(*) FROM a GROUP BY FLOOR(t TO SECOND), ";
        assertContains(json("plan sql", flags, query + "k"), "{\"key\":\"\",\"rows\":2", "{\"key\":\"é\",\"rows\":1");
        assertContains(
                json("plan sql", flags, query + "k, price, n"),
                "{\"key\":\",1.5,7\",\"rows\":2",
                "{\"key\":\"é,20.25,\",\"rows\":1");
        assertContains(weir("plan sql", flags, query + "price > 2").out(), "(no key)");
    }

    @Test
    void aTraceShowsItsDuplicatesAndItsSkew() {
        Path trace = file("t.jsonl", """
                {"op":"plan","operator":"join","between":[-5,5]}
                {"op":"insert","input":"left","key":"k","time":100,"id":1}
                {"op":"insert","input":"left","key":"k","time":100,"id":1}
                {"op":"insert","input":"right","key":"k","time":70,"id":2}
                {"op":"insert","input":"right","key":"k","time":63,"id":3}
                {"op":"flush"}
                """);
        String json = json("plan replay", "--time-unit ms", trace);
        assertTrue(json.startsWith("{\"timeUnit\":\"ms\""), json);
        assertEquals(7, number(json, "leastLateness"));
        assertEquals(1, number(json, "duplicates"));
        assertEquals(30, number(json, "greatestLag"));
    }

    @Test
    void aStrayClockIsFoundWithItsCure() {
        StringBuilder rows = new StringBuilder("k,t\n");
        for (int i = 0; i < 100; i++) {
            rows.append("a,")
                    .append(i == 40 ? 9_000_000 : i < 80 ? 10 * i : 10 * i - 150)
                    .append('\n');
        }
        String json = json("plan reorder", COLUMNS.strip(), file("c.csv", rows.toString()));
        assertContains(
                json, "\"row\":41,\"fault\":\"ahead\"", "\"row\":81,\"fault\":\"set back\"", "lateness is 140ms");
    }

    @Test
    void keyLatenessIsSuggestedWhenOneKeyTrails() {
        StringBuilder rows = new StringBuilder("k,t\n");
        for (int i = 1_000; i < 1_300; i++) {
            rows.append(i % 10 == 0 ? "slow," + (i - 100) : "fast," + i).append('\n');
        }
        String json = json("plan reorder", COLUMNS.strip(), file("k.csv", rows.toString()));
        assertContains(json, "\"keyLatenessIsBetter\":true", "\"largestKeys\":[{\"key\":\"fast\",\"rows\":270,");
        assertContains(json, "\"latestKeys\":[{\"key\":\"slow\",\"greatestLateness\":99}]");
    }

    @Test
    void aStallGrowsTheStateByWhatTheOtherSideSends() {
        Path left = stream("left.csv", 5, 2_000, 1);
        Path right = stream("right.csv", 6, 2_000, 1);
        String json = json("plan join", COLUMNS + "--within 5 --lateness 10 --scale 10", left, right);
        // A row a millisecond, of an entry of 24 bytes and a blob of 24, with room to spare in their blocks.
        long growth = number(json, "growthBytesPerSecond");
        assertTrue(growth > 48_000 && growth < 120_000, json);
        long peak = number(json.substring(json.indexOf("leastMemoryBytes")), "peakStateBytes");
        assertEquals(10 * peak, number(json, "scaledStateBytes"));
        assertContains(json, "\"peakStateBytes\":\"measured\"", "\"scaledStateBytes\":\"extrapolated\"");
    }

    @Test
    void aStallIsSizedForTheBusiestStretch() {
        StringBuilder busy = new StringBuilder("k,t\n");
        StringBuilder steady = new StringBuilder("k,t\n");
        for (int second = 0; second < 3_000; second++) {
            steady.append("a,").append(1_000 * second).append('\n');
            for (int row = 0; row < (second / 10 == 250 ? 200 : 1); row++) {
                busy.append("a,").append(1_000 * second + row).append('\n');
            }
        }
        String json = json(
                "plan join",
                COLUMNS + "--within 0 --lateness 0 --stall 20s --memory 64K",
                file("steady.csv", steady.toString()),
                file("busy.csv", busy.toString()));
        // The burst has 2,000 rows, each an entry of 24 bytes and a blob; the mean would give 40 rows and 1,000 s.
        assertTrue(number(json, "stallGrowthBytes") > 2_000 * 40, json);
        assertTrue(number(json, "timeUntilSpill") < 10_000, json);
    }

    @Test
    void aSourceThatIsFarAheadMakesNoBusySecondAndOneKeyGetsOneShard() {
        StringBuilder early = new StringBuilder("k,t\n");
        for (int second = 0; second < 500; second++) {
            early.append("a,").append(1_000 * second).append('\n');
        }
        String json = json(
                "plan reorder",
                COLUMNS + "--scale 1e9",
                file("early.csv", early.toString()),
                file("late.csv", "k,t\na,600000\na,601000\n"));
        assertEquals(2_000_000_000, number(json, "peakRate"));
        assertContains(json, "more shards will not help");
        assertTrue(number(json, "shards") < number(json, "shardsNeeded"), json);
    }

    @Test
    void everyFlagOfACommandIsTakenAndNoneWritesAFile() throws IOException {
        Pattern flag = Pattern.compile("(?m)^ {2}(?:-\\w,| {3}) (--[\\w-]+)");
        for (String command : List.of("join", "window", "reorder", "replay")) {
            List<String> own = flag.matcher(Run.weir(command, "--help").out())
                    .results()
                    .map(found -> found.group(1))
                    .toList();
            assertTrue(own.contains("--memory"), command);
            assertContains(Run.weir("plan", command, "--help").out(), own.toArray(String[]::new));
        }
        Path rows = file("rows.csv", "k;t;at;d\na;1;1;1\nb;x;2;1\na;0;3;1\n");
        List<Object> arguments = new ArrayList<>(List.of(rows, rows, "--spill", folder));
        for (String name : List.of("output", "refused", "stats", "record", "manifest", "checkpoint")) {
            arguments.addAll(List.of("--" + name, folder.resolve(name)));
        }
        String json = json(
                "plan join",
                "--left-key k --right-key k --time t --time-unit s --between=-1s,0 --type full --unmatched-only --emit final"
                        + " --id at --dedup last --diff d --arrival at --where k!=c --separator ; --null NA --skip-bad"
                        + " --max-jump 1h --max-row 4K --key-lateness 5s --idle-timeout 1m --format jsonl --sorted"
                        + " --checkpoint-every 1 --contract refused<=0 --period 2s --spill-limit 1M --shards 2 --quiet",
                arguments.toArray());
        assertEquals(4, number(json, "rows"));
        assertContains(json, "keyLateness(5)", "maxJump(3_600)", "Dedup.LAST", "--spill-limit 1M --shards 2");
        assertEquals(List.of("rows.csv"), List.of(folder.toFile().list()));
    }

    @Test
    void aTraceThatNamesItsUnitNeedsNoFlagAndLongSpansAreRound() {
        Path trace = file("t.jsonl", """
                {"op":"plan","operator":"reorder","timeUnit":"seconds"}
                {"op":"insert","key":"k","time":3000,"id":1}
                {"op":"insert","key":"k","time":121,"id":2}
                """);
        assertContains(
                json("plan replay", "--scale 1", trace),
                "\"timeUnit\":\"s\"",
                "\"leastLateness\":2879,",
                "lateness(3_600)");
    }

    @Test
    void theRecommendedJavaCompiles() throws IOException {
        Path rows = file("rows.csv", "k,t,v\na,1700000000000,1.5\na,1699999999000,2\n");
        StringBuilder source = new StringBuilder(
                "import io.weir.*; import io.weir.local.*; import io.weir.ring.*; import io.weir.spill.*; class Job {");
        List<Run> runs = List.of(
                weir("plan join", "--time t --match latest --max-jump 1d --shards 0", rows, rows),
                weir(
                        "plan window",
                        "--time t --sliding 1m,10s --offset 1s --agg count --agg wmean(v,v) --agg max(v)",
                        rows,
                        rows),
                weir("plan reorder", "--time t --id v --after k --horizon inf --key-lateness 1s --no-spill", rows));
        List<String> types = List.of("Join", "Window", "Reorder");
        for (int i = 0; i < runs.size(); i++) {
            assertEquals(0, runs.get(i).exit(), runs.get(i).err());
            source.append("void run" + i + "(java.nio.file.Path directory, Listener<" + types.get(i)
                            + "Row> listener) {")
                    .append(runs.get(i).out().replaceFirst("(?s).*In Java:", ""))
                    .append('}');
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String job = file("Job.java", source + "}").toString();
        int exit = ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", "-cp", System.getProperty("java.class.path"), job);
        assertEquals(0, exit, errors.toString(UTF_8));
    }

    @Test
    void theReportShowsKeysAsTextAndNothingElseIsWritten() throws IOException {
        Path rows = file("x.csv", "k,t\n<script>x</script>,5\n\u001b[2J,3\n<script>x</script>,4\n");
        Path output = file("out.csv", "precious");
        Path page = folder.resolve("plan.html");
        Run run = weir("plan reorder", COLUMNS + "--report", rows, page, "-o", output);
        assertEquals(0, run.exit(), run.err());
        String html = Files.readString(page);
        assertContains(html, "&lt;script&gt;x", "<svg");
        assertFalse(
                html.contains("<script") || html.contains("://") || run.out().contains("\u001b"));
        assertEquals("precious", Files.readString(output));
        assertRefused(weir("plan reorder", COLUMNS + "--report", rows, rows), "reads that file");
    }

    @Test
    void patchIsRefusedBecauseItWouldChangeWhatIsLate() throws IOException {
        Path rows = stream("rows.csv", 5, 10, 5);
        Path published = stream("published.csv", 6, 10, 5);
        assertRefused(weir("plan window", COLUMNS + "--tumbling 25 --patch", rows, published), "leave out --patch");
    }

    @Test
    void ratesAloneGiveASizing() {
        String job = "--rate 2M/s --keys 100k --payload 64 --within 5ms --lateness 2s --stall 60s";
        String json = json("plan", job + " --service-rate 1M/s --shards 1");
        assertEquals(4_010_000, number(json, "liveEvents"));
        assertTrue(number(json, "leastMemoryBytes") > 4_010_000L * (24 + 72));
        assertEquals(3, number(json, "shardsNeeded"));
        assertContains(json, "\"keepsUp\":false", "between(-5_000_000, 5_000_000)");
    }

    @Test
    void everNewKeysAreSizedForTheWholeRun() throws IOException {
        Path brief = timed("brief.csv", 0, 400, i -> "k" + i);
        Path whole = timed("whole.csv", 0, 12_000, i -> "k" + i);
        String job = COLUMNS + "--match latest --lateness 1s";
        String json = json("plan join", job + " --no-spill --duration 2m", brief, brief);
        assertContains(
                json,
                "\"stillGrowing\":true,\"levelsOff\":false",
                "\"projectedFor\":120000,",
                "\"projectedStateBytes\":\"extrapolated\"");
        long cap = number(json.substring(json.indexOf("shardsNeeded")), "memoryBytes");
        assertEquals(0, refused("join", job + " --no-spill --memory " + cap, "full", whole, whole));
        assertTrue(refused("join", job + " --no-spill --memory " + cap / 4, "full", whole, whole) > 0);
    }

    @Test
    void aWindowThatIsLongerThanTheRecordingIsSizedWhole() throws IOException {
        Path whole = timed("whole.csv", 0, 12_100, i -> "k" + i);
        String job = COLUMNS + "--tumbling 2m --lateness 100ms";
        // The second recording has a window's end in its second half.
        for (long start : new long[] {0, 114_000}) {
            String json = json("plan window", job + " --no-spill", timed("brief.csv", start, 1_000, i -> "k" + i));
            assertContains(json, "\"stillGrowing\":true,\"levelsOff\":true,\"horizon\":120100,");
            long cap = number(json.substring(json.indexOf("shardsNeeded")), "memoryBytes");
            Path none = file("none.csv", "k,t\n");
            assertEquals(0, refused("window", job + " --no-spill --memory " + cap, "full", whole, none));
            assertTrue(refused("window", job + " --no-spill --memory " + cap / 4, "full", whole, none) > 0);
        }
    }

    @Test
    void slidesThatTheRecordingNeverReachesAreCounted() {
        Path rows = timed("rows.csv", 0, 600, i -> "k" + i % 100);
        String json = json("plan window", COLUMNS + "--sliding 1h,1m --lateness 0", rows);
        assertTrue(number(json, "projectedStateBytes") > 100 * 60 * 16, json);
    }

    @Test
    void aStateThatHasLevelledOffIsLeftAsMeasured() throws IOException {
        Path rows = timed("it's.csv", 0, 600, i -> "k" + i % 20);
        Path page = folder.resolve("plan.html");
        String json = json("plan join", COLUMNS + "--match latest --lateness 100ms", rows, rows, "--report", page);
        assertContains(
                json,
                "\"stillGrowing\":false,\"levelsOff\":true",
                "\"scaledStateBytes\":\"measured\"",
                "\"overTime\":[{");
        assertContains(
                Files.readString(page),
                "<pre>weir plan join '" + folder,
                "it'\\''s.csv' --key k",
                "state, by event time",
                "<polyline");
    }

    @Test
    void ratesTakeBurstsAndSkewAndSayWhenTheyHaveNone() {
        String job = "--rate 1k/s --keys 1k --payload 4K --lateness 2s --service-rate 1M/s";
        assertContains(json("plan", job), "No bursts were given", "No skew was given", "\"stillGrowing\":false");
        String json = json("plan", job + " --peak-rate 10k/s --burst 1s --zipf 1.5");
        assertEquals(11_000, number(json, "liveEvents"));
        assertTrue(number(json, "liveKeys") < 600 && !json.contains("were given") && !json.contains("was given"), json);
        assertTrue(number(json, "residentBytes") < number(json, "containerBytes") && !json.contains("PreTouch"), json);
        assertRefused(weir("plan", job + " --burst 1s"), "--peak-rate");
        assertRefused(weir("plan", job + " --peak-rate 10k/s --burst 10"), "how long");
        assertRefused(weir("plan", job + " --peak-rate 10/s"), "less than --rate");
        assertRefused(weir("plan", job + " --zipf NaN"), "from 0 to 4");
        assertRefused(weir("plan", job + " --duration 0"), "above 0");
    }

    @Test
    void ratesSizeAnEndlessStateForADuration() {
        String job = "--rate 100/s --payload 4K --events-per-key 2 --match latest --lateness 0 --service-rate 1M/s";
        assertRefused(weir("plan", job), "--duration");
        String json = json("plan", job + " --duration 1h");
        assertEquals(180_000, number(json, "liveKeys"));
        assertContains(json, "\"stillGrowing\":true");
    }

    @Test
    void badRequestsAreRefusedWithTheirCause() {
        Path empty = file("e.csv", "k,t\n");
        assertRefused(Run.weir("plan"), "--rate");
        assertRefused(weir("plan", "--rate fast"), "not a count");
        assertRefused(weir("plan", "--rate 1k --within 5ms"), "--lateness");
        assertRefused(weir("plan", "--rate 1k --lateness 2"), "needs a unit");
        assertRefused(weir("plan", "--rate 1k --lateness 2s --between 0,inf"), "unbounded");
        assertRefused(weir("plan", "--rate 1k --lateness 2s --within 5"), "--within 5 needs a unit");
        assertRefused(weir("plan", "--rate 1k --lateness 2s --tumbling 5"), "5 needs a unit");
        assertRefused(weir("plan", "--rate 1k --lateness 2s --sliding 1s,1m"), "the size comes first");
        assertRefused(weir("plan", "--rate 1k --lateness 2s --within 1s --session 1s"), "give one of");
        assertRefused(weir("plan", "--rate 1k --lateness 2s --scale 0"), "--scale");
        assertRefused(weir("plan reorder", "--time t", empty), "no rows");
        assertRefused(
                weir("plan --json reorder", "--time t", empty),
                "weir: flags go after reorder, and --json is before it" + System.lineSeparator());
    }

    private Path stream(String name, int seed, int rows, int mostDelay) {
        SplittableRandom random = new SplittableRandom(seed);
        StringBuilder text = new StringBuilder("k,t\n");
        for (int i = 0; i < rows; i++) {
            text.append("key").append(random.nextInt(20)).append(',');
            text.append(10_000 + i - random.nextInt(mostDelay)).append('\n');
        }
        return file(name, text.toString());
    }

    /** A row every 10 ms. */
    private Path timed(String name, long start, int rows, IntFunction<String> keys) {
        StringBuilder text = new StringBuilder("k,t\n");
        for (int i = 0; i < rows; i++) {
            text.append(keys.apply(i)).append(',').append(start + 10L * i).append('\n');
        }
        return file(name, text.toString());
    }

    private long refused(String command, String flags, String reason, Path first, Path second) throws IOException {
        Path stats = folder.resolve("stats.json");
        Run run = weir(command, flags + " --stats", first, stats, second);
        assertTrue(run.exit() == 0 || run.exit() == 3, run.err());
        return stat(stats, reason);
    }

    private static String json(String command, String flags, Object... files) {
        Run run = weir(command, flags + " --json", files);
        assertEquals(0, run.exit(), run.err());
        return run.out();
    }

    /** The first argument goes before the flags, and the others after. */
    private static Run weir(String command, String flags, Object... arguments) {
        List<Object> all = new ArrayList<>(List.of(command.split(" ")));
        all.addAll(List.of(arguments).subList(0, Math.min(1, arguments.length)));
        all.addAll(List.of(flags.split(" ")));
        all.addAll(List.of(arguments).subList(Math.min(1, arguments.length), arguments.length));
        return Run.weir(all.toArray());
    }

    private static long number(String json, String name) {
        Matcher field = Pattern.compile("\"" + name + "\":(\\d+)[,}]").matcher(json);
        assertTrue(field.find(), () -> name + " in " + json);
        return Long.parseLong(field.group(1));
    }

    private static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> part + " in " + text);
        }
    }
}
