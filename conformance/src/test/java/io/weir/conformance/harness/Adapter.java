package io.weir.conformance.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.weir.Dedup;
import io.weir.Event;
import io.weir.Key;
import io.weir.Message;
import io.weir.Plan;
import io.weir.Row;
import io.weir.WatermarkMode;
import io.weir.conformance.trace.Output;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.TracePlan;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** All that the harness needs to know about one operator: how its plan, content and rows look in the API. */
public interface Adapter<R extends Row> {
    /** The operator's name in a trace. */
    String operator();

    Plan<R> plan(TracePlan plan);

    /** Copies a row, without its diff. */
    Output row(R row);

    /** Puts an insert's content into a message that has been cleared. */
    default void writeContent(Step insert, Message message) {
        message.payload(insert.payload().getBytes(ISO_8859_1));
        insert.after().forEach(message::after);
    }

    /** The reverse of {@link #writeContent}, for an insert that was handed back. */
    default Step readContent(Message message, Step insert) {
        return insert.withContent(
                item(message).payload(),
                0,
                IntStream.range(0, message.dependencyCount())
                        .mapToObj(message::dependency)
                        .toList());
    }

    static <B extends Plan.Builder<B>> B withCommonSettings(B builder, TracePlan plan) {
        plan.number("lateness").ifPresent(builder::lateness);
        plan.number("keyLateness").ifPresent(builder::keyLateness);
        plan.number("maxJump").ifPresent(builder::maxJump);
        if (plan.settings().get("timeUnit") instanceof String unit) {
            builder.timeUnit(constant(TimeUnit.class, unit));
        }
        return builder.watermarks(plan.isManual() ? WatermarkMode.MANUAL : WatermarkMode.EVENTS)
                .dedup(constant(Dedup.class, plan.dedup()));
    }

    static <E extends Enum<E>> E constant(Class<E> type, String word) {
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
    }

    static Object key(Key key) {
        return key.isLong() ? (Object) key.asLong() : key.toText();
    }

    static Output.Item item(Event event) {
        return new Output.Item(
                event.time(), event.id(), new String(event.payload().toByteArray(), ISO_8859_1));
    }
}
