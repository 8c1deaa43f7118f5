package io.weir.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each refusal has its place, marked here with ^, and says what to write instead. */
class RefusalsTest {
    @Test
    void refusesWrongQueries() {
        assertRefused("""
                ^ => the query is empty
                SELECT x y ^z FROM p => the syntax is wrong
                SELECT x FROM p GROUP BY t, x^, => remove it
                SELECT x FROM p WHERE x IN (1, 2^,) => remove it
                SELECT x FROM p; ^SELECT x FROM q => only one query
                ^DELETE FROM p => only one query
                SELECT x,\\n\\t^y FROM p => p(t, id, k, x, d, f, s)
                SELECT x FROM ^trades => the tables are [p, q]
                SELECT ^x FROM p, q => ambiguous
                SELECT ^x, COUNT(*) FROM p GROUP BY FLOOR(t TO DAY) => add it to GROUP BY
                SELECT k FROM p JOIN q USING (k, t) WHERE ^x > 0 => more than one column
                SELECT DISTINCT FLOOR(t TO DAY) FROM p ORDER BY ^t => one of the selected
                SELECT ^t + 5 FROM p => INTERVAL '5' SECOND
                SELECT ^SUM(s) FROM p GROUP BY t => needs numbers
                SELECT x FROM p WHERE ^s = x => CAST one of them
                SELECT x FROM p WHERE ^t > 'noon' => not a timestamp
                SELECT ^1 / 0 FROM p => division by zero
                SELECT ^UPPER(s, s) FROM p => takes 1 argument
                SELECT ^REGEXP_MATCHES(s, '(') FROM p => not a regular expression
                SELECT x FROM p WHERE x = ^? => has no value
                SELECT t + ^INTERVAL '1 us' FROM p => whole number of milliseconds
                SELECT ^QUANTILE_CONT(x, 99) FROM p GROUP BY t => from 0 to 1
                SELECT 1 FROM p a ^JOIN q b ON b.t > a.t AND b.t < a.t => range of time is empty
                """);
    }

    @Test
    void refusesWhatIsNotSupported() {
        assertRefused("""
                SELECT x ^// 2 AS half,\\n t FROM p => TRUNC(a / b)
                SELECT 1 FROM p ASOF ^JOIN q USING (k) => time
                SELECT ^RAND() FROM p => lists the functions
                SELECT ^read_text('x') FROM p => lists the functions
                SELECT * FROM TABLE(^read_csv('x')) => lists the functions
                SELECT ^ROW_NUMBER() OVER (ORDER BY t) FROM p => not supported
                SELECT x FROM p LIMIT ^5 => filter by time
                SELECT x FROM p ORDER BY t, ^k => keep just the time
                SELECT x FROM p ORDER BY ^t DESC => leave out DESC
                SELECT t FROM p ORDER ^BY ALL => name it
                SELECT FIRST(ABS(x) ^ORDER BY d) FROM p GROUP BY t => MIN_BY(x, y)
                SELECT 1 FROM p ^anti join q ON p.t = q.t => IS NULL
                SELECT 1 FROM p a LEFT ^SEMI JOIN q ON a.t = q.t => n > 0
                SELECT 1 FROM p ^POSITIONAL JOIN q => keys and times
                ^FROM p SELECT x => write SELECT
                SELECT trim^(FROM s) FROM p => write TRIM(x)
                WITH w AS (^FROM p) SELECT x FROM w => write SELECT
                WITH w AS (SELECT x FROM p) ^FROM w => write SELECT
                SELECT x FROM p UNION ALL ^FROM q => write SELECT
                SELECT ^* EXCLUDE (x) FROM p => list the columns
                SELECT ^* EXCEPT (x) FROM p => list the columns
                SELECT x ^FROM 'p.csv.gz' => declare it as a table
                SELECT p.^* REPLACE (1 AS x) FROM p => list the columns
                SELECT ^COLUMNS('x.*') FROM p => list the columns
                SELECT ^DISTINCT ON (k) k, x FROM p => FIRST or MAX_BY
                SELECT x FROM p UNION ALL ^BY NAME SELECT x FROM q => by position
                SELECT t + ^INTERVAL '1' MONTH FROM p => FLOOR(t TO MONTH)
                SELECT x FROM p WHERE x IN (^SELECT x FROM q) => only in FROM
                ^SELECT x FROM p EXCEPT SELECT x FROM q => EXCEPT is not supported
                ^SELECT 1 => needs a table
                SELECT ^SUM(DISTINCT x) FROM p GROUP BY t => only COUNT
                SELECT ^SUM(x) OVER (ORDER BY t ROWS 3 PRECEDING) FROM p => range of time
                SELECT x FROM TABLE(^HOP(TABLE p, DESCRIPTOR(t), INTERVAL 1 SECOND, INTERVAL 2 SECOND)) => GROUP BY window_start
                SELECT 1 FROM TABLE(SESSION(TABLE p, DESCRIPTOR(t), INTERVAL 1 SECOND)) ^GROUP BY k, window_end => the key of SESSION
                SELECT 1 FROM TABLE(SESSION(TABLE p, DESCRIPTOR(t), INTERVAL 1 SECOND)) WHERE ^x > 0 GROUP BY window_end => subquery
                SELECT 1 FROM p a, LATERAL (^SELECT SUM(x) FROM q WHERE t = a.t AND x > a.x) => use a join
                SELECT 1 FROM p a, LATERAL (^SELECT x FROM q WHERE t = a.t) => ASOF JOIN
                """);
    }

