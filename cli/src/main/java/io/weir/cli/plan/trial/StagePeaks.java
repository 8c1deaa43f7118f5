package io.weir.cli.plan.trial;

import io.weir.Counters;

/** The most that one input or stage of a pipeline held in a run. */
public final class StagePeaks {
    private final Counters counters;
    private long keys;
    private long keysAtHalf;
    private long events;

    StagePeaks(Counters counters) {
        this.counters = counters;
    }

    void sample(boolean inFirstHalf) {
        keys = Math.max(keys, counters.keys());
        events = Math.max(events, counters.heldEvents());
        if (inFirstHalf) {
            keysAtHalf = keys;
        }
    }

    public long keys() {
        return keys;
    }

    public long events() {
        return events;
    }

    public long rows() {
        return counters.rows();
    }

    /** {@return the share of its keys that it gained in the second half, if it had begun by then} */
    public double newKeyShare() {
        return keysAtHalf == 0 ? 0 : (double) (keys - keysAtHalf) / (double) keys;
    }
}
