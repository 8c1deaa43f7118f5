package io.weir.internal.gate;

import io.weir.RateLimit;
import java.util.function.LongSupplier;

/**
 * One source's rate limit. To read the clock seldom, it hands tokens out in batches of up to a sixteenth of what it has.
 * The first of a batch is charged at once, and the others at the next reading, as if they had all been used just then.
 * So it never allows more than an exact bucket would, and falls short of one by less than a batch.
 */
final class TokenBucket {
    private static final int LARGEST_BATCH = 256;

    private final LongSupplier clock;
    private final double tokensANs;
    private final int burst;
    private double level;
    private long readAtNs;
    private int uncharged;
    private int inHand;

    TokenBucket(RateLimit limit, LongSupplier clock) {
        this.clock = clock;
        tokensANs = limit.eventsPerSecond() / 1e9;
        burst = limit.burst();
        level = burst;
        readAtNs = clock.getAsLong();
    }

    boolean hasToken() {
        return inHand > 0 || draw();
    }

    void take() {
        inHand--;
    }

    boolean isEmpty() {
        return inHand == 0 && levelAt(clock.getAsLong()) < 1;
    }

    private boolean draw() {
        long now = clock.getAsLong();
        double available = levelAt(now);
        if (available < 1) {
            return false;
        }
        readAtNs = Math.max(0, now - readAtNs) + readAtNs;
        inHand = (int) Math.min(LARGEST_BATCH, Math.max(1, available / 16));
        uncharged = inHand - 1;
        level = available - 1;
        return true;
    }

    private double levelAt(long now) {
        return Math.min(burst, level + Math.max(0, now - readAtNs) * tokensANs) - uncharged;
    }
}
