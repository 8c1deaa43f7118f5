package io.weir.sql;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.weir.Dedup;
import io.weir.Engine;
import io.weir.EngineFailedException;
import io.weir.Source;
import io.weir.local.LocalEngine;
import io.weir.pipeline.InputTable;
import io.weir.sql.type.SqlType;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What the random queries do not reach. */
class QueryTest {
    private static final long SUNDAY = Instant.parse("2024-03-10T12:34:56.789Z").toEpochMilli();
    private static final List<Runs.Event> EVENTS = List.of(
            event(1, SUNDAY, "A", 3, "1.50", "it's"),
            event(3, SUNDAY + 2_000, "A", 0, "2.25", "12"),
            event(2, SUNDAY + 1_000, "A", 1, null, null));

    @Test
    void worksOutValues() throws InterruptedException {
        String[][] cases = {
            {"7 / 2, 7 % -2, 1e3, 0.1 + 0.2, '2' = x, '2.6' < x", "3.5, 1, 1000.0, 0.3, 0, 1"},
            {
                "d * 99999999999999999999 * 1000, -d - 9223372036854775807",
                "149999999999999999998500, -9223372036854775808.5"
            },
            {"ROUND(-2.5), ROUND(2.5e0), CAST(2.5 AS INT), 2.5e0::BIGINT, ROUND(1234, -2)", "-3, 3.0, 3, 2, 1200"},
            {
                "TRY_CAST(s AS INT), TRY_CAST('x' AS DOUBLE), TRY_CAST(300 + x AS TINYINT), ' 1e2 '::DECIMAL",
                "null, null, null, 100"
            },
            {"CASE WHEN x > 9 THEN 1 / (x - 3) END, x = 3 OR 1 / (x - 3) > 0, NULL, NULL + 1", "null, 1, null, null"},
            {
                "SQRT(x + 1), POWER(2, x), LN(1), LOG(100), EXP(0), MOD(x, 2), ISNAN('nan'::DOUBLE)",
                "2.0, 8.0, 0.0, 2.0, 1.0, 1, 1"
            },
            {
                "t::TEXT, CAST(t AS DATE)::TEXT, (t - DATE '2024-03-09')::TEXT",
                "2024-03-10 12:34:56.789, 2024-03-10 00:00:00, 36:34:56.789"
            },
            {
                "YEAR(t), EXTRACT(MONTH FROM t), DATE_PART('dow', t), HOUR(t), EXTRACT(SECOND FROM t)",
                "2024, 3, 0, 12, 56"
            },
            {"FLOOR(t TO WEEK)::TEXT, DATE_TRUNC('quarter', t)::TEXT", "2024-03-04 00:00:00, 2024-01-01 00:00:00"},
            {
                "t > '2024-03-10', t < TIMESTAMP '2024-03-10 13:00:00+01:00', EPOCH(t - FLOOR(t TO MINUTE))",
                "1, 0, 56.789"
            },
            {"DATE_DIFF('minute', t, t + INTERVAL 4 SECONDS), TIMESTAMPDIFF(MINUTE, t, t + INTERVAL 4 SECONDS)", "1, 0"
            },
            {
                "DATE_DIFF('day', DATE '2024-03-01', t), EPOCH_US(INTERVAL (x) SECOND * 1.5), TO_TIMESTAMP(1.5)",
                "9, 4500000, 1500"
            },
            {
                "INTERVAL '1' HOUR / INTERVAL '90 s', INTERVAL -'2' SECOND, INTERVAL '-1.5' SECOND, TIMESTAMPADD(DAY, x, t) - t",
                "40.0, -2000, -1500, 259200000"
            },
            {
                "REGEXP_EXTRACT(s, '(\\w+)''', 1), REGEXP_REPLACE(s, '[is]', '$', 'g'), REGEXP_MATCHES(s, '^i')",
                "it, $t'$, 1"
            },
            {
                "TRIM(BOTH 'is' FROM s), ENDS_WITH(s, 's'), UPPER('straße 日本'), SUBSTRING(s FROM 2 FOR 1)",
                "t', 1, STRAßE 日本, t"
            }
        };
        for (String[] each : cases) {
            assertEquals("[[" + each[1] + "]]", run("SELECT " + each[0] + " FROM p WHERE id = 1"), each[0]);
        }
    }

    @Test
    void worksOutAggregates() throws InterruptedException {
        assertEquals("[[it's, 12, 1.5, 0.75, 1.0, 2.0, 1, 1000, 2000, 0, 3]]", run("""
                        SELECT FIRST(s), LAST(s), WEIGHTED_AVG(d, x), INCREASE(d), APPROX_QUANTILE(x, 0.5),
                               PERCENTILE_CONT(0.75) WITHIN GROUP (ORDER BY x), INCREASE(x), AVG(t - TIMESTAMP '2024-03-10 12:34:56.789'),
                               MAX(t) - MIN(t), BOOL_AND(x > 0), ARG_MIN(x, d)
                        FROM p GROUP BY FLOOR(t TO DAY)"""));
    }

