package io.weir.flink;

import io.weir.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** An element of the tests' streams. Public, so that Flink serializes it field by field. */
public record Tick(long key, long time, long id, long value) {
    static final int COUNT = 9_000;
    static final int LATENESS = 2_000;

    /** Out of order but never late, with some exact copies. */
    static final List<Tick> LEFT = tape(1, false);

    static final List<Tick> RIGHT = tape(2, false);

    /** As the others, but some are late. */
    static final List<Tick> STRAGGLING = tape(3, true);

    void encode(Message message) {
        message.time(time).id(id).payload(value);
    }

    private static List<Tick> tape(int seed, boolean straggles) {
        Random random = new Random(seed);
        List<Tick> ticks = new ArrayList<>();
        for (int i = 0; i < COUNT; i++) {
            int delay = random.nextInt(straggles ? LATENESS + LATENESS / 4 : LATENESS);
            boolean copy = i % 50 == 49;
            ticks.add(copy ? ticks.get(i - 1) : new Tick(random.nextInt(200), i - delay, i, random.nextInt(1_000)));
        }
        return List.copyOf(ticks);
    }
}
