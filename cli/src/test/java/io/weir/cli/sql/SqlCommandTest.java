package io.weir.cli.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.cli.InFolder;
import io.weir.cli.Main;
import io.weir.cli.Run;
import io.weir.cli.shell.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SqlCommandTest extends InFolder {
    private static final String TRADES = """
            sym,t,px,size
            IBM,2024-01-02T10:00:02Z,10.25,100
            IBM,2024-01-02T10:00:01Z,10.50,10
            ,2024-01-02T10:00:03Z,1,1
            IBM,2024-01-02T10:01:00Z,11,5
            """;
    private static final String BIDS = """
            sym;t;bid
            IBM;2024-01-02T10:00:00Z;10,0
            ;2024-01-02T10:00:00Z;7,5
            IBM;2024-01-02T10:00:02Z;10,2
            """;
    private static final String COSTS = """
            SELECT sym, window_start, COUNT(*) AS n, SUM((px - bid) * size) AS cost
            FROM TABLE(TUMBLE(
              (SELECT a.sym, a.t, a.px, a.size, b.bid FROM trades a
               ASOF JOIN bids b MATCH_CONDITION (a.t >= b.t) ON a.sym = b.sym),
              DESCRIPTOR(t), INTERVAL '1' MINUTE))
            GROUP BY sym, window_start, window_end""";
    private static final List<String> ANSWER =
            List.of("IBM,2024-01-02T10:00:00Z,2,10.00", "IBM,2024-01-02T10:01:00Z,1,4.0");

    @Test
    void runsAQueryOfSeveralStages() {
        Run run = costs("sql --lateness 2s");
        assertEquals("sym,window_start,n,cost", run.lines().get(0));
        assertEquals(ANSWER, rows(run));
        assertEquals(ANSWER, rows(costs("sql --shards 2 --sorted")));
        List<String> net = new ArrayList<>();
        for (String row : costs("sql --emit eager").lines().stream().skip(1).toList()) {
            assertTrue(row.startsWith("1,") ? net.add(row.substring(2)) : net.remove(row.substring(3)), row);
        }
        assertEquals(ANSWER, net.stream().sorted().toList());
    }

    @Test
    void readsStandardInputAndAQueryFile() {
        Path query = file(
                "q.sql",
                "\ufeff-- sizes\r\nSELECT Size  * 2,\r\n\tpx FROM T ORDER BY t;\r\n"
                        .getBytes(StandardCharsets.UTF_16LE));
        Run run = Run.withInput(TRADES, "sql", "--table", "t=-", "--time", "t", "--memory", "8M", "-f", query);
        assertEquals(List.of("Size * 2,px", "20,10.50", "200,10.25", "2,1", "10,11"), run.lines(), run.err());
    }

    @Test
    void infersTypesAndWritesThem() {
        String csv = """
                start,end,zip,ok,day,big,note,none
                1700000000000,1700003661500,007,true,2023-11-14,1e300,"a,b",
                1700000001000,1700000000750,100,FALSE,2023-11-15,NaN,=1+1,
                """;
        assertTrue(
                one(csv, "--time start --explain", "SELECT * FROM x")
                        .out()
                        .startsWith(
                                "x(start TIMESTAMP, end TIMESTAMP, zip VARCHAR, ok BOOLEAN, day TIMESTAMP, big DOUBLE, note VARCHAR, none VARCHAR)"));
        String query = "SELECT end - start AS took, zip, ok, day < start AS before, big, note, none, -0.05 AS d FROM x";
        assertEquals(
                List.of(
                        "-00:00:00.25,100,false,false,NaN,'=1+1,,-0.05",
                        "01:01:01.5,007,true,true,1.0E300,\"a,b\",,-0.05"),
                rows(one(csv, "--time start --spreadsheet", query)));
        assertEquals(
                "{\"took\":\"01:01:01.5\",\"zip\":7,\"ok\":true,\"before\":true,\"big\":1.0E300,\"note\":\"a,b\",\"none\":null,\"d\":-0.05}",
                one(csv, "--time start --type x.zip=bigint --format jsonl", query)
                        .lines()
                        .get(0));
    }

    @Test
    void readsNestedFieldsAndGivesEachTableItsFlags() {
        Path events = file("e.jsonl", "{\"at\":4}\n{\"at\":5,\"code\":\"12\",\"user\":{\"id\":7}}\n");
        Path names = file("n.txt", "5000|7|NA\n");
        Run run = run(
                "sql --time e.at --time N.ms --time-unit s --time-unit n.ms --columns n.ms,id,name --null n.NA",
                "--table=e=" + events,
                "--table=n=" + names,
                "--table=spare=missing.csv",
                "SELECT at, code, name FROM e JOIN n ON \"user.id\" = id AND at = ms");
        assertEquals(List.of("{\"at\":5,\"code\":\"12\",\"name\":null}"), run.lines(), run.err());
        assertTrue(run.err().contains("does not name the table spare"), run.err());
    }

    @Test
    void readsTheNumbersOfFix() {
        Path log =
                file("f.fix", "8=FIX.4.4|52=20240102-10:00:00|31=10.5|\n8=FIX.4.4|52=20240102-10:00:01|31=2|32=5|\n");
        Run run =
                run("sql --time 52 --format csv", "--table=f=" + log, "SELECT \"31\" * \"32\" AS paid, \"31\" FROM f");
        assertEquals(List.of(",10.5", "10,2"), rows(run));
    }

    @Test
    void aCellThatDoesNotFitIsABadRow() throws IOException {
        String csv = IntStream.range(0, 1_500)
                .mapToObj(i -> i + "," + (i == 1_200 ? "1.5" : "1") + "," + (i == 1_100 ? "junk" : "2") + "\n")
                .collect(Collectors.joining("", "t,n,unread\n", "3,1,2\n"));
        String query = "SELECT SUM(n) FROM x GROUP BY FLOOR(t TO DAY)";
        assertRefused(one(csv, "--time t --time-unit s", query), "1202", "does not fit BIGINT", "--type");
        assertEquals(List.of("1501.5"), rows(one(csv, "--time t --time-unit s --type n=decimal", query)));
        Path refused = folder.resolve("refused.jsonl");
        assertEquals(
                List.of("1499"),
                rows(one(csv, "--time t --time-unit s --skip-bad --lateness 5s --refused " + refused, query)));
        List<String> lines = Files.readAllLines(refused);
        assertTrue(
                lines.get(0).contains("\"bad\"") && lines.get(1).matches(".*\"late\".*\"line\":1502.*"),
                lines::toString);
    }

    @Test
    void followsIdsAndRetractions() throws IOException {
        String csv = "diff,id,t,k,n\n1,a,1,x,5\n1,b,2,x,7\n1,a,1,x,5\n-1,b,2,x,7\n1,c,3,y,1\n";
        Path refused = folder.resolve("refused.jsonl");
        String flags = "--time t --time-unit s --diff diff --id id --refused " + refused;
        assertEquals(List.of("a,1,x,5", "c,3,y,1"), rows(one(csv, flags, "SELECT * FROM x")));
        assertEquals(
                List.of("x,5", "y,1"), rows(one(csv, flags, "SELECT k, SUM(n) FROM x GROUP BY k, FLOOR(t TO DAY)")));
        assertEquals(
                1,
                Files.readAllLines(refused).stream()
                        .filter(line -> line.matches(".*duplicate.*\"line\":4.*"))
                        .count());
        assertEquals(List.of("-1,7", "1,1", "1,5", "1,7"), rows(one(csv, flags + " --emit eager", "SELECT n FROM x")));
    }

    @Test
    void saysWhatIsWrong() {
        assertRefused(
                one(TRADES, "--time t", "SELECT sym,\n  COUNT(*) FROM x GROUP BY sym"),
                "line 2, column 19",
                "for ever",
                "\n    COUNT(*) FROM x GROUP BY sym\n" + " ".repeat(20) + "^");
        assertRefused(one(TRADES, "--time t", "SELECT px / (size - 10) FROM x"), "division by zero", "row 3 of x");
        assertRefused(
                one("t,n\n1,9223372036854775807\n1,1\n", "--time t --time-unit s", "SELECT SUM(n) FROM x GROUP BY t"),
                "SUM(n) overflows in the window from 1970-01-01T00:00:01Z");
        assertRefused(
                one("t,k\n1," + "k".repeat(300) + "\n", "--time t --time-unit s", "SELECT DISTINCT t, k FROM x"),
                "255");
        assertRefused(one("t,n\n1,2\n", "--time t", "SELECT n FROM x"), "--time-unit");
        assertRefused(one(TRADES, "--time t --time-unit x.days", "SELECT 1 FROM x"), "--time-unit takes one of");
        assertRefused(one(TRADES, "--time t --type px=money", "SELECT 1 FROM x"), "--type takes");
        assertRefused(one(TRADES, "--time t --type pz=double", "SELECT 1 FROM x"), "pz");
        assertRefused(one(TRADES, "--time t --key-lateness 1s", "SELECT 1 FROM x"), "--key-lateness");
        assertRefused(one(TRADES, "--time t", "SELECT 1 FROM y"), "the tables are [x]");
        assertRefused(run("sql --table t.csv", "SELECT 1 FROM t"), "NAME=FILE");
        assertRefused(run("sql --table t=unopened.csv", "SELECT x + FROM t"), "line 1, column 10");
        assertRefused(run("sql --table t=trades.csv"), "-f FILE");
    }

    @Test
    @Timeout(30)
    void refusesAWrongQueryWhileItsInputIsSilent() throws IOException {
        String[][] cases = {
            {"", "SELECT n FROM y", "the tables are [x]"},
            {"", "SELECT k, SUM(n) FROM x GROUP BY k", "for ever"},
            {"t,k,n\n", "SELECT UPPER(k), m FROM x", "x(t, k, n)"},
            {"t,k,n\n", "SELECT * FROM x ORDER BY n", "for ever"}
        };
        for (String[] each : cases) {
            try (PipedOutputStream sender = new PipedOutputStream()) {
                ByteArrayOutputStream err = new ByteArrayOutputStream();
                Console console = new Console(new PipedInputStream(sender), OutputStream.nullOutputStream(), err);
                sender.write(each[0].getBytes(StandardCharsets.UTF_8));
                int exit = Main.run(console, "sql", "--table=x=-", "--time=t", "--memory=8M", each[1]);
                assertRefused(new Run(exit, "", err.toString(StandardCharsets.UTF_8)), "line 1", each[2]);
            }
        }
    }

    @Test
    void helpListsOnlyTheFlagsThatItTakes() {
        String help = Run.weir("sql", "--help").out();
        assertTrue(help.contains("--lateness") && !help.matches("(?s).*--(key-lateness|record).*"), help);
    }

    @Test
    void saysWhyItDoesNotTakeAnotherCommandsFlag() {
        assertRefused(one(TRADES, "--time t --record t.jsonl", "SELECT 1"), "a query takes no --record: a trace holds");
        assertRefused(one(TRADES, "--time t --key=k", "SELECT 1"), "a query takes no --key: its keys");
        assertRefused(one(TRADES, "--time t --patch old.csv", "SELECT 1"), "no --patch: only join and window");
        assertRefused(
                Run.weir("plan", "sql", "--table=x=x.csv", "--time=t", "SELECT 1", "--key-lateness", "1s"),
                "no --key-lateness",
                "use --lateness");
    }

    @Test
    void keepsCheckpointsForOneQuery() throws IOException {
        Path out = folder.resolve("out.csv");
        String flags = "--time t --checkpoint-every 3 --checkpoint " + folder.resolve("saved") + " -o " + out;
        String query = "SELECT SUM(size) AS n FROM x GROUP BY FLOOR(t TO DAY)";
        assertEquals(0, one(TRADES, flags, query).exit());
        // As a crash before the end leaves them.
        Files.delete(folder.resolve("saved/weir.done"));
        Files.move(out, folder.resolve("saved/weir.output"));
        assertRefused(one(TRADES, flags, query + " HAVING n > 1"), "the query has changed");
        Run resumed = one(TRADES, flags + " --shards 2", query);
        assertTrue(resumed.err().contains("resuming after 3 rows"), resumed.err());
        assertEquals("n\n116\n", Files.readString(out));
    }

    @Test
    void isWatchedExplainedAndPlanned() throws IOException {
        Path manifest = folder.resolve("manifest.json");
        assertEquals(ANSWER, rows(costs("sql --lateness 2s --contract refused<=0 --manifest " + manifest)));
        assertTrue(Files.readString(manifest).contains("join-1"));
        String explained = costs("sql --lateness 2s --explain").out();
        assertTrue(explained.contains("window-2: tumbling 1m by sym") && !explained.contains("IBM"), explained);
        Run plan = costs("plan sql --emit speculative");
        assertTrue(
                plan.out().matches("(?s).*least that loses nothing +1s.*--lateness 1.5s .*"), plan.out() + plan.err());
        assertFalse(plan.out().contains("key lateness"), plan.out());
    }

    private Run costs(String words) {
        return run(
                words + " --time t",
                "--table=bids=" + file("bids.csv", BIDS),
                "--table=trades=" + file("trades.csv", TRADES),
                COSTS);
    }

    private Run one(String csv, String flags, String query) {
        return run("sql " + flags, "--table=x=" + file("x.csv", csv), query);
    }

    private static Run run(String words, String... more) {
        List<String> arguments = new ArrayList<>(List.of((words + " --memory=8M").split(" ")));
        arguments.addAll(List.of(more));
        return Run.weir(arguments.toArray());
    }
}
