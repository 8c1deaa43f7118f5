package io.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;

/** What only a process can show: the jar on its own, in a small heap, with real pipes and signals. */
@Timeout(value = 240, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PackagedToolIT extends InFolder {
    private int heapMegabytes = 96;

    private Process process;

    @AfterEach
    void stopTheTool() {
        process.destroyForcibly();
    }

    @Test
    void stalledRowsJoinUnderOneMegabyteInASmallHeap() throws Exception {
        int rows = Boolean.getBoolean("weir.long") ? 1_500_000 : 400_000;
        write("left.csv", rows, i -> "k" + i % 1000 + "," + i + ",0");
        write("right.csv", rows, i -> "k" + i % 1000 + "," + (i + 1) + ",1");
        start(
                "join left.csv right.csv --key k --time t --arrival v --between 0,1 --lateness 10 --memory 1M --stats s.json");
        long count = 0;
        long leftTimes = 0;
        try (BufferedReader out = process.inputReader(UTF_8)) {
            assertEquals("left.k,left.t,left.v,right.k,right.t,right.v", out.readLine());
            for (String line = out.readLine(); line != null; line = out.readLine()) {
                String[] cells = line.split(",", -1);
                assertEquals(Long.parseLong(cells[1]) + 1, Long.parseLong(cells[4]));
                leftTimes += Long.parseLong(cells[1]);
                count++;
            }
        }
        assertEquals(0, process.waitFor(), errors());
        assertEquals(rows, count);
        assertEquals((rows - 1L) * rows / 2, leftTimes);
        assertTrue(stat(folder.resolve("s.json"), "peakMemoryBytes") <= 1 << 20);
        assertTrue(stat(folder.resolve("s.json"), "peakSpillBytes") > 14L * rows);
        assertTrue(errors().startsWith("read "), "the jar needs no flag for Chronicle Map: " + errors());
        assertEquals(List.of(), list("tmp"));
    }

    @Test
    void sortingMoreThanTheHeapHoldsUsesTheDisk() throws Exception {
        write("left.csv", 1000, i -> "k," + (1000 - i) + "," + "v".repeat(60));
        start("join left.csv left.csv --time t --within inf --sorted --memory 8M");
        long count = 0;
        try (BufferedReader out = process.inputReader(UTF_8)) {
            assertTrue(out.readLine().startsWith("left.k"));
            for (String line = out.readLine(); line != null; line = out.readLine()) {
                assertTrue(line.startsWith("k," + (1 + count++ / 1000) + ","), line);
            }
        }
        assertEquals(0, process.waitFor(), errors());
        assertEquals(1_000_000, count);
    }

    @Test
    @EnabledIfSystemProperty(named = "weir.long", matches = "true")
    void aParquetFileTenTimesTheHeapJoinsUnderSixteenMegabytes() throws Exception {
        heapMegabytes = 48;
        int rows = 500_000;
        Path quotes = folder.resolve("quotes.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            // DuckDB makes each of these groups one page, which must fit a quarter of the heap.
            sql.execute("copy (select 'k' || i % 1000 k, i t, repeat(md5(i::varchar), 32) v from range(" + rows
                    + ") r(i)) to '" + quotes + "' (compression uncompressed, row_group_size 4096)");
        }
        assertTrue(Files.size(quotes) > (10L * heapMegabytes) << 20);
        write("left.csv", rows / 100, i -> "k" + 100 * i % 1000 + "," + (100 * i + 1) + ",");
        start("join left.csv quotes.parquet --key k --time t --match latest --lateness 10 --memory 16M");
        List<String> lines;
        try (BufferedReader out = process.inputReader(UTF_8)) {
            lines = out.lines().skip(1).toList();
        }
        assertEquals(0, process.waitFor(), errors());
        assertEquals(rows / 100, lines.size());
        for (String line : lines) {
            String[] cells = line.split(",", -1);
            assertEquals(Long.parseLong(cells[1]) - 1, Long.parseLong(cells[4]));
            assertEquals(
                    HexFormat.of()
                            .formatHex(MessageDigest.getInstance("MD5").digest(cells[4].getBytes(UTF_8)))
                            .repeat(32),
                    cells[5]);
        }
    }

    @Test
    void closedPipeEndsTheRunQuietly() throws Exception {
        write("left.csv", 20_000, i -> "k,1,v");
        start("join left.csv left.csv --time t --within 0 --memory 8M");
        try (BufferedReader out = process.inputReader(UTF_8)) {
            assertTrue(out.readLine().startsWith("left.k"));
        }
        assertEquals(0, process.waitFor());
        assertEquals("", errors());
        assertEquals(List.of(), list("tmp"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void signalThatAlsoEndsTheWriterPublishesWhatIsDueAndLeavesNoSpill() throws Exception {
        Files.createDirectory(folder.resolve("out"));
        start("reorder - --time t --lateness 99990 --memory 1M -o out/a.csv --refused out/b.jsonl --checkpoint ck");
        try (Writer in = process.outputWriter(UTF_8)) {
            in.write("k,t,v\n");
            for (int i = 0; i < 100_000; i++) {
                in.write("k," + i + ",enough to outgrow the cap\n");
            }
            in.flush();
            // A background build passes SIGINT on as ignored. SIGTERM takes the same path.
            process.toHandle().destroy();
        }
        assertEquals(143, process.waitFor(), errors());
        assertTrue(errors().contains("100,000 accepted") && errors().contains("carries on from here"), errors());
        assertEquals(10, Files.readAllLines(folder.resolve("out/a.csv")).size());
        assertEquals(2, list("out").size());
        assertEquals(List.of(), list("tmp"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void signalLeavesNothingOfARunOnFiles() throws Exception {
        assertEquals("", stopWhileTheOutputIsBlocked("left.csv"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void secondSignalEndsALiveRunThatCannotWrite() throws Exception {
        assertFalse(stopWhileTheOutputIsBlocked("-").contains("accepted"));
    }

    private String stopWhileTheOutputIsBlocked(String left) throws Exception {
        write("left.csv", 20_000, i -> "k,1,v");
        Files.createDirectory(folder.resolve("out"));
        start("join " + left + " left.csv --time t --within 0 --lateness 0 --memory 8M --stats out/s.json");
        process.getOutputStream().write("k,t,v\nk,1,v\n".getBytes(UTF_8));
        process.getOutputStream().flush();
        assertEquals('l', process.getInputStream().read());
        do {
            process.toHandle().destroy();
        } while (!process.waitFor(400, TimeUnit.MILLISECONDS));
        assertEquals(143, process.exitValue());
        assertEquals(List.of(), list("out"));
        return errors();
    }

    private void start(String arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heapMegabytes + "m",
                "-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")),
                "-jar",
                Path.of("target/weir.jar").toAbsolutePath().toString()));
        command.addAll(List.of(arguments.split(" ")));
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(folder.resolve("errors").toFile())
                .start();
    }

    private void write(String name, int rows, IntFunction<String> row) throws IOException {
        try (Writer out = Files.newBufferedWriter(folder.resolve(name))) {
            out.write("k,t,v\n");
            for (int i = 0; i < rows; i++) {
                out.write(row.apply(i) + "\n");
            }
        }
    }

    private String errors() throws IOException {
        return Files.readString(folder.resolve("errors"));
    }

    private List<Path> list(String name) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve(name))) {
            return files.toList();
        }
    }
}