    @Test
    void refusesWhatWouldBeHeldForEver() {
        assertRefused("""
                SELECT ^COUNT(*) FROM p => FLOOR(t TO MINUTE)
                SELECT k FROM p ^GROUP BY k => for ever
                SELECT COUNT(*) FROM p ^GROUP BY ALL => for ever
                ^SELECT DISTINCT k FROM p => for ever
                SELECT x FROM p ORDER BY ^x => time column
                SELECT 1 FROM p a ^JOIN q b ON a.k = b.k AND b.t <= a.t => BETWEEN
                SELECT 1 FROM p a ASOF ^JOIN q b ON a.k = b.k AND a.t <= b.t => add a limit
                SELECT 1 FROM p a ASOF ^JOIN q b ON a.t >= b.t AND a.x < b.x => add a limit
                SELECT 1 FROM p a, LATERAL (^SELECT SUM(x) FROM q WHERE t < a.t) => both ways
                SELECT ^SUM(x) OVER (ORDER BY t) FROM p => give it a range
                SELECT 1 FROM p a LEFT JOIN q b ON a.t = b.t ^GROUP BY FLOOR(b.t TO DAY) => COALESCE
                SELECT 1 FROM p a ASOF JOIN q b ON a.t >= b.t ^GROUP BY FLOOR(b.t TO DAY) => time column
                """);
    }

    @Test
    void refusesWhatIsPastTheLimits() {
        assertTrue(refusal("SELECT x FROM p" + " ".repeat(70_000)).contains("65,536"));
        assertTrue(refusal("SELECT " + "(".repeat(9_000) + "x" + ")".repeat(9_000) + " FROM p")
                .contains("32 brackets"));
        assertTrue(refusal("SELECT x" + "+x".repeat(30_000) + " FROM p").contains("10,000 words"));
        assertTrue(refusal("SELECT x" + "+x".repeat(300) + " FROM p").contains("200 operators"));
        assertTrue(refusal("SELECT " + "CASE WHEN x THEN ".repeat(1_000) + "x" + " END".repeat(1_000) + " FROM p")
                .contains("200 operators"));
        assertTrue(refusal(chain("SELECT x + x AS x FROM w%d")).contains("20,000 parts"));
        assertTrue(refusal(chain("SELECT x FROM w%d UNION ALL SELECT x FROM w%1$d"))
                .contains("128 times"));
    }

    private static String chain(String link) {
        return IntStream.range(0, 40)
                .mapToObj(i -> "w" + (i + 1) + " AS (" + link.formatted(i) + ")")
                .collect(Collectors.joining(", ", "WITH w0 AS (SELECT x FROM p), ", " SELECT * FROM w40"));
    }

    private static String refusal(String sql) {
        return assertThrows(QueryException.class, () -> QueryTest.builder(sql).build(), sql)
                .getMessage();
    }

    private static void assertRefused(String cases) {
        List<String> wrong = new ArrayList<>();
        for (String each : cases.lines().toList()) {
            String marked = each.substring(0, each.indexOf(" => ")).translateEscapes();
            String before = marked.substring(0, marked.indexOf('^'));
            String place = "line " + (before + " ").lines().count() + ", column "
                    + (before.length() - before.lastIndexOf('\n')) + ": ";
            String message = refusal(marked.replace("^", ""));
            if (!message.startsWith(place) || !message.contains(each.substring(each.indexOf(" => ") + 4))) {
                wrong.add("\n" + each + " gave " + message);
            }
        }
        assertEquals(List.of(), wrong);
    }
}
