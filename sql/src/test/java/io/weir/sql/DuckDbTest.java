package io.weir.sql;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.local.FileSpill;
import io.weir.local.LocalEngine;
import io.weir.ring.RingEngine;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random queries over disordered tables give DuckDB's rows. {@code -Dweir.queries} and {@code -Dweir.seed} say which. */
class DuckDbTest {
    private static final int QUERIES = Integer.getInteger("weir.queries", 200);
    private static final long FIRST_SEED = Long.getLong("weir.seed", 0);
    private static final int QUERIES_PER_TABLES = 50;

    @TempDir
    Path directory;

    private int spilled;

    @Test
    void netRowsAreDuckDbs() throws Exception {
        Properties settings = new Properties();
        settings.setProperty("threads", "1");
        settings.setProperty("autoinstall_known_extensions", "false");
        List<String> failures = new ArrayList<>();
        int withRows = 0;
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:", settings)) {
            RandomTables tables = null;
            for (long seed = FIRST_SEED; seed < FIRST_SEED + QUERIES && failures.size() < 5; seed++) {
                if (tables == null || seed % QUERIES_PER_TABLES == 0) {
                    tables = new RandomTables(seed / QUERIES_PER_TABLES);
                    tables.load(duck);
                }
                Emit emit = seed % 5 < 3 ? Emit.FINAL : seed % 5 == 3 ? Emit.SPECULATIVE : Emit.EAGER;
                RandomQuery query = new RandomQuery(seed, emit == Emit.FINAL);
                try {
                    List<List<Object>> expected = ask(duck, query.forDuck());
                    assertSameRows(expected, run(query, emit, seed, tables));
                    if (seed % 8 == 0) {
                        EarlyCheckTest.passesEarly(query.forWeir());
                    }
                    withRows += expected.isEmpty() ? 0 : 1;
                } catch (AssertionError | RuntimeException | SQLException e) {
                    failures.add(
                            "seed %d, %s: %s, from %s\n%s\n".formatted(seed, emit, e, e.getCause(), query.forWeir()));
                }
            }
        }
        assertTrue(failures.isEmpty(), String.join("\n", failures));
        assertTrue(withRows >= QUERIES * 3 / 4, withRows + " queries had rows");
        assertTrue(spilled >= QUERIES / 20, spilled + " queries spilled");
    }

    private List<List<Object>> run(RandomQuery text, Emit emit, long seed, RandomTables tables)
            throws InterruptedException {
        Query.Builder builder = Query.builder(text.forWeir(), MILLISECONDS)
                .emit(emit)
                .pipeline(job -> job.maxPayloadBytes(1_024))
                .inputs(input -> input.dedup(seed % 2 == 0 ? Dedup.NONE : Dedup.EXACT));
        RandomTables.NAMES.forEach(name -> builder.table(name, RandomTables.COLUMNS, "t"));
        long way = seed % 3;
        // With no lateness all is held, and so does not fit.
        if (way != 2 || seed % 7 == 0) {
            builder.pipeline(job -> job.lateness(RandomTables.LATENESS));
        }
        Query query = builder.build();
        Runs run = new Runs(query);
        try (Engine engine = way == 0
                ? LocalEngine.builder(query.pipeline()).memory(8 << 20).start(run)
                : way == 1
                        ? RingEngine.builder(query.pipeline())
                                .memory(8 << 20)
                                .shards(3)
                                .start(shard -> run)
                        : LocalEngine.builder(query.pipeline())
                                .memory(64 << 10)
                                .spill(FileSpill.in(directory))
                                .start(run)) {
            run.feed(engine, tables.events);
            spilled += engine.counters().pagesWritten() > 0 ? 1 : 0;
        }
        List<BigDecimal> times =
                run.rows.stream().map(row -> (BigDecimal) row.get(0)).toList();
        assertTrue(!text.isSorted() || times.equals(times.stream().sorted().toList()), "not in order");
        return run.rows;
    }

    private static List<List<Object>> ask(Connection duck, String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = duck.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            while (results.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                    Object cell = results.getObject(i);
                    if (cell instanceof Timestamp) {
                        cell = results.getObject(i, LocalDateTime.class)
                                .toInstant(ZoneOffset.UTC)
                                .toEpochMilli();
                    } else if (cell instanceof Boolean truth) {
                        cell = truth ? 1 : 0;
                    }
                    row.add(
                            cell instanceof Double real
                                    ? (Object) (real + 0.0)
                                    : cell instanceof Number ? Runs.plain(new BigDecimal(cell.toString())) : cell);
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static void assertSameRows(List<List<Object>> expected, List<List<Object>> actual) {
        List<List<Object>> missing = new ArrayList<>(expected);
        List<List<Object>> extra = new ArrayList<>();
        Comparator<List<Object>> byTime = Comparator.comparing(row -> (BigDecimal) row.get(0));
        missing.sort(byTime.reversed());
        for (List<Object> row : actual.stream().sorted(byTime).toList()) {
            int at = missing.size() - 1;
            while (at >= 0 && !isClose(missing.get(at), row)) {
                at--;
            }
            if (at < 0) {
                extra.add(row);
            } else {
                missing.remove(at);
            }
        }
        assertEquals(
                0,
                missing.size() + extra.size(),
                () -> ("of " + expected.size() + ", missing "
                                + missing.stream().sorted(byTime).limit(3).toList() + ", extra "
                                + extra.stream().limit(3).toList())
                        .replaceAll("k{9,}", "k.."));
    }

    private static boolean isClose(List<Object> a, List<Object> b) {
        for (int i = 0; i < a.size(); i++) {
            boolean close = a.get(i) instanceof Double x
                    && b.get(i) instanceof Double y
                    && Math.abs(x - y) <= 1e-9 * (1 + Math.abs(x));
            if (!close && !Objects.equals(a.get(i), b.get(i))) {
                return false;
            }
        }
        return a.size() == b.size();
    }
}