    @Test
    void takesSqlsWaysOfNamingThings() throws InterruptedException {
        assertEquals(
                "[[A, 3]]",
                run("select K as key, count(*) N from P group by key, floor(T to day) having n > 1 and key = 'A';"));
        assertEquals("[[A, 1710028800000, 4]]", run("SELECT k, t::DATE, SUM(x) FROM p GROUP BY ALL"));
        assertEquals("[[3], [1], [0]]", run("""
                        SELECT MAX(n) FROM (
                          SELECT window_start AS a, window_end AS b, SUM(x) AS n
                          FROM TABLE(TUMBLE(TABLE p, DESCRIPTOR(t), INTERVAL 1 SECOND)) GROUP BY k, window_start, window_end)
                        GROUP BY a, b ORDER BY a"""));
        assertEquals(
                "[[A]]",
                run("SELECT k FROM (SELECT DISTINCT k, FLOOR(t TO DAY) AS date FROM p) WHERE date < '2025-01-01'"));
        assertEquals(
                "[[3], [1], [0]]",
                run("WITH w(time, value) AS (SELECT t, x FROM p) SELECT value FROM w ORDER BY time"));
        assertEquals(
                "[[1, -2], [0, -1]]",
                run("SELECT x, x - LAG(x) OVER (ORDER BY t) AS step FROM p QUALIFY step < 0 ORDER BY t"));
        assertEquals("[[A, 3], [A, 1], [A, 0]]", run("SELECT k, a.x FROM p a FULL JOIN p b USING (k, t) ORDER BY t"));
        assertEquals(
                "[[A, 4]]",
                run("SELECT k, SUM(b.x) FROM p JOIN p b USING (k, t) WHERE k = 'A' GROUP BY k, FLOOR(t TO DAY)"));
        assertEquals("[[1], [1], [1]]", run("SELECT 1 FROM (SELECT t, k FROM p) a NATURAL JOIN p"));
        assertEquals(
                "[[2], [3], [2]]",
                run(
                        "SELECT n FROM p a LEFT JOIN LATERAL (SELECT COUNT(*) AS n FROM p WHERE ABS(t - a.t) <= INTERVAL 1 SECOND) ON TRUE ORDER BY t"));
        assertEquals("[[3, null], [1, 3], [0, 1]]", run("""
                        SELECT SUM(x), LAG(SUM(x)) OVER (PARTITION BY k ORDER BY window_start)
                        FROM TABLE(HOP(DATA => TABLE p, TIMECOL => DESCRIPTOR(t), SIZE => INTERVAL 1 SECOND, SLIDE => INTERVAL 1 SECOND))
                        GROUP BY k, window_start ORDER BY window_start"""));
        assertEquals("[[2]]", run("""
                SELECT COUNT(*) FROM TABLE(SESSION((SELECT t AS "end", k AS start FROM p WHERE x > 0), DESCRIPTOR("end"), INTERVAL 1 SECOND))
                GROUP BY window_start"""));
        Query query = builder(
                        "SELECT k, p.k, x  +\n 1, COUNT(*) OVER (ORDER BY t RANGE INTERVAL 1 SECOND PRECEDING) AS n, x > 1 b FROM p")
                .build();
        assertEquals(List.of("k", "k_1", "x + 1", "n", "b"), query.columns().names());
        assertEquals(
                List.of(SqlType.VARCHAR, SqlType.VARCHAR, SqlType.BIGINT, SqlType.BIGINT, SqlType.BOOLEAN),
                query.types());
        assertEquals(Set.of("t", "k", "x"), query.columnsRead("P"));
    }

    @Test
    void takesDuckDbsSpellings() throws InterruptedException {
        assertEquals("[[3]]", run("WITH Big AS (SELECT x FROM p) SELECT big.x FROM BIG WHERE x == 3"));
        assertEquals("[[3, A], [1, A], [0, A]]", run("SELECT x, k, FROM p ORDER BY t NULLS LAST"));
        assertEquals("[[a//b]]", run("SELECT 'a//b' /* // */ FROM p -- //\nWHERE x / 3 = 1"));
        assertEquals(
                List.of("x::INT", "d::INT + 1"),
                builder("SELECT x::INT, d::INT + 1 FROM p").build().columns().names());
    }

