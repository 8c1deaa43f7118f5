import io.weir.Aggregate;
import io.weir.Emit;
import io.weir.Event;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.Message;
import io.weir.Plan;
import io.weir.Reorder;
import io.weir.Row;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.WindowRow;
import java.util.Map;

/** A stream that is out of order but never late, and plans that retract nothing. All of it is release 1's API. */
final class Ticks {
    static final int COUNT = 30_000;
    private static final int LATENESS = 2_000;

    static final Map<String, Plan<?>> PLANS = Map.of(
            "inner", Join.builder().between(-100, 50).lateness(LATENESS).build(),
            "full",
                    Join.builder()
                            .between(-20, 20)
                            .type(JoinType.FULL)
                            .emit(Emit.FINAL)
                            .lateness(LATENESS)
                            .build(),
            "as-of",
                    Join.builder()
                            .match(Match.LATEST)
                            .emit(Emit.FINAL)
                            .lateness(LATENESS)
                            .build(),
            "tumbling", sums().tumbling(700).build(),
            "sliding", sums().sliding(900, 300).build(),
            "session", sums().session(120).build(),
            "reorder", Reorder.builder().lateness(LATENESS).build());

    private Ticks() {}

    static String key(long n) {
        return "sym" + scramble(n) % 61;
    }

    static long time(long n) {
        return n - scramble(n) % LATENESS;
    }

    static boolean isLeft(long n) {
        return n % 2 == 0;
    }

    static Message encode(long n, boolean hasValue, Message message) {
        message.time(time(n)).id(n).payload(scramble(n));
        return hasValue ? message.value(0, n) : message;
    }

    static String describe(Row row) {
        if (row instanceof JoinRow pair) {
            return (pair.hasLeft() ? describe(pair.left()) : "none") + " "
                    + (pair.hasRight() ? describe(pair.right()) : "none");
        }
        if (row instanceof WindowRow window) {
            return window.start() + " " + window.end() + " " + window.longValue(0) + " " + window.longValue(1);
        }
        return describe((Event) row);
    }

    private static String describe(Event event) {
        return event.id() + "@" + event.time() + "=" + event.payload().getLong(0);
    }

    private static Window.Builder sums() {
        return Window.builder()
                .columns(ValueType.LONG)
                .aggregate(Aggregate.count(), Aggregate.sum(0))
                .emit(Emit.FINAL)
                .lateness(LATENESS);
    }

    private static long scramble(long n) {
        return n * n * 0x9E37_79B9_7F4A_7C15L >>> 33;
    }
}
