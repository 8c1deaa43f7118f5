package io.weir.cli.inspect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Engine;
import io.weir.Match;
import io.weir.Message;
import io.weir.Reorder;
import io.weir.cli.InFolder;
import io.weir.cli.Run;
import io.weir.local.LocalEngine;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.snapshot.Snapshot;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InspectCommandTest extends InFolder {
    @Test
    void eventsOfAReorderShowOnlyTheIdsThatTheyStillLack() throws Exception {
        Path file = folder.resolve("snapshot");
        List<String> expected = new ArrayList<>();
        Reorder plan = Reorder.builder().lateness(100).horizon(1_000_000).build();
        try (Engine engine = LocalEngine.builder(plan).memory(8 << 20).start(row -> {})) {
            // Even ids are released. Each odd one names the id before it, and one that never comes.
            for (int id = 0; id < 12_000; id++) {
                Message message = new Message().key(id / 2 % 2).time(id).id(id);
                engine.source(0)
                        .put(id % 2 == 0 ? message : message.after(id - 1).after(-id));
                boolean due = id < 11_899;
                String missing = id % 2 == 0 ? "" : -id + (id - 1 < 11_899 ? "" : "," + (id - 1));
                if (id % 2 == 1 || !due) {
                    expected.add("{\"key\":%d,\"time\":%d,\"id\":%d,\"waiting\":%b,\"missing\":[%s]}"
                            .formatted(id / 2 % 2, id, id, due, missing));
                }
            }
            engine.snapshot(file, Map.of("topic \"a\"", "17"));
        }
        assertEquals(expected.stream().sorted().toList(), events(Run.weir("inspect", file, "--events")));
        String manifest = Run.weir("inspect", file).out();
        for (String part : List.of(
                "\"lateness\": 100,",
                "\"stream\": 11999,",
                "\"topic \\\"a\\\"\": \"17\"",
                "\"accepted\": 12000,",
                "\"heldEvents\": " + expected.size(),
                "\"digest\": \"" + Snapshot.read(file).digest())) {
            assertTrue(manifest.contains(part), part + " in " + manifest);
        }
        assertFalse(manifest.contains("\"events\":"));
    }

    @Test
    void aCheckpointShowsItsKeysAsCellsAndDamagePrintsNothing() throws Exception {
        Path directory = folder.resolve("ck");
        joinTexts(
                "k,j,t\nIBM,,5\n",
                "k,j,t\nAAPL,nasdaq,7\n",
                "--key k,j --time t --within 1 --checkpoint-every 2 --checkpoint",
                directory,
                "-o",
                folder.resolve("out"));
        assertEquals(
                List.of(
                        "{\"input\":\"left\",\"key\":[\"IBM\",\"\"],\"time\":5000,\"id\":2}",
                        "{\"input\":\"right\",\"key\":[\"AAPL\",\"nasdaq\"],\"time\":7000,\"id\":2}"),
                events(Run.weir("inspect", directory, "--events")));
        assertTrue(Run.weir("inspect", directory).out().contains("\"tick\": \"0.001\""));
        byte[] good = Files.readAllBytes(directory.resolve("weir.snapshot"));
        for (int length : new int[] {0, good.length - 1, good.length + 1}) {
            Run run = Run.weir("inspect", file("bad", Arrays.copyOf(good, length)), "--events");
            assertEquals(List.of(1, ""), List.of(run.exit(), run.out()));
            assertTrue(run.err().contains("damaged"), run.err());
        }
        assertRefused(Run.weir("inspect", folder), "holds no snapshot");
        assertRefused(Run.weir("inspect", folder.resolve("absent")), "no such file");
    }

    @Test
    void aPipelineNamesItsInputsAndStagesAndShowsEventsAtTheirOwnTimes() throws Exception {
        Schema columns = Schema.empty().withLong("sym", "time");
        Pipeline.Builder job = Pipeline.builder().lateness(100);
        InputTable trades = job.input("trades", columns, "time", "sym");
        InputTable quotes = job.input("quotes", columns, "time", "sym");
        trades.join("später", quotes, join -> join.match(Match.LATEST).at(10)).output("out");
        Path file = folder.resolve("snapshot");
        try (Engine engine = LocalEngine.builder(job.build()).memory(4 << 20).start(row -> {})) {
            MutableTuple row = trades.newRow();
            row.setLong(0, 7);
            row.setLong(1, 50);
            trades.source(engine).put(row.toMessage(1));
            quotes.addSource(engine, 1).put(row.toMessage(2));
            engine.snapshot(file, Map.of());
        }
        assertEquals(
                List.of(
                        "{\"stage\":\"später\",\"input\":\"left\",\"key\":7,\"time\":50,\"id\":1}",
                        "{\"stage\":\"später\",\"input\":\"right\",\"key\":7,\"time\":50,\"id\":2}"),
                events(Run.weir("inspect", file, "--events")));
        String manifest = Run.weir("inspect", file).out().replaceAll("\\s", "");
        for (String part : List.of(
                "{\"input\":\"quotes\",\"source\":1,\"status\":\"active\",\"watermark\":50}",
                "\"heldEvents\":2},\"stages\":{\"trades\":{\"accepted\":1,")) {
            assertTrue(manifest.contains(part), part + " in " + manifest);
        }
    }

    private static List<String> events(Run run) {
        assertEquals(0, run.exit(), run.err());
        return run.lines().stream()
                .filter(line -> line.contains("\"id\":"))
                .map(line -> line.strip().replaceFirst(",$", ""))
                .sorted()
                .toList();
    }
}
