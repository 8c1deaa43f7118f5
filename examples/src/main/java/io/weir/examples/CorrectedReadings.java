package io.weir.examples;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Event;
import io.weir.Message;
import io.weir.Reducer;
import io.weir.Source;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.WindowRow;
import io.weir.local.LocalEngine;
import java.util.function.Consumer;

/** Each minute's mean temperature and warnings, from a sensor that corrects one reading after its minute is out. */
public final class CorrectedReadings {
    private static final int TEMPERATURE = 0;
    private static final int WARNINGS = 1;

    private CorrectedReadings() {}

    public static void main(String[] args) throws InterruptedException {
        run(System.out::println);
    }

    static void run(Consumer<String> out) throws InterruptedException {
        Window plan = Window.builder()
                .tumbling(60)
                .lateness(300)
                .emit(Emit.SPECULATIVE)
                .dedup(Dedup.LAST)
                .columns(ValueType.DECIMAL, ValueType.LONG)
                .aggregate(Aggregate.mean(TEMPERATURE), Aggregate.reduce(new AnyBits()))
                .build();

        try (Engine engine = LocalEngine.builder(plan).start(row -> out.accept(describe(row)))) {
            Source sensor = engine.source(0);
            Message reading = new Message().key("boiler");
            sensor.put(reading.id(1).time(10).decimal(TEMPERATURE, 205, 1).value(WARNINGS, 0b01));
            sensor.put(reading.id(2).time(40).decimal(TEMPERATURE, 999, 1).value(WARNINGS, 0b10));
            sensor.put(reading.id(3).time(70).decimal(TEMPERATURE, 22, 0).absent(WARNINGS));
            sensor.put(reading.id(2).time(40).decimal(TEMPERATURE, 210, 1).absent(WARNINGS));
            engine.finish();
        }
    }

    private static String describe(WindowRow row) {
        return "%+d %s [%d, %d) mean %s, warnings %s"
                .formatted(
                        row.diff(),
                        row.key().toText(),
                        row.start(),
                        row.end(),
                        row.decimalValue(0),
                        Long.toBinaryString(row.longValue(1)));
    }

    /** The warning bits that any reading has set. */
    private static final class AnyBits implements Reducer {
        @Override
        public String name() {
            return "any-bits";
        }

        @Override
        public int version() {
            return 1;
        }

        @Override
        public int stateWords() {
            return 1;
        }

        @Override
        public void add(long[] state, Event event) {
            state[0] |= event.hasValue(WARNINGS) ? event.longValue(WARNINGS) : 0;
        }

        @Override
        public void merge(long[] state, long[] other) {
            state[0] |= other[0];
        }
    }
}