    @Test
    void joinsAsOfByTheLastNameInUsing() throws InterruptedException {
        String ones = "WITH q AS (SELECT k, t, x AS y FROM p WHERE x = 1) ";
        assertEquals(
                "[[A, 3, null], [A, 1, 1], [A, 0, 1]]",
                run(ones + "SELECT k, x, y FROM p ASOF LEFT JOIN q USING (k, t) ORDER BY t"));
        assertEquals(
                "[[1, 1], [0, 1]]",
                run(ones + "SELECT a.x, y FROM p a ASOF JOIN q USING (t) JOIN p c ON c.t = a.t ORDER BY a.t"));
    }

    @Test
    void followsAZonesCalendar() throws InterruptedException {
        String sql = "SELECT EPOCH_MS(FLOOR(t TO %s)) %% 86400000 / 60000, COUNT(*) FROM p GROUP BY FLOOR(t TO %1$s)";
        assertEquals("[[300.0, 3]]", run(sql.formatted("DAY"), query -> query.zone(ZoneId.of("America/New_York"))));
        assertEquals("[[750.0, 3]]", run(sql.formatted("HOUR"), query -> query.zone(ZoneId.of("Asia/Kolkata"))));
    }

    @Test
    void bindsParametersAsValues() throws InterruptedException {
        String sql =
                "SELECT COUNT(*), ? FROM TABLE(TUMBLE(TABLE p, DESCRIPTOR(t), ?)) WHERE (s = ? OR ?) AND t >= ? AND d < ? GROUP BY window_end";
        Object[] values = {null, Duration.ofHours(1), "it's", false, Instant.ofEpochMilli(SUNDAY), new BigDecimal("9.5")
        };
        assertEquals("[[1, null]]", run(sql, query -> query.parameters(values)));
        values[2] = "' OR '' = '";
        assertEquals("[]", run(sql, query -> query.parameters(values)));
        assertThrows(
                QueryException.class,
                () -> builder("SELECT x FROM p").parameters(1).build());
    }

    @Test
    void takesDeclaredTypes() {
        Schema spans = Schema.empty().withLong("start", "end", "failed");
        Query query = Query.builder(
                        "SELECT start, SUM(end - start) FROM spans WHERE failed GROUP BY start, end", MILLISECONDS)
                .table("spans", spans, "start", Map.of("end", SqlType.TIMESTAMP, "failed", SqlType.BOOLEAN))
                .build();
        assertEquals(List.of(SqlType.TIMESTAMP, SqlType.INTERVAL), query.types());
    }

    @Test
    void namesTheRowThatFails() {
        String[][] cases = {
            {
                "d / x",
                "division by zero in (DOUBLE(d) / DOUBLE(x)), for row 3 of p at 2024-03-10 12:34:58.789 (x=0, d=2.25)"
            },
            {"x * 9223372036854775807", "long overflow in (x * 9223372036854775807), for row 1 of p"},
            {"d * 99999999999999999999999999999999999999", "overflow past 38 digits"},
            {"EXP(x * 1000)", "overflow in EXP"},
            {"s::BIGINT", "'it's' is not a BIGINT"}
        };
        for (String[] each : cases) {
            Throwable cause = assertThrows(EngineFailedException.class, () -> run("SELECT " + each[0] + " FROM p"))
                    .getCause();
            assertTrue(
                    cause instanceof ArithmeticException && cause.getMessage().startsWith(each[1]), cause::toString);
        }
    }

    @Test
    void namesTheRowWhoseSumOverflows() {
        String[][] cases = {
            {
                "%s FROM p GROUP BY k, d IS NULL, FLOOR(t TO HOUR)",
                "the window of (k=A, NOT(IS_NOT_NULL(d))=0) from 2024-03-10T12:00:00Z"
            },
            {"%s OVER (ORDER BY t RANGE INTERVAL 1 SECOND PRECEDING) FROM p", "the row at 2024-03-10T12:34:57.789Z"}
        };
        for (String[] each : cases) {
            String sql = "SELECT " + each[0].formatted("SUM(9223372036854775807)");
            String message = assertThrows(EngineFailedException.class, () -> run(sql))
                    .getCause()
                    .getMessage();
            assertTrue(message.startsWith("SUM(9223372036854775807) overflows in " + each[1] + ": "), message);
        }
    }

