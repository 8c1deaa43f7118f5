package io.weir.conformance.generate;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
public final class Dice {
    private final SplittableRandom random;

    public Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    public boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    /** Both ends are included. */
    public int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    @SafeVarargs
    public final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    public <T> T among(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** A seed for other dice. */
    public long seed() {
        return random.nextLong();
    }

    /** Any bits, and often a pattern that code might have taken for a marker. */
    public long anyLong() {
        return oneIn(2)
                ? random.nextLong()
                : pick(0L, 1L, -1L, Long.MIN_VALUE, Long.MAX_VALUE, 1L << between(0, 63), -1L << between(0, 63));
    }
}
