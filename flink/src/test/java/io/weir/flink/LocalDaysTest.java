package io.weir.flink;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.Aggregate;
import io.weir.CalendarUnit;
import io.weir.Window;
import io.weir.WindowRow;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class LocalDaysTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    /** The clocks go forward on 29 March, which has no events. */
    @Test
    void localDaysAreFilledAcrossACheckpoint() throws Exception {
        OperatorSubtaskState state;
        try (KeyedOneInputStreamOperatorTestHarness<Long, Tick, String> task = start(null)) {
            task.processElement(new StreamRecord<>(new Tick(1, midnight(29) - 1, 1, 0)));
            task.processElement(new StreamRecord<>(new Tick(1, midnight(28), 2, 0)));
            task.processWatermark(midnight(30));
            assertEquals(List.of(row(28, 24, 2)), task.extractOutputValues());
            task.prepareSnapshotPreBarrier(1);
            state = task.snapshot(1, 1);
        }
        try (KeyedOneInputStreamOperatorTestHarness<Long, Tick, String> task = start(state)) {
            task.processElement(new StreamRecord<>(new Tick(1, midnight(31), 3, 0)));
            task.processWatermark(Long.MAX_VALUE);
            assertEquals(List.of(row(29, 23, 0), row(30, 24, 0), row(31, 24, 1)), task.extractOutputValues());
        }
    }

    private static long midnight(int day) {
        return LocalDate.of(2026, 3, day).atStartOfDay(BERLIN).toInstant().toEpochMilli();
    }

    private static String row(int day, int hours, long count) {
        return midnight(day) + ".." + (midnight(day) + TimeUnit.HOURS.toMillis(hours)) + " " + count;
    }

    @SuppressWarnings("unchecked")
    private static KeyedOneInputStreamOperatorTestHarness<Long, Tick, String> start(OperatorSubtaskState state)
            throws Exception {
        Window plan = Window.builder()
                .timeUnit(TimeUnit.MILLISECONDS)
                .calendar(CalendarUnit.DAY, BERLIN)
                .fill()
                .lateness(0)
                .aggregate(Aggregate.count())
                .build();
        Input<Long, Tick> input = Input.of(
                new StreamExecutionEnvironment().fromData(new Tick(0, 0, 0, 0)).keyBy(Tick::key), Tick::encode);
        RowFunction<Long, WindowRow, String> lines =
                (key, row, out) -> out.collect(row.start() + ".." + row.end() + " " + row.longValue(0));
        OneInputTransformation<Tick, String> window = (OneInputTransformation<Tick, String>) FlinkEngine.builder(plan)
                .memory(1 << 20)
                .apply(input, lines, Types.STRING)
                .getTransformation();
        KeyedOneInputStreamOperatorTestHarness<Long, Tick, String> task = new KeyedOneInputStreamOperatorTestHarness<>(
                InstantiationUtil.clone(window.getOperatorFactory()), Tick::key, Types.LONG, Subtask.GROUPS, 1, 0);
        task.setup();
        task.initializeState(state);
        task.open();
        return task;
    }
}
