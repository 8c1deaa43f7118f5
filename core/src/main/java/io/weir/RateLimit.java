package io.weir;

/** The rate and burst of a token bucket. Each insert or retraction that the engine takes uses one token. Immutable. */
public final class RateLimit {
    private final double eventsPerSecond;
    private final int burst;

    private RateLimit(double eventsPerSecond, int burst) {
        this.eventsPerSecond = eventsPerSecond;
        this.burst = burst;
    }

    /**
     * {@return a limit of {@code burst + eventsPerSecond * t} events in any {@code t} seconds}
     *
     * @throws IllegalArgumentException unless both are positive and finite
     */
    public static RateLimit of(double eventsPerSecond, int burst) {
        if (!(eventsPerSecond > 0 && Double.isFinite(eventsPerSecond))) {
            throw new IllegalArgumentException("eventsPerSecond must be positive and finite, not " + eventsPerSecond);
        }
        Plan.checkAtLeast("burst", burst, 1);
        return new RateLimit(eventsPerSecond, burst);
    }

    /** {@return the rate at which the bucket fills} */
    public double eventsPerSecond() {
        return eventsPerSecond;
    }

    /** {@return the tokens in a full bucket, which is how it starts} */
    public int burst() {
        return burst;
    }
}
