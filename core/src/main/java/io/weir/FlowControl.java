package io.weir;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How an engine treats sources that send too much, or nothing. Each part is off until it is set. Durations are on the
 * engine's {@linkplain EngineBuilder#clock clock}. Immutable, and shared freely.
 */
public final class FlowControl {
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private final OptionalLong holdBackLead;
    private final double holdBackShare;
    private final @Nullable RateLimit everySource;
    private final Map<Side, Map<Integer, RateLimit>> bySource;
    private final @Nullable OverloadPolicy overloadPolicy;
    private final Duration overloadAfter;
    private final double lowMark;
    private final double highMark;
    private final int degradeLevels;
    private final @Nullable Duration idleTimeout;
    private final @Nullable Duration heartbeat;

    private FlowControl(Builder builder) {
        holdBackLead = builder.holdBackLead;
        holdBackShare = builder.holdBackShare;
        everySource = builder.everySource;
        bySource = Map.of(Side.LEFT, Map.copyOf(builder.left), Side.RIGHT, Map.copyOf(builder.right));
        overloadPolicy = builder.overloadPolicy;
        overloadAfter = builder.overloadAfter;
        lowMark = builder.lowMark;
        highMark = builder.highMark;
        degradeLevels = builder.degradeLevels;
        idleTimeout = builder.idleTimeout;
        heartbeat = builder.heartbeat;
    }

    /** {@return a new builder, with everything off} */
    public static Builder builder() {
        return new Builder();
    }

    /** {@return how far a source may be ahead of the slowest near the cap, if leaders are held back} */
    public OptionalLong holdBackLead() {
        return holdBackLead;
    }

    /** {@return the share of the cap from which leaders are held back} */
    public double holdBackShare() {
        return holdBackShare;
    }

    /** {@return the limit of each source that has none of its own, if set} */
    public Optional<RateLimit> rateLimit() {
        return Optional.ofNullable(everySource);
    }

    /** {@return the limits that sources of one input have of their own, by their numbers} */
    public Map<Integer, RateLimit> rateLimits(Side side) {
        return Objects.requireNonNull(bySource.get(side));
    }

    /** {@return the overload policy, if set} */
    public Optional<OverloadPolicy> overloadPolicy() {
        return Optional.ofNullable(overloadPolicy);
    }

    /** {@return how long the ring must stay past a mark for an overload to begin or end} */
    public Duration overloadAfter() {
        return overloadAfter;
    }

    /** {@return the share of the ring at or below which an overload ends} */
    public double lowMark() {
        return lowMark;
    }

    /** {@return the share of the ring at or above which an overload begins} */
    public double highMark() {
        return highMark;
    }

    /** {@return the greatest level that {@link Listener#onDegrade} is given} */
    public int degradeLevels() {
        return degradeLevels;
    }

    /** {@return the silence after which a source is idle, if set} */
    public Optional<Duration> idleTimeout() {
        return Optional.ofNullable(idleTimeout);
    }

    /** {@return the silence after which a source's watermark follows the clock, if set} */
    public Optional<Duration> heartbeat() {
        return Optional.ofNullable(heartbeat);
    }

    /** Builds a {@link FlowControl}, on one thread. A bad setting throws {@link IllegalArgumentException} with its name. */
    public static final class Builder {
        private final Map<Integer, RateLimit> left = new HashMap<>();
        private final Map<Integer, RateLimit> right = new HashMap<>();
        private OptionalLong holdBackLead = OptionalLong.empty();
        private double holdBackShare = 0.75;
        private @Nullable RateLimit everySource;
        private @Nullable OverloadPolicy overloadPolicy;
        private Duration overloadAfter = Duration.ZERO;
        private double lowMark = 0.25;
        private double highMark = 0.75;
        private int degradeLevels = 1;
        private @Nullable Duration idleTimeout;
        private @Nullable Duration heartbeat;

        private Builder() {}

        /**
         * Near the cap, answers {@link Source#HELD} to the events of a source whose watermark is more than this ahead
         * of the slowest active source's. The plan needs a {@code lateness} or a {@code keyLateness}.
         *
         * @param lead a span of event time
         */
        public Builder holdBack(long lead) {
            holdBackLead = OptionalLong.of(Plan.checkAtLeast("holdBack", lead, 0));
            return this;
        }

        /**
         * Sets how full a shard is when it is near the cap; 0.75 by default. The rest must hold what the sources that
         * are not held back still need.
         */
        public Builder holdBackShare(double share) {
            if (!(share > 0 && share < 1)) {
                throw new IllegalArgumentException("holdBackShare must be above 0 and below 1, not " + share);
            }
            holdBackShare = share;
            return this;
        }

        /** Gives each source a token bucket of its own with this rate and burst. */
        public Builder rateLimit(RateLimit limit) {
            everySource = Objects.requireNonNull(limit, "rateLimit");
            return this;
        }

        /** Sets one source's limit, in place of the general one. A plan with one input has only {@link Side#LEFT}. */
        public Builder rateLimit(Side side, int source, RateLimit limit) {
            Plan.checkAtLeast("the source of a rateLimit", source, 0);
            (Objects.requireNonNull(side, "side") == Side.LEFT ? left : right)
                    .put(source, Objects.requireNonNull(limit, "rateLimit"));
            return this;
        }

        /**
         * Applies a policy once the ring has stayed at its high mark for this long, and until it has stayed at its low
         * mark for as long with nothing turned away. Only an engine with a ring takes one.
         */
        public Builder overload(OverloadPolicy policy, Duration after) {
            overloadAfter = checkDuration("overload", after);
            overloadPolicy = Objects.requireNonNull(policy, "policy");
            return this;
        }

        /** Sets the overload policy's marks, as shares of the ring: 0.25 and 0.75 by default. */
        public Builder overloadMarks(double low, double high) {
            if (!(low > 0 && low < high && high < 1)) {
                throw new IllegalArgumentException(
                        "overloadMarks needs 0 < low < high < 1, not " + low + " and " + high);
            }
            lowMark = low;
            highMark = high;
            return this;
        }

        /** Lets {@link OverloadPolicy#DEGRADE} go down this many levels, one for each wait that passes; 1 by default. */
        public Builder degradeLevels(int count) {
            degradeLevels = (int) Plan.checkAtLeast("degradeLevels", count, 1);
            return this;
        }

        /**
         * Sends an {@link Op#IDLE} for a source that has been silent this long, since its last message or the start.
         * Time for which the engine kept it, or its thread, waiting does not count. See {@link Engine#tick()}.
         */
        public Builder idleTimeout(Duration silence) {
            idleTimeout = checkDuration("idleTimeout", silence);
            return this;
        }

        /**
         * Once a source has been silent this long, keeps sending an {@link Op#ADVANCE} for it: to its last watermark
         * plus the length of the silence. The plan needs a {@code timeUnit}. See {@link Engine#tick()}.
         */
        public Builder heartbeat(Duration silence) {
            heartbeat = checkDuration("heartbeat", silence);
            return this;
        }

        /** {@return the settings} */
        public FlowControl build() {
            return new FlowControl(this);
        }

        private static Duration checkDuration(String setting, Duration value) {
            if (value.isNegative() || value.isZero() || value.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException(setting + " must be above zero and at most 100 years, not " + value);
            }
            return value;
        }
    }
}
