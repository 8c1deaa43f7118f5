package io.weir.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.cli.InFolder;
import io.weir.cli.LiveRun;
import io.weir.cli.Run;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class StopTest extends InFolder {
    private static final String COUNT = "window - --time=t --tumbling=10 --lateness=0 -o @out --refused=@refused";
    private static final String KEPT = COUNT + " --checkpoint=@ck";

    @Test
    void stopPublishesWhatIsDueAndSealsNothingMore() throws Exception {
        try (LiveRun live = new LiveRun(folder, COUNT + " --stats=@stats --manifest=@manifest")) {
            live.send("t\n1\n2\n15\n3\n");
            live.await(() -> text("refused").contains("\"line\":5"));
            assertFalse(Files.exists(folder.resolve("out")));
            Run run = live.send("25\n99").stop();

            assertEquals(143, run.exit(), run.err());
            assertEquals("start,end,count\n0,10,2\n10,20,1\n", text("out"));
            assertEquals(5, stat(folder.resolve("stats"), "read"));
            assertTrue(text("manifest").replace(" ", "").contains("\"finished\":false"));
            assertTrue(run.err().contains("5 rows: 4 accepted") && run.err().contains("2 bytes so far"), run.err());
        }
    }

    @Test
    void stopReadsAFileForThePartnersOfWhatHasComeAndNoFurther() throws Exception {
        file("r.csv", "t\n1\n4\n20\n21\n99\n100\n");
        String join = "join - @r.csv --time=t --between=0,4 --lateness=0 --type=full --stats=@stats";
        Run run = stopAfter(join, "t\n1\n18\n");
        assertEquals("left.t,right.t\n1,1\n1,4\n18,20\n18,21\n", run.out());
        assertEquals(7, stat(folder.resolve("stats"), "read"));
        assertEquals(
                run.out(), stopAfter(join + " --arrival=t", "t\n1\n18\n22\n").out());
    }

    @Test
    void stopEndsAnInputThatNeverPausesBetweenTwoRows() throws Exception {
        AtomicLong sent = new AtomicLong();
        try (LiveRun live = new LiveRun(folder, "reorder - --time=t --lateness=0 -o @out --stats=@stats")) {
            live.send("t,v");
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                try {
                    while (true) {
                        live.send("\n" + sent.get() + ",v");
                        sent.incrementAndGet();
                    }
                } catch (IOException expected) {
                    // The tool has closed its end.
                }
            });
            live.await(() -> sent.get() > 20_000);
            long before = sent.get();
            Run run = live.stop();
            writer.get();

            assertEquals(143, run.exit(), run.err());
            assertTrue(stat(folder.resolve("stats"), "accepted") >= before - 1, run.err());
        }
    }

    @Test
    void stopBeforeTheFirstRowStillReportsAndLeavesNothingToResume() throws Exception {
        file("r.csv", "t\n1\n");
        for (String sent : List.of("", "t", "t\n")) {
            Run run = stopAfter("join - @r.csv --time=t --within=1 -o @out --stats=@stats --checkpoint=@ck", sent);
            assertTrue(run.err().contains("there is no checkpoint"), run.err());
            assertEquals(0, stat(folder.resolve("stats"), "rows"));
            Files.delete(folder.resolve("stats"));
        }
    }

    @Test
    void stopBeforeTheHeaderLeavesAnOutputWithNoRows() throws Exception {
        file("r.csv", "t\n1\n");
        stopAfter("reorder - --time=t -o @out.parquet", "");
        assertEquals(
                "t\n",
                onFiles("reorder @ --time t", folder.resolve("out.parquet")).out());
        stopAfter("join - @r.csv --time=t --within=1 --select=t=left.t,v -o @out.parquet", "t,");
        assertEquals(
                "t,v\n",
                onFiles("reorder @ --time t", folder.resolve("out.parquet")).out());
        assertEquals("v\n", stopAfter("reorder - --time=t --select=v", "").out());
    }

    @Test
    void runsThatAreStoppedAndResumedGiveWhatOneRunGives() throws Exception {
        Random random = new Random(20);
        file(
                "r.csv",
                IntStream.range(0, 300)
                        .mapToObj(t -> "k" + t % 3 + "," + t + "\n")
                        .collect(Collectors.joining("", "k,t\n", "")));
        List<String> rows = IntStream.range(0, 300)
                // Only the first rows are whole numbers, so a survey of later ones would choose another tick.
                .mapToObj(i -> "k" + random.nextInt(3) + "," + (i + random.nextInt(9)) + (i < 100 ? "\n" : ".5\n"))
                .toList();
        int number = 0;
        for (String plan :
                List.of("window - --sliding=20,5 --lateness=3", "join - @r.csv --match=latest --lateness=9")) {
            String command = plan + " --key=k --time=t --sorted --stats=@stats -o @out.gz --refused=@refused";
            try (LiveRun whole = new LiveRun(folder, command)) {
                assertEquals(
                        0, whole.send("k,t\n" + String.join("", rows)).end().exit(), whole::err);
            }
            String expected = unzipped();
            String refused = text("refused").replaceAll("\"line\":\\d+", "");
            long written = stat(folder.resolve("stats"), "rows");

            command += " --checkpoint=@ck" + number++;
            int cut = 100 + random.nextInt(200);
            for (String part : List.of(
                    "k,t\n" + String.join("", rows.subList(0, 100)),
                    "",
                    "k,t\r\n" + String.join("", rows.subList(100, cut)))) {
                stopAfter(command, part);
                assertTrue(expected.startsWith(unzipped()) && unzipped().lines().count() > 20, unzipped());
            }
            try (LiveRun last = new LiveRun(folder, command)) {
                assertEquals(
                        0,
                        last.send("k,t\n" + String.join("", rows.subList(cut, 300)))
                                .end()
                                .exit(),
                        last::err);
            }
            assertEquals(expected, unzipped());
            assertEquals(refused, text("refused").replaceAll("\"line\":\\d+", ""));
            assertEquals(written, stat(folder.resolve("stats"), "rows"));
        }
    }

    @Test
    void resumedJsonKeepsItsColumnsAndCountsSkippedRowsOnce() throws Exception {
        String command = "reorder - --time=t --lateness=5 --skip-bad -o @out.csv --manifest=@manifest --checkpoint=@ck";
        stopAfter(command, "{\"t\":2,\"v\":\"a\"}\n{\"t\":\"x\"}\n");
        stopAfter(command, "{\"v\":\"b\",\"t\":1}\n{\"t\":\"x\"}\n{\"v\":\"c\",\"t\":50}\n");
        assertEquals("t,v\n1,b\n2,a\n", text("out.csv"));
        assertTrue(text("manifest").replace(" ", "").contains("\"skipped\":2"), text("manifest"));
    }

    @Test
    void aCrashLosesOnlyWhatCameAfterTheLastCheckpoint() throws Exception {
        try (LiveRun live = new LiveRun(folder, KEPT)) {
            live.send("t\n1\n");
            live.await(() -> Files.exists(folder.resolve("ck/weir.snapshot")));
            live.send("2\n15\n3\n");
            live.await(() -> text("refused").contains("late"));
            assertRefused(live.send("unreadable\n").result(), "line 6");
        }
        try (LiveRun live = new LiveRun(folder, KEPT)) {
            assertEquals(0, live.send("t\n4\n").end().exit(), live::err);
        }
        assertEquals("start,end,count\n0,10,2\n", text("out"));
    }

    @Test
    void whatCannotCarryOnIsRefusedByName() throws Exception {
        stopAfter(KEPT, "t,v\n1,2\n");
        try (LiveRun live = new LiveRun(folder, KEPT)) {
            assertRefused(live.send("v,t\n2,1\n").result(), "must start with the header", "t,v");
        }
        Path sample = folder.resolve("ck/weir.sample-0");
        Path aside = Files.move(sample, folder.resolve("aside"));
        try (LiveRun live = new LiveRun(folder, KEPT)) {
            assertTrue(live.result().err().contains("weir.sample-0 is missing or damaged"), live::err);
        }
        Files.move(aside, sample);
        try (LiveRun live = new LiveRun(folder, KEPT)) {
            assertEquals(0, live.end().exit(), live::err);
        }
        try (LiveRun live = new LiveRun(folder, KEPT)) {
            assertRefused(live.send("t,v\n50,2\n").result(), "its input has ended");
        }
        assertEquals("start,end,count\n0,10,1\n", text("out"));
    }

    @Test
    void aLastCheckpointThatCannotBeWrittenFailsTheRunButTheOutputIsPublished() throws Exception {
        try (LiveRun live = new LiveRun(folder, KEPT + " --checkpoint-every=1000")) {
            live.send("t\n1\n15\n");
            live.await(() -> Files.exists(folder.resolve("refused")));
            Files.createDirectories(folder.resolve("ck/weir.state-2/obstacle"));
            Run run = live.stop();
            assertEquals(1, run.exit());
            assertTrue(run.err().contains("could not be saved"), run.err());
        }
        assertEquals("start,end,count\n0,10,1\n", text("out"));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(3, files.count());
        }
    }

    private Run stopAfter(String command, String input) throws Exception {
        try (LiveRun live = new LiveRun(folder, command)) {
            Run run = live.send(input).stop();
            assertEquals(143, run.exit(), run.err());
            return run;
        }
    }

    private String text(String name) throws IOException {
        return Files.exists(folder.resolve(name)) ? Files.readString(folder.resolve(name)) : "";
    }

    private String unzipped() throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(folder.resolve("out.gz")))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
