package io.weir.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.Emit;
import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.local.LocalEngine;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** One table is 20 behind the inputs. A row is due as soon as each table has passed the last time that could change it. */
class JoinWaitsTest {
    private static final Schema EVENTS = Schema.empty().withLong("key", "time");
    private static final long LAG = 20;

    @Test
    void firstMatchWaitsForTheSlowLeftTableOnlyUntilItsOwnTime() throws InterruptedException {
        Consumer<Join.Builder> earliest = join -> join.match(Match.EARLIEST);
        assertEquals(List.of("100 with 105 after 120"), slowLeft(earliest, 100, 105));
        assertEquals(List.of("100 with 130 after 130"), slowLeft(earliest, 100, 130));
    }

    @Test
    void nearestMatchWaitsUntilNoNearerOneCanCome() throws InterruptedException {
        Consumer<Join.Builder> nearest = join -> join.match(Match.NEAREST);
        assertEquals(List.of("100 with 90 after 120"), slowLeft(nearest, 100, 90, 119));
        assertEquals(List.of("100 with 70 after 130"), slowLeft(nearest, 100, 70));
    }

    @Test
    void conditionSeesTheTimesAsTheyWereSent() throws InterruptedException {
        BinaryOperator<Table> join = (left, right) -> slow(left)
                .join(
                        "pair",
                        right,
                        settings -> settings.match(Match.LATEST).between(0, 30),
                        1,
                        (one, other) -> other.time() - one.time() == 5);
        assertEquals(List.of("100 with 105 after 130"), run(join, 100, 105, 110));
    }

    @Test
    void eachSideOfAFullJoinWaitsForItsOwnReach() throws InterruptedException {
        Consumer<Join.Builder> full =
                join -> join.type(JoinType.FULL).between(-3, 30).emit(Emit.FINAL);
        assertEquals(List.of("50 with 50 after 73", "100 alone after 130"), slowLeft(full, 100, 50));
        assertEquals(
                List.of("140 with 140 after 170", "200 alone after 223"),
                slowRight(join -> join.type(JoinType.FULL).between(-30, 3).emit(Emit.FINAL), 200, 140));
    }

    @Test
    void joinThatLooksBackWaitsLessForASlowRightTable() throws InterruptedException {
        assertEquals(
                List.of("100 with 80 after 105"),
                slowRight(join -> join.match(Match.LATEST).between(Join.UNBOUNDED_PAST, -15), 100, 80));
    }

    private static List<String> slowLeft(Consumer<Join.Builder> settings, long leftTime, long... rightTimes)
            throws InterruptedException {
        return run((left, right) -> slow(left).join("pair", right, settings), leftTime, rightTimes);
    }

    private static List<String> slowRight(Consumer<Join.Builder> settings, long leftTime, long... rightTimes)
            throws InterruptedException {
        return run((left, right) -> left.join("pair", slow(right), settings), leftTime, rightTimes);
    }

    private static Table slow(Table table) {
        return table.withTime("time", LAG);
    }

    /** Each row's time, its right time, and the time that both inputs had passed when it came. */
    private static List<String> run(BinaryOperator<Table> join, long leftTime, long... rightTimes)
            throws InterruptedException {
        Pipeline.Builder job = Pipeline.builder().lateness(0);
        InputTable left = job.input("left", EVENTS, "time", "key");
        InputTable right = job.input("right", EVENTS, "time", "key");
        join.apply(left, right).select("pair.time").output("out");
        List<String> rows = new ArrayList<>();
        long[] passed = {0};
        try (Engine engine = LocalEngine.builder(job.build())
                .memory(1 << 20)
                .start(row -> rows.add(row.time() + (row.hasValue(0) ? " with " + row.longValue(0) : " alone")
                        + " after " + passed[0]))) {
            for (; passed[0] < 300; passed[0]++) {
                send(engine, left, passed[0], leftTime);
                send(engine, right, passed[0], rightTimes);
                engine.flush();
            }
        }
        return rows;
    }

    private static void send(Engine engine, InputTable input, long now, long... times) throws InterruptedException {
        for (long time : times) {
            if (time == now) {
                MutableTuple row = input.newRow();
                row.setLong(0, 1);
                row.setLong(1, time);
                input.source(engine).put(row.toMessage(time));
            }
        }
        input.source(engine).advance(now + 1);
    }
}
