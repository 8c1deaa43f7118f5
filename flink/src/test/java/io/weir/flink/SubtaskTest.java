package io.weir.flink;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.weir.Emit;
import io.weir.Event;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.Op;
import io.weir.PairCondition;
import io.weir.SnapshotException;
import io.weir.flink.Subtask.Design;
import io.weir.local.FileSpill;
import io.weir.spill.ChronicleSpill;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class SubtaskTest {
    private static long rows;

    private static Join.Builder leftJoin() {
        return Join.builder().between(0, 0).type(JoinType.LEFT).lateness(0);
    }

    @Test
    void timeFinerThanAMillisecondIsKept() throws Exception {
        try (Subtask task =
                Design.of(leftJoin().timeUnit(TimeUnit.NANOSECONDS).build()).start()) {
            task.left(1, 4_999_999, 1);
            task.left(1, 5_000_000, 2);
            task.right(1, 5_000_001, 3);
            task.watermarks(4);
            assertEquals(List.of("+1 1@4999999=0 none at 4", "watermark 4"), task.news());

            task.right(1, 4_999_999, 4);
            task.right(1, 5_000_000, 5);
            assertEquals(List.of("LATE 4", "+1 2@5000000=0 5@5000000=0 at 5"), task.news());
        }
    }

    @Test
    void progressGoesDownstreamLessTheLatenessAndTheBounds() throws Exception {
        try (Subtask task =
                Design.of(leftJoin().between(0, 10).lateness(100).build()).start()) {
            task.left(1, 5_000, 1);
            assertEquals(List.of(), task.news(), "events move no watermark");
            task.watermarks(1_000);
            task.watermarks(Long.MAX_VALUE);
            task.left(1, 6_000, 2);
            assertEquals(List.of("watermark 890", "+1 1@5000=0 none at 5000", "watermark end", "LATE 2"), task.news());
        }
    }

    private record OddRight(String name, int version) implements PairCondition, Serializable {
        @Override
        public boolean test(Event left, Event right) {
            return right.id() % 2 == 1;
        }
    }

    @Test
    void markoutsUnderAConditionCarryOnAfterACheckpoint() throws Exception {
        Design<Long> design = Design.of(leftJoin()
                .between(-5, 5)
                .match(Match.NEAREST)
                .at(0, 20)
                .condition(new OddRight("odd", 1))
                .build());
        OperatorSubtaskState state;
        try (Subtask task = design.start()) {
            task.left(1, 100, 1);
            task.right(1, 100, 2);
            task.right(1, 102, 3);
            task.watermarks(110);
            assertEquals(List.of("+1 1@100=0 3@102=0 at 100", "watermark 85"), task.news());
            state = task.checkpoint();
        }
        try (Subtask task = design.start(0, 1, state)) {
            task.right(1, 119, 5);
            task.watermarks(130);
            assertEquals(
                    List.of("+1 1@100=0 5@119=0 at 100"),
                    task.news().stream().filter(line -> line.startsWith("+")).toList());
        }
    }

    @Test
    void oneSidesWatermarkMakesTheOthersRowsOverdue() throws Exception {
        try (Subtask task = Design.of(leftJoin().emit(Emit.SPECULATIVE).build()).start()) {
            task.left(1, 10, 1);
            task.join().processWatermark2(new Watermark(10));
            task.right(1, 10, 2);
            assertEquals(
                    List.of("+1 1@10=0 none at 10", "-1 1@10=0 none at 10", "+1 1@10=0 2@10=0 at 10"), task.news());
        }
    }

    @Test
    void anIdleInputHoldsNothingBackUntilFlinkWakesIt() throws Exception {
        try (Subtask task = Design.of(leftJoin().build()).start()) {
            task.join().processWatermarkStatus2(WatermarkStatus.IDLE);
            task.right(2, 50, 1);
            task.join().processWatermark1(new Watermark(100));
            task.join().processWatermarkStatus1(WatermarkStatus.IDLE);
            assertEquals(List.of("watermark 100", "idle"), task.news());

            task.join().processWatermarkStatus2(WatermarkStatus.ACTIVE);
            task.join().processWatermark1(new Watermark(200));
            assertEquals(List.of("active"), task.news());
        }
    }

    @Test
    void anInputThatEndsBesideAnIdleOneDoesNotEndTheStream() throws Exception {
        try (Subtask task = Design.of(leftJoin().build()).start()) {
            task.watermarks(100);
            task.join().processWatermarkStatus2(WatermarkStatus.IDLE);
            task.join().processWatermark1(Watermark.MAX_WATERMARK);
            task.right(1, 150, 1);
            task.join().processWatermark2(Watermark.MAX_WATERMARK);
            assertEquals(List.of("watermark 100", "idle", "active", "watermark end"), task.news());
        }
    }

    @Test
    void keysSealAtTheirOwnPaceWithNoWatermarkFromFlink() throws Exception {
        try (Subtask task = Design.of(leftJoin().keyLateness(5).build()).start()) {
            task.left(1, 10, 1);
            task.left(1, 20, 2);
            task.right(1, 21, 3);
            task.right(1, 14, 4);
            task.right(2, 14, 5);
            assertEquals(List.of("+1 1@10=0 none at 10", "LATE 4"), task.news());
        }
    }

    @Test
    void mergedKeyGroupsKeepTheirOwnFrontiersThroughTwoRestores() throws Exception {
        Design<Long> design = Design.of(leftJoin().build());
        long slow = keyOfSubtask(0);
        long fast = keyOfSubtask(1);
        OperatorSubtaskState state;
        try (Subtask first = design.start(0, 2, null);
                Subtask second = design.start(1, 2, null)) {
            first.watermarks(100);
            second.watermarks(200);
            state = Subtask.repartitionOperatorState(
                    Subtask.repackageState(first.checkpoint(), second.checkpoint()), Subtask.GROUPS, 2, 1, 0);
        }
        try (Subtask merged = design.start(0, 1, state)) {
            state = merged.checkpoint();
        }
        try (Subtask merged = design.start(0, 1, state)) {
            merged.watermarks(0);
            merged.left(slow, 100, 1);
            merged.left(slow, 150, 2);
            merged.left(fast, 200, 3);
            merged.left(fast, 201, 4);
            assertEquals(List.of("watermark 100", "LATE 1", "LATE 3"), merged.news());

            merged.watermarks(180);
            merged.left(slow, 180, 5);
            merged.left(fast, 190, 6);
            assertEquals(
                    List.of("+" + slow + " 2@150=0 none at 150", "watermark 180", "LATE 5", "LATE 6"), merged.news());
        }
    }

    @Test
    void stateOfAnotherPlanOrKeyTypeIsRefusedByName() throws Exception {
        Design<Long> design = Design.of(leftJoin().build());
        OperatorSubtaskState state;
        try (Subtask task = design.start()) {
            state = task.checkpoint();
        }
        Design<Long> otherPlan = Design.of(leftJoin().lateness(7).build());
        assertFails(SnapshotException.class, "lateness is 0 there and 7 here", () -> otherPlan.start(0, 1, state));
        Design<String> otherKeys = design.keyedBy(tick -> "key", Types.STRING);
        assertFails(SnapshotException.class, "different keys", () -> otherKeys.start(0, 1, state));
        // How many sources the plan declares means nothing in Flink.
        Design.of(leftJoin().sources(4, 8).build()).start(0, 1, state).close();
    }

    @Test
    void whatTheEngineCannotTakeFailsWithItsCause() throws Exception {
        Join plan = leftJoin().maxPayloadBytes(4).build();
        try (Subtask task =
                Design.of(plan).keyedBy(tick -> "k".repeat(256), Types.STRING).start()) {
            assertFails(IllegalArgumentException.class, "at most 255 bytes, not 256", () -> task.left(1, 1, 1));
        }
        try (Subtask task = Design.of(plan).start()) {
            assertFails(IllegalArgumentException.class, "maxPayloadBytes is 4", () -> task.left(1, 1, 1));
        }
        try (Subtask task = Design.of(FlinkEngine.builder(plan), (tick, message) -> message.op(Op.FINISH))
                .start()) {
            assertFails(IllegalArgumentException.class, "cannot be sent as FINISH", () -> task.left(1, 1, 1));
        }
        try (Subtask task = Design.of(leftJoin().build()).start(0, 2, null)) {
            task.left(keyOfSubtask(1), 1, 1);
            assertFails(Exception.class, "equal hash codes in every JVM", task::checkpoint);
        }
    }

    @Test
    void aFullSpillRefusesEventsAndStillTakesCheckpoints() throws Exception {
        FlinkEngine.Builder<JoinRow> builder = FlinkEngine.builder(leftJoin().build())
                .memory(16 << 10)
                .spill(directory -> FileSpill.in(directory).limit(128 << 10));
        OperatorSubtaskState state;
        int refused;
        try (Subtask task = Design.of(builder, Tick::encode).start()) {
            for (int key = 0; key < 3_000; key++) {
                task.left(key, 1, key);
            }
            List<String> news = task.news();
            refused = news.size();
            assertTrue(refused > 0 && news.stream().allMatch(line -> line.startsWith("FULL")));
            state = task.checkpoint();
        }
        try (Subtask task =
                Design.of(builder.spill(ChronicleSpill::in), Tick::encode).start(0, 1, state)) {
            task.watermarks(1);
            assertEquals(
                    3_000 - refused,
                    task.news().stream().filter(line -> line.startsWith("+")).count());
        }
    }

    @Test
    void anEventAllocatesNothing() throws Exception {
        Design<Long> design = new Design<>(
                FlinkEngine.builder(
                                Join.builder().between(-50, 50).lateness(100).build())
                        .memory(1 << 20),
                // Boxes of small numbers are shared, so the selector allocates nothing either.
                Tick::key,
                Types.LONG,
                Tick::encode,
                (key, row, out) -> rows++);
        List<StreamRecord<Tick>> elements = LongStream.range(0, 200_000)
                .mapToObj(i -> new StreamRecord<>(new Tick(i % 25, i, i, i)))
                .toList();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long leastBytes = Long.MAX_VALUE;
        try (Subtask task = design.start()) {
            for (int from = 0; from < elements.size(); from += 2_000) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = from; i < from + 2_000; i += 2) {
                    task.join().processElement1(elements.get(i));
                    task.join().processElement2(elements.get(i + 1));
                }
                leastBytes = Math.min(leastBytes, threads.getCurrentThreadAllocatedBytes() - before);
                task.watermarks(from);
            }
        }
        assertTrue(rows > 100_000);
        assertEquals(0, leastBytes);
    }

    private static long keyOfSubtask(int index) {
        return LongStream.range(0, 100)
                .filter(key -> KeyGroupRangeAssignment.assignKeyToParallelOperator(key, Subtask.GROUPS, 2) == index)
                .findFirst()
                .orElseThrow();
    }

    static void assertFails(Class<? extends Exception> type, String cause, Executable call) {
        Throwable thrown = assertThrows(type, call);
        while (thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        assertTrue(thrown.getMessage().contains(cause), thrown.getMessage());
    }

    @Test
    void stateThatDoesNotFitNamesTheMemoryThatItNeeds() throws Exception {
        Join plan = Join.builder().between(0, 0).build();
        OperatorSubtaskState state;
        try (Subtask first = Subtask.Design.of(plan).start()) {
            for (int i = 0; i < 8_000; i++) {
                first.left(i % 500, i, i);
            }
            state = first.checkpoint();
        }
        SnapshotException refusal = assertThrows(
                SnapshotException.class, () -> tight(plan, 64 << 10).start(0, 1, state));
        assertEquals(SnapshotException.Problem.NO_ROOM, refusal.problem());
        Matcher needed = Pattern.compile("needs memory of (\\d+) bytes").matcher(refusal.getMessage());
        assertTrue(needed.find(), refusal.getMessage());
        try (Subtask second = tight(plan, Long.parseLong(needed.group(1))).start(0, 1, state)) {
            second.right(7, 7, 0);
            assertEquals(1, second.news().size());
        }
    }

    private static Subtask.Design<Long> tight(Join plan, long memoryBytes) {
        return Subtask.Design.of(
                FlinkEngine.builder(plan)
                        .memory(memoryBytes)
                        .spill(directory -> FileSpill.in(directory).limit(64 << 10)),
                Tick::encode);
    }
}
