package io.weir.cli.join;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.cli.InFolder;
import io.weir.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinCommandTest extends InFolder {
    private static final String TRADES = "k,t,p\na,10,x\nb,20,\"y,z\"\n";
    private static final String QUOTES = "k,t\na,8\na,10\nc,30\n";

    @Test
    void fullJoinLeavesTheMissingSideEmpty() {
        Run run = joinTexts(TRADES, QUOTES, "--key k --time t --between=-2,0 --type full --sorted");
        assertEquals(
                "left.k,left.t,left.p,right.k,right.t\na,10,x,a,8\na,10,x,a,10\nb,20,\"y,z\",,\n,,,c,30\n", run.out());
        assertTrue(run.err().contains("4 rows, 1 unmatched left, 1 unmatched right"), run.err());
    }

    @Test
    void unmatchedOnlyDropsThePairs() {
        Run run = joinTexts(TRADES, QUOTES, "--key k --time t --within 2 --type right --unmatched-only");
        assertEquals(List.of(",,,c,30"), rows(run));
    }

    @Test
    void strictlyBeforeIsExactOnCoarserData() {
        Run run = joinTexts(TRADES, QUOTES, "--key k --time t --time-unit s --match latest --between=-inf,-1ns");
        assertEquals(List.of("a,10,x,a,8", "b,20,\"y,z\",,"), rows(run));
    }

    @Test
    void eachSideHasItsOwnFlags() {
        Run run = joinTexts(
                "sym,at\na,2024-01-01 01:00:00.250\n",
                "a;1704067200250\nb;1704067200250\n",
                "--left-key sym --left-time at --left-zone Europe/Paris --right-columns s,ms --key s --time ms --within 0");
        assertEquals(List.of("a,2024-01-01 01:00:00.250,a,1704067200250"), rows(run));
        assertTrue(run.err().contains("epoch time in ms"), run.err());
    }

    @Test
    void emptyKeysMatchNothingButStillGetTheirOuterRows() {
        String text = "a,b,t\nx,,1\nNA,y,2\nx,y,3\n";
        Run run = joinTexts(text, text, "--key a,b --time t --within 9 --null NA --type left");
        assertEquals(List.of("NA,y,2,,,", "x,,1,,,", "x,y,3,x,y,3"), rows(run));
    }

    @Test
    void longKeysAndWideRowsComeThroughWhole() {
        String key = "k".repeat(300);
        String wide = key + "1,1," + "w".repeat(900_000);
        Run run = joinTexts(
                "k,t,v\n" + wide + "\n", "k,t\n" + key + "1,1\n" + key + "2,1\n", "--key k --time t --within 0");
        assertEquals(List.of(wide + "," + key + "1,1"), rows(run));
    }

    @Test
    void cellsOfAKeyDoNotRunTogether() {
        assertEquals(List.of(), rows(joinTexts("a,b,t\nxy,z,1\n", "a,b,t\nx,yz,1\n", "--key a,b --time t --within 0")));
    }

    @Test
    void fileColumnHoldsTheName() {
        Path ibm = file("ibm.csv", "t\n1\n");
        Run run = join(
                ibm,
                file("r.csv", "f,t\nibm.csv,1\nbac.csv,1\n"),
                "--left-key _file --right-key f --time t --within 0");
        assertEquals(List.of("1,ibm.csv,1"), rows(run));
    }

    @ParameterizedTest
    @CsvSource({"v=10,1|2", "v='10',1", "v!=10,3|4", "v<10,3", "v>=9.5,1|2|3", "v=,4", "w>b,3|4", "w<=b,1|2"})
    void whereComparesNumbersAsNumbers(String condition, String times) {
        String left = "t,v,w\n1,10,a\n2,1e1,b\n3,9.5,c\n4,,d\n";
        Run run = joinTexts(left, "t\n0\n", "--time t --within 9 --left-where", condition);
        assertEquals(
                List.of(times.split("\\|")),
                rows(run).stream().map(row -> row.substring(0, 1)).toList());
    }

    @Test
    void filteredRowsNeedNoTime() {
        assertEquals(
                List.of("1,y,1"),
                rows(joinTexts("t,ok\n?,n\n1,y\n", "t\n1\n", "--time t --within 0 --left-where ok=y")));
    }

    @Test
    void speculativeRowIsRetractedWhenItsMatchComes() {
        Run run = joinTexts(
                "k,t,at\na,10,1\n",
                "k,t,at\n" + "b,50,2\n".repeat(2000) + "a,11,3\n",
                "--key k --time t --arrival at --between 0,5 --type left --emit speculative --lateness 100");
        assertTrue(run.out().startsWith("diff,left.k"), run.out());
        assertEquals(List.of("-1,a,10,1,,,", "1,a,10,1,,,", "1,a,10,1,a,11,3"), rows(run));
    }

    @Test
    void arrivalNeedNotBeWrittenAsTheTimeIs() {
        String text = "t,at\n5/3/24,1\n";
        assertEquals(
                1,
                rows(joinTexts(text, text, "--time t --time-format d/M/yy --arrival at --within 0"))
                        .size());
    }

    @Test
    void arrivalColumnDecidesWhatIsLate() {
        String left = "t,at\n100,1\n10,2\n";
        String flags = "--time t --within 0 --lateness 5";
        assertEquals(3, joinTexts(left, "t,at\n10,3\n200,4\n", flags).exit());
        assertEquals(List.of("10,2,10,3"), rows(joinTexts(left, "t,at\n10,3\n200,4\n", flags + " --arrival at")));
    }

    @Test
    void maxJumpKeepsOneWrongClockFromMakingTheRestLate() {
        String text = "t\n1\n2\n9000\n3\n4\n";
        assertEquals(
                3, joinTexts(text, text, "--time t --within 0 --lateness 1").exit());
        assertEquals(
                5,
                rows(joinTexts(text, text, "--time t --within 0 --lateness 1 --max-jump 10"))
                        .size());
    }

    @Test
    void keyLatenessJudgesEachKeyByItself() {
        String text = "k,t\na,100\nb,1\na,2\n";
        Run run = joinTexts(text, "k,t\na,100\n", "--key k --time t --within 0 --key-lateness 5");
        assertTrue(run.err().contains("1 refused (1 late)"), run.err());
    }

    @ParameterizedTest
    @CsvSource({"first,'x,1,old,1'", "last,'x,2,new,1'"})
    void dedupPicksAVersion(String mode, String row) {
        String flags = "--time t --within 5 --left-id id --emit final --dedup " + mode;
        assertEquals(List.of(row), rows(joinTexts("id,t,v\nx,1,old\nx,2,new\n", "t\n1\n", flags)));
    }

    @Test
    void retractionWithoutAnIdTakesBackOneEqualRow() {
        String changes = "diff,t,v\n1,1,a\n1,1,a\n1,1,b\n-1,1,a\n-1,1,b\n-1,1,b\n";
        assertRefused(joinTexts(changes, "t\n1\n", "--time t --within 0"), "--diff diff", "--diff none");
        Run run = joinTexts(changes, "t\n1\n", "--time t --within 0 --left-diff diff --emit final");
        assertEquals(List.of("1,1,a,1"), run.lines().subList(1, run.lines().size()));
        assertEquals(3, run.exit());
        assertTrue(run.err().contains("1 unknown"), run.err());
        assertEquals(
                6,
                rows(joinTexts(changes, "t\n1\n", "--time t --within 0 --diff none"))
                        .size());
    }

    @ParameterizedTest
    @CsvSource({"0", "1", "3"})
    void refusedRowsKeepTheirLineAndTextAndTheCountsAddUp(int shards) throws IOException {
        Path left = file("l.csv", "id;t;v\n1;100;a\n1;100;a\n\n1;100;b\n2;1;\"c\"\n3;soon;d\n4;101;no\n");
        Path refused = folder.resolve("refused.jsonl");
        Path stats = folder.resolve("stats.json");
        String flags = "--time t --within 0 --lateness 5 --left-id id --left-where v!=no --skip-bad --shards " + shards;
        Run run = join(left, file("r.csv", "t\n100\n"), flags, "--refused", refused, "--stats", stats);
        assertEquals(List.of("1,100,a,100"), rows(run));
        assertEquals("""
                {"reason":"duplicate","file":"F","line":3,"text":"1;100;a"}
                {"reason":"conflict","file":"F","line":5,"text":"1;100;b"}
                {"reason":"late","file":"F","line":6,"text":"2;1;\\"c\\""}
                {"reason":"bad","file":"F","line":7,"text":"3;soon;d",\
                "cause":"column 't': 'soon' is not a number, as the other times are"}
                """, Files.readString(refused).replace(left.toString(), "F"));
        assertEquals(7, stat(stats, "read"));
        assertEquals(2, stat(stats, "accepted"));
        assertEquals(99, stat(stats, "greatestLateness"));
        for (String name : List.of("filtered", "skipped", "duplicate", "conflict", "late", "rows")) {
            assertEquals(1, stat(stats, name), name);
        }
    }

    @Test
    void duplicatesAloneDoNotSpoilTheExitCode() {
        assertEquals(
                1,
                rows(joinTexts("id,t\n1,1\n1,1\n", "id,t\n1,1\n", "--time t --within 0 --id id"))
                        .size());
    }

    @Test
    void rowsPastTheCapAreFullWithNoSpill() {
        String text = "t,v\n" + ("1," + "v".repeat(100) + "\n").repeat(20_000);
        Run run = joinTexts(text, "t\n5\n", "--time t --within 0 --memory 1M --no-spill");
        assertEquals(3, run.exit());
        assertTrue(run.err().contains(" full)"), run.err());
    }

    @Test
    void jsonComesOutAsItWentIn() {
        Path left = file("l.jsonl", "{\"a\":{\"T\":1.50},\"k\":[7],\"s\":\"x,\\\"y\"}\n{\"k\":[8],\"a\":{\"T\":9}}\n");
        Path right = file("r.csv", "k,t\n7,1.5\n");
        String flags = "--left-key k.0 --left-time a.t --right-key k --right-time t --within 0 --type left --sorted";
        assertEquals("""
                {"left":{"a":{"T":1.50},"k":[7],"s":"x,\\"y"},"right":{"k":"7","t":"1.5"}}
                {"left":{"k":[8],"a":{"T":9}},"right":null}
                """, join(left, right, flags).out());
        assertEquals("""
                left.a,left.k,left.s,right.k,right.t
                "{""T"":1.50}",[7],"x,""y",7,1.5
                "{""T"":9}",[8],,,
                """, join(left, right, flags + " --format csv").out());
    }

    @Test
    void newJsonFieldCannotGoIntoCsv() {
        Run run = joinTexts("{\"t\":1}\n{\"t\":2,\"n\":1}\n", "t\n1\n", "--time t --within 0 --format csv");
        assertRefused(run, "line 2", "'n'", "--format jsonl");
    }

    @Test
    void spreadsheetGuardsFormulasButNotNumbers() {
        Run run = joinTexts("t,a,b,c,d\n1,=1+1,-2.5,@x,-2+3\n", "t\n1\n", "--time t --within 0 --spreadsheet");
        assertEquals(List.of("1,'=1+1,-2.5,'@x,'-2+3,1"), rows(run));
    }

    @Test
    void failedRunLeavesTheOldOutputAndNothingElse() throws IOException {
        Path output = file("out.csv", "old");
        assertRefused(joinTexts("t\n1\nx\n", "t\n1\n", "--time t --within 0 -o", output), "line 3");
        assertEquals("old", Files.readString(output));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(3, files.count());
        }
        assertEquals(
                0,
                joinTexts("t\n1\n", "t\n1\n", "--time t --within 0 -o", output).exit());
        assertEquals("left.t,right.t\n1,1\n", Files.readString(output));
    }

    @Test
    void outputMayNotReplaceAnInput() {
        assertRefused(joinTexts(TRADES, QUOTES, "--time t --within 0 -o", folder.resolve("left.csv")), "already reads");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--time t|--within D or --between",
                "--within 1|--time must name",
                "--time when --within 1|has no column 'when'; it has 'k', 't', 'p'",
                "--time t --within 1s|give --time-unit",
                "--time t --within 1x|not a duration",
                "--time t --between 2,1|LO comes first",
                "--time t --within 1 --lateness=-1|cannot be negative",
                "--time t --within 1 --left-key k|as many columns",
                "--time t --within 1 --unmatched-only|needs --type",
                "--time t --match latest --type full|left or inner",
                "--time t --within 1 --sorted --emit eager|final",
                "--time t --within 1 --where k|is not COL=V",
                "--time t --within 1 --left-where p>1|--null",
                "--time t --within 1 --left-arrival t|every file",
                "--time t --within 1 --memory 1K|the minimum is",
                "--time t --within 1 --memory 1Q|not a size",
                "--time t --within 1 --spill no/such/folder|does not exist",
                "--time t --within 1 -o no/such/folder/out.csv|cannot write",
            })
    void wrongUsageNamesItsCause(String flags, String words) {
        assertRefused(joinTexts(TRADES, QUOTES, flags), words);
    }
}