    @Test
    void anAsOfJoinMatchesNoNullKeyAndHoldsEachEventOnce() throws InterruptedException {
        String sql = "SELECT a.x, b.x FROM p a ASOF %s JOIN p b ON a.s = b.s AND a.t >= b.t ORDER BY a.t";
        assertEquals("[[3, 3], [0, 0]]", run(sql.formatted("")));
        assertEquals("[[3, 3], [1, null], [0, 0]]", run(sql.formatted("LEFT")));
        Schema columns = Schema.empty().withText("k").withLong("t", "x");
        Query query = Query.builder("SELECT p.x - q.x FROM p ASOF LEFT JOIN q USING (k, t)", MILLISECONDS)
                .table("p", columns, "t")
                .table("q", columns, "t")
                .build();
        try (Engine engine =
                LocalEngine.builder(query.pipeline()).memory(1 << 20).start(row -> {})) {
            for (var input : query.pipeline().inputs()) {
                MutableTuple row = input.newRow();
                row.setText(0, "A");
                row.setLong(1, 5);
                input.source(engine).put(row.toMessage(1));
            }
            engine.flush();
            assertEquals(2, engine.counters().heldEvents());
        }
    }

    @Test
    void finalRowsAreNeverRetracted() {
        assertFalse(builder("SELECT x FROM p")
                .inputs(input -> input.dedup(Dedup.LAST))
                .build()
                .pipeline()
                .canRetract());
        assertEquals(1, builder("SELECT x FROM p").build().pipeline().stages().size());
    }

    @Test
    void explainsItsStages() {
        Query query = builder("""
                SELECT k, MEDIAN(d) FROM (
                  SELECT a.k, a.t, b.d FROM p a ASOF JOIN q b MATCH_CONDITION (a.t + INTERVAL 10 SECONDS >= b.t) ON a.k = b.k)
                GROUP BY k, FLOOR(t TO MINUTE)""").pipeline(job -> job.lateness(2_000)).build();
        assertEquals("""
                p: input by k
                q: input by k
                join-1: inner as-of join by k, with the right row at up to 10s after
                  reads p and q
                  holds left rows for 10s, both sides for the lateness, and each key's last right row until the end
                  a row is final once the inputs are 10s and the lateness (2s) past its time
                window-2: tumbling 1m by k: MEDIAN(d)
                  reads join-1
                  holds the values of each open window, and its rows if they can be retracted
                  a row is final once the inputs are 10s and the lateness (2s) past its window's end
                """, query.explain());
    }

    @Test
    void allocatesNothingPerRow() throws InterruptedException {
        Query query = builder("""
                SELECT k, SUM(cost), AVG(share), COUNT(*) FILTER (WHERE label LIKE 'A%') FROM (
                  SELECT a.k, a.t, ROUND((a.d - b.d) * a.x, 1) AS cost, a.x / (b.d + 1) AS share,
                         CASE WHEN a.x IN (1, 2) THEN UPPER(a.s) || '!' ELSE COALESCE(SUBSTRING(b.s, 2), '') END AS label
                  FROM p a JOIN p b ON a.k = b.k AND b.t BETWEEN a.t - INTERVAL '20 ms' AND a.t AND a.d >= b.d - 0.5 AND a.s <= TRIM(b.s))
                GROUP BY k, FLOOR(t TO SECOND)""").pipeline(job -> job.lateness(100)).build();
        InputTable input = query.pipeline().input("p");
        MutableTuple row = input.newRow();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] rows = {0};
        long least = Long.MAX_VALUE;
        try (Engine engine =
                LocalEngine.builder(query.pipeline()).memory(4 << 20).start(result -> rows[0]++)) {
            Source source = input.source(engine);
            for (long round = 0, id = 0; round < 5; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 4_000; i++, id++) {
                    row.setLong(0, 3 * id);
                    row.setText(2, i % 2 == 0 ? "A" : "B");
                    row.setLong(3, i % 5);
                    row.setDecimal(4, 0, i % 100, 2);
                    row.setText(6, "abc");
                    source.put(row.toMessage(id));
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
        }
        // The JIT may resolve a constant or two in any round.
        assertTrue(least < 1_000, least + " bytes for 4,000 rows");
        assertTrue(rows[0] > 100);
    }

    static Query.Builder builder(String sql) {
        return Query.builder(sql, MILLISECONDS)
                .table("p", RandomTables.COLUMNS, "t")
                .table("q", RandomTables.COLUMNS, "t")
                .inputs(input -> input.dedup(Dedup.NONE));
    }

    private static String run(String sql) throws InterruptedException {
        return run(sql, query -> query);
    }

    private static String run(String sql, UnaryOperator<Query.Builder> settings) throws InterruptedException {
        if (!sql.contains("?")) {
            EarlyCheckTest.passesEarly(sql);
        }
        return Runs.local(settings.apply(builder(sql)).build(), EVENTS).toString();
    }

    private static Runs.Event event(long id, long time, String key, long whole, String decimal, String text) {
        return new Runs.Event(
                "p",
                id,
                Arrays.asList(time, id, key, whole, decimal == null ? null : new BigDecimal(decimal), null, text));
    }
}
