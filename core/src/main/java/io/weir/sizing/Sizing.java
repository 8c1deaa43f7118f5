package io.weir.sizing;

import static io.weir.internal.store.PageStore.PAGE_BYTES;

import io.weir.Plan;
import io.weir.internal.memory.MemorySize;
import io.weir.internal.sizing.Flow;
import io.weir.internal.sizing.Model;
import io.weir.internal.sizing.Pages;

/**
 * What a plan will hold under some {@link Traffic}, worked out from the engine's own layout without running it. The
 * figures are estimates, and change with that layout from release to release. <em>State</em> is the pages in use, in
 * memory or in the spill; a <em>cap</em> also covers their bookkeeping. Immutable.
 */
public final class Sizing {
    /** The least cap that a shard with no spill accepts. */
    public static final long LEAST_CAP_BYTES = MemorySize.LEAST_BYTES_WITHOUT_SPILL;

    /** The greatest cap that a shard accepts. */
    public static final long GREATEST_CAP_BYTES = MemorySize.MOST_BYTES;

    /** Covers what a shard keeps back for the message at hand. */
    private static final long RESERVE_BYTES = 40L * PAGE_BYTES;

    private static final double STATE_A_CAP_BYTE =
            (double) MemorySize.of(GREATEST_CAP_BYTES, 0).frames() * PAGE_BYTES / GREATEST_CAP_BYTES;

    private final Plan<?> plan;
    private final Flow flow;
    private final Model model;

    private Sizing(Plan<?> plan, Flow flow) {
        this.plan = plan;
        this.flow = flow;
        model = Model.of(plan, flow);
    }

    /**
     * {@return the sizing of a plan in its steady state}
     *
     * @throws IllegalArgumentException if it has none, because a missing lateness or bound keeps events for ever
     */
    public static Sizing of(Plan<?> plan, Traffic traffic) {
        return new Sizing(plan, traffic.flow);
    }

    /** {@return a cap under which one shard holds this much state without a spill} */
    public static long capBytesFor(long stateBytes) {
        return Math.max(LEAST_CAP_BYTES, (long) Math.ceil(((double) stateBytes + RESERVE_BYTES) / STATE_A_CAP_BYTE));
    }

    /** {@return the state that one shard holds in memory under this cap} */
    public static long stateBytesWithin(long capBytes) {
        return Math.max(0, (long) ((double) capBytes * STATE_A_CAP_BYTE) - PAGE_BYTES);
    }

    /**
     * {@return the sizing once half of the traffic, which in a join is the right side, has been silent for a span} The
     * frontier stands still meanwhile, so all that the other half sends is kept.
     */
    public Sizing afterStall(long span) {
        if (span < 0) {
            throw new IllegalArgumentException("a stall must be at least 0, not " + span);
        }
        return new Sizing(plan, flow.stalled(span));
    }

    /** {@return the keys that have state} */
    public long keys() {
        return Math.round(model.keys());
    }

    /** {@return the events that must be held; none for windows without dedup} */
    public long liveEvents() {
        return Math.round(model.events());
    }

    /** {@return the peak state, when memory is not short} */
    public long stateBytes() {
        return Math.round(Math.ceil(model.pageCount()) * PAGE_BYTES);
    }

    /** {@return the size of a snapshot of that state} */
    public long snapshotBytes() {
        return Math.round(model.snapshotBytes());
    }

    /** {@return the state that does not fit under a cap} */
    public long spillBytes(long capBytes) {
        return Math.max(0, stateBytes() - stateBytesWithin(capBytes));
    }

    /** {@return the pages that an average event reads from the spill under a cap, by Che's approximation} */
    public double pageReadsPerEvent(long capBytes) {
        return Pages.readsAnEvent(model.pages(), (double) stateBytesWithin(capBytes) / PAGE_BYTES);
    }

    /** {@return the share of page look-ups, from 0 to 1, that need no read from the spill under a cap} */
    public double hitRate(long capBytes) {
        return Math.max(0, 1 - pageReadsPerEvent(capBytes) / model.lookups());
    }
}
