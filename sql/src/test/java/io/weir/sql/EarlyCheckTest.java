package io.weir.sql;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.sql.internal.bind.EarlyCheck;
import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Problem;
import java.time.ZoneOffset;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The queries of the other tests show that it refuses none that can run. */
class EarlyCheckTest {
    @Test
    void needsNoColumnsForTheNamesOfTablesAndFunctions() {
        assertRefused("SELECT x FROM trades", "the tables are", check -> check.withTables(RandomTables.NAMES));
        assertRefused("SELECT RAND(x) FROM p", "lists the functions", check -> check.withTables(RandomTables.NAMES));
    }

    @Test
    void needsNoTypesForNamesGroupsAndBounds() {
        String[][] cases = {
            {"SELECT UPPER(s), SUM(y) FROM p GROUP BY s, t", "Column 'y' not found"},
            {"SELECT x FROM p JOIN q ON p.t = q.t", "ambiguous"},
            {"SELECT k FROM p WHERE x GROUP BY t", "not being grouped"},
            {"SELECT UPPER(k), SUM(x - d) FROM p GROUP BY 1", "for ever"},
            {"SELECT 1 FROM p JOIN q ON p.k = q.k AND q.t BETWEEN p.t AND p.x", "both ways"},
            {"SELECT LENGTH(s), t + 5 FROM p", "INTERVAL"}
        };
        for (String[] each : cases) {
            assertRefused(each[0], each[1], EarlyCheckTest::withHeaders);
        }
    }

    @Test
    void takesAColumnForWhateverItsUseNeeds() {
        passesEarly("""
                SELECT FLOOR(t TO DAY), x + INTERVAL 1 DAY, AVG(x - t), UPPER(MIN(s)), BOOL_OR(f), SUM(COALESCE(d, t) - t),
                  AVG(IF(f, t - t, x - t))
                FROM p WHERE f GROUP BY 1, 2 HAVING LAST(f)""");
    }

    @Test
    void takesAColumnForWhateverTheOtherSideOfAUnionHas() {
        passesEarly("SELECT t, 'trade', t, t - t, TRUE FROM p UNION ALL SELECT t, s, x, x - t, f FROM q");
        passesEarly("SELECT t, IF(f, 'big', 'small') FROM p UNION SELECT t, 'quote' FROM p");
    }

    @Test
    void takesAnOnlyTablesColumnsFromTheQuery() {
        Consumer<EarlyCheck> noHeader = check -> check.withOnlyTable("p", "t");
        assertRefused("SELECT k, COUNT(*) AS n FROM p GROUP BY k", "for ever", noHeader);
        assertRefused("SELECT x FROM p GROUP BY FLOOR(T TO DAY)", "not being grouped", noHeader);
        assertRefused("SELECT COUNT(*) FROM p GROUP BY FLOOR(ts TO DAY)", "the time of p is t", noHeader);
        passesEarly("SELECT UPPER(k) AS k, FLOOR(t TO DAY) AS bar, COUNT(*) AS n FROM p GROUP BY k, bar HAVING n > 1");
        passesEarly("SELECT * FROM p UNION ALL SELECT t, id, k, x, d, f, s FROM p");
    }

    static void passesEarly(String sql) {
        assertDoesNotThrow(
                () -> {
                    EarlyCheck check = of(sql);
                    check.withTables(RandomTables.NAMES);
                    withHeaders(check);
                    if (!sql.matches("(?s).*\\b[qr]\\b.*")) {
                        check.withOnlyTable("p", "t");
                    }
                },
                sql);
    }

    private static void withHeaders(EarlyCheck check) {
        check.withHeaders(RandomTables.NAMES.stream()
                .map(table -> new EarlyCheck.Header(table, RandomTables.COLUMNS.names(), "t"))
                .toList());
    }

    private static void assertRefused(String sql, String words, Consumer<EarlyCheck> checks) {
        String message =
                assertThrows(Problem.class, () -> checks.accept(of(sql)), sql).getMessage();
        assertTrue(message.contains(words), message);
    }

    private static EarlyCheck of(String sql) {
        return new EarlyCheck(sql, new Clock(MILLISECONDS, ZoneOffset.UTC));
    }
}
