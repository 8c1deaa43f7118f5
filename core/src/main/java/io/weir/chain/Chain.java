package io.weir.chain;

import io.weir.Engine;
import io.weir.Listener;
import io.weir.Plan;
import io.weir.Row;
import io.weir.Side;
import io.weir.internal.plan.Definition;
import io.weir.internal.plan.Definitions;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Feeds the rows, retractions and progress of one engine to an input of another, and allocates nothing to do so. Each
 * upstream shard gets a {@linkplain #link link} as its listener, and is one downstream source. Its progress becomes that
 * source's watermark, and its end finishes the source.
 *
 * <p>Start the downstream engine first; flush, finish and close the upstream one first. If the downstream engine fails
 * or is closed, the upstream one fails when it next has something to pass on. Marks are not passed on. If both
 * are restored, and their snapshots were taken at different progress, the upstream one fails before it passes anything on.
 *
 * <p>A chain serves one upstream engine, and any thread may use it. Links hold the downstream engine's monitor while
 * they send, so that engine may be of any kind. If it takes one thread at a time, other threads that use it while the
 * upstream engine runs must synchronize on it too.
 *
 * @param <R> the upstream plan's row type
 */
public final class Chain<R extends Row> {
    private final Definition<R> upstream;
    private final Engine downstream;
    private final Side side;
    private final boolean hasTwoInputs;
    private final int firstSource;

    /** By shard, one if it has its link. */
    private final AtomicIntegerArray linked;

    private Chain(Builder<R> builder, Plan<?> plan, Engine downstream) {
        upstream = Definitions.of(builder.upstream);
        this.downstream = downstream;
        side = builder.side;
        hasTwoInputs = plan.sources(Side.RIGHT) > 0;
        firstSource = builder.firstSource;
        int available = plan.sources(side);
        if (available == 0) {
            throw new IllegalArgumentException("side is RIGHT, but the downstream plan has only one input");
        }
        int count = builder.sourceCount == 0 ? available : builder.sourceCount;
        if (count > available - firstSource) {
            throw new IllegalArgumentException("sources asks for " + count + " from number " + firstSource
                    + " on, but the downstream input has " + available);
        }
        linked = new AtomicIntegerArray(count);
    }

    /** {@return a builder of a chain for the output of a plan} */
    public static <R extends Row> Builder<R> from(Plan<R> upstream) {
        return new Builder<>(Objects.requireNonNull(upstream, "upstream"));
    }

    /**
     * {@return the listener for one upstream shard} Refusals and orphans are only counted, and logged once.
     *
     * @param shard its number, which is zero on the caller's thread
     * @throws IllegalArgumentException if there is no downstream source for it
     * @throws IllegalStateException if it has a link already
     */
    public Listener<R> link(int shard, RowMapper<? super R> mapper) {
        return link(shard, mapper, row -> {});
    }

    /** As {@link #link(int, RowMapper)}, with a listener that also gets all of the shard's output, refusals included. */
    public Listener<R> link(int shard, RowMapper<? super R> mapper, Listener<R> observer) {
        Objects.requireNonNull(mapper, "mapper");
        Objects.requireNonNull(observer, "observer");
        if (shard < 0 || shard >= linked.length()) {
            throw new IllegalArgumentException("upstream shard " + shard + " has no downstream source: the chain has "
                    + linked.length() + ", and needs one for each shard");
        }
        if (!linked.compareAndSet(shard, 0, 1)) {
            throw new IllegalStateException("upstream shard " + shard + " has a link already");
        }
        int index = firstSource + shard;
        return new Link<>(
                upstream,
                downstream,
                hasTwoInputs ? downstream.source(side, index) : downstream.source(index),
                this::checkAllLinked,
                mapper,
                observer);
    }

    /** A source that no shard feeds would hold the downstream watermark back until the end, and nobody would be told. */
    private void checkAllLinked() {
        for (int shard = 0; shard < linked.length(); shard++) {
            if (linked.get(shard) == 0) {
                throw new IllegalStateException("the chain has " + linked.length()
                        + " downstream sources, one for each upstream shard, but shard " + shard + " has no link");
            }
        }
    }

    /**
     * Builds a {@link Chain}. Builders are for one thread.
     *
     * @param <R> the upstream plan's row type
     */
    public static final class Builder<R extends Row> {
        private final Plan<R> upstream;
        private Side side = Side.LEFT;
        private int firstSource;
        private int sourceCount;

        private Builder(Plan<R> upstream) {
            this.upstream = upstream;
        }

        /** Sets which input of a downstream join is fed; the left by default. */
        public Builder<R> side(Side side) {
            this.side = Objects.requireNonNull(side, "side");
            return this;
        }

        /** Feeds only some of the input's sources, one for each upstream shard; all of them by default. */
        public Builder<R> sources(int first, int count) {
            if (first < 0 || count < 1) {
                throw new IllegalArgumentException(
                        "sources needs first >= 0 and count >= 1, not " + first + " and " + count);
            }
            firstSource = first;
            sourceCount = count;
            return this;
        }

        /**
         * {@return a chain into an engine that runs some plan}
         *
         * @throws IllegalArgumentException if that plan would lose rows: it needs manual watermarks and, if the upstream
         *     plan can retract, dedup {@code LAST} or {@code FIRST}
         */
        public Chain<R> into(Plan<?> plan, Engine engine) {
            Changelog.checkReadable(upstream, Objects.requireNonNull(plan, "plan"));
            return new Chain<>(this, plan, Objects.requireNonNull(engine, "engine"));
        }
    }
}
