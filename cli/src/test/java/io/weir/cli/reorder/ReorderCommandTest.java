package io.weir.cli.reorder;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weir.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReorderCommandTest {
    private static final Path DATA = Path.of("../../shared/data");
    private static final String AFTER = "--time t --id id --after parent --horizon 5";

    @TempDir
    Path directory;

    @Test
    void filesAreMergedByTimeWithTiesInFileOrder() throws IOException {
        Run run = reorder("--time t", file("a.csv", "t,v\n3,a3\n1,a1\n2,a2\n"), file("b.csv", "t,v\n2,b2\n0,b0\n"));
        assertEquals(List.of("t,v", "0,b0", "1,a1", "2,a2", "2,b2", "3,a3"), run.lines(), run.err());
        assertEquals(0, run.exit());
    }

    @Test
    void filesWithOtherColumnsAreLinedUpByName() throws IOException {
        Run run = reorder(
                "--time t",
                file("a.csv", "t,v\n3,a\n"),
                file("b.tsv", "w\tv\tt\nx,y\tb\t2\n"),
                file("c.csv", "v,t\nc,1\n"));
        assertEquals(List.of("t,v,w", "1,c,", "2,b,\"x,y\"", "3,a,"), run.lines(), run.err());
    }

    @Test
    void changelogsWithoutIdsDoNotMistakeEachOthersLinesForCopies() throws IOException {
        Run run = reorder(
                "--time t --diff diff",
                file("a.csv", "diff,t,v\n1,1,a\n1,2,gone\n-1,2,gone\n"),
                file("b.csv", "diff,t,v\n1,1,b\n1,2,kept\n"));
        assertEquals(List.of("diff,t,v", "1,1,a", "1,1,b", "1,2,kept"), run.lines(), run.err());
        assertEquals(0, run.exit());
    }

    @Test
    void sortedOrdersRowsAcrossKeys() throws IOException {
        Run run = reorder("--time t --key k --sorted --shards 2", file("a.csv", "k,t\na,3\nb,2\na,1\nb,4\n"));
        assertEquals(List.of("k,t", "a,1", "b,2", "a,3", "b,4"), run.lines(), run.err());
    }

    @Test
    void rowWaitsForAParentWithALaterTime() throws IOException {
        Run run = reorder(AFTER + " --null root", file("a.csv", "t,id,parent\n1,b,a\n2,7,b\n3,a,root\n0,c,7\n"));
        assertEquals(List.of("t,id,parent", "3,a,root", "1,b,a", "2,7,b", "0,c,7"), run.lines(), run.err());
        assertEquals(0, run.exit());
    }

    @Test
    void jsonListNamesSeveralParents() throws IOException {
        String merge = "{\"t\":1,\"id\":\"m\",\"parent\":[\"[x]\", 2, null]}";
        String first = "{\"t\":2,\"id\":\"[x]\",\"parent\":[]}";
        String second = "{\"t\":3,\"id\":2,\"parent\":\"[x]\"}";
        Run run = reorder(AFTER, file("a.jsonl", String.join("\n", merge, first, second)));
        assertEquals(List.of(first, second, merge), run.lines(), run.err());
    }

    @Test
    void tooManyParentsAreABadRow() throws IOException {
        Run run = reorder(
                AFTER,
                file(
                        "a.jsonl",
                        "{\"t\":1,\"id\":1,\"parent\":"
                                + IntStream.range(0, 5000).boxed().toList() + "}"));
        assertEquals(2, run.exit());
        assertTrue(run.err().contains("line 1") && run.err().contains("at most 4096"), run.err());
    }

    @Test
    void orphanThatNobodyTakesMakesTheRunIncomplete() throws IOException {
        Run run = reorder(AFTER, file("a.csv", "t,id,parent\n1,b,a\n7,a,\n"));
        assertEquals(List.of("t,id,parent", "7,a,"), run.lines());
        assertEquals(3, run.exit());
        assertTrue(run.err().contains("1 orphan"), run.err());
    }

    @Test
    void endlessHorizonWaitsForAnyParent() throws IOException {
        Run run = reorder(AFTER.replace("5", "inf"), file("a.csv", "t,id,parent\n1,b,a\n70000,a,\n"));
        assertEquals(List.of("t,id,parent", "70000,a,", "1,b,a"), run.lines(), run.err());
    }

    @Test
    void orphansComeBackWithTheirFileLineAndOwnText() throws IOException {
        // Long enough for early origins to be dropped while later ones are still needed.
        Path chain = file(
                "b.csv",
                IntStream.range(0, 20_000)
                        .mapToObj(i -> i + ";n" + i + ";"
                                + (i % 1000 == 999 ? "\"no one\"" : i % 1000 == 0 ? "" : "n" + (i - 1)))
                        .collect(Collectors.joining("\n", "t;id;parent\n", "\n")));
        Path refused = directory.resolve("refused.jsonl");
        Run run = reorder(
                AFTER + " --lateness 700 --shards 2 --refused " + refused, file("a.csv", "t,id,parent\n0,x,\n"), chain);
        assertEquals(0, run.exit(), run.err());
        assertEquals(1 + 1 + 20_000 - 20, run.lines().size());
        assertTrue(run.lines().contains("5,n5,n4"));
        List<String> orphans = Files.readAllLines(refused);
        assertEquals(20, orphans.size());
        for (int i = 0; i < orphans.size(); i++) {
            int row = 1000 * i + 999;
            assertTrue(orphans.get(i).startsWith("{\"reason\":\"orphan\",\"file\":"), orphans.get(i));
            assertTrue(
                    orphans.get(i)
                            .contains("b.csv\",\"line\":" + (row + 2) + ",\"text\":\"" + row + ";n" + row
                                    + ";\\\"no one\\\"\""),
                    orphans.get(i));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--after parent --horizon 5 | --id",
                "--id id,t --after parent --horizon 5 | one column",
                "--id id --after parent | --horizon",
                "--id id --after parent --horizon=-1 | negative",
                "--id id --after parent --horizon 5 --sorted | --sorted",
                "--id id --after mother --horizon 5 | mother"
            })
    void wrongFlagsAreExplained(String flags, String hint) throws IOException {
        Run run = reorder("--time t " + flags, file("a.csv", "t,id,parent\n1,a,\n"));
        assertEquals(2, run.exit());
        assertTrue(run.err().contains(hint), run.err());
    }

    @ParameterizedTest
    @CsvSource({"0, 1544", "250ms, 42", "4543ms, 1", "4544ms, 0"})
    void mobileEventsAreLateAsOftenAsTheirAuthorsCounted(String lateness, int late) throws IOException {
        Path events = DATA.resolve("ooo-umts/d-1.csv");
        assumeTrue(Files.exists(events));
        Path stats = directory.resolve("stats.json");
        Run run = reorder("--time S.Client.Detection.Time --lateness " + lateness + " --stats " + stats, events);
        assertEquals(late == 0 ? 0 : 3, run.exit(), run.err());
        assertTrue(Files.readString(stats).contains("\"late\":" + late + ","), Files.readString(stats));
        List<Long> times = run.lines().stream()
                .skip(1)
                .map(line -> Long.parseLong(line.split(",", -1)[6]))
                .toList();
        assertEquals(Files.readAllLines(events).size() - 1 - late, times.size());
        assertEquals(times.stream().sorted().toList(), times);
    }

    @Test
    void spansOfRealTracesComeAfterTheirParents() throws IOException {
        Path spans = DATA.resolve("nezha-traces/08_50_trace.csv");
        assumeTrue(Files.exists(spans));
        Run run = reorder(
                "--key TraceID --time StartTimeUnixNano --id SpanID --after ParentID --null root --horizon 1m", spans);
        assertEquals(0, run.exit(), run.err());
        assertEquals(Files.readAllLines(spans).size(), run.lines().size());
        Set<String> seen = new HashSet<>(Set.of("root"));
        for (String line : run.lines().stream().skip(1).toList()) {
            String[] cells = line.split(",", -1);
            assertTrue(seen.contains(cells[2]), line);
            seen.add(cells[1]);
        }
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private static Run reorder(String flags, Path... files) {
        List<Object> arguments = new ArrayList<>(List.of("reorder"));
        arguments.addAll(List.of(files));
        arguments.addAll(List.of(flags.split(" ", -1)));
        return Run.weir(arguments.toArray());
    }
}
