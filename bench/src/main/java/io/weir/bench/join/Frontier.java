package io.weir.bench.join;

/** The frontier of a join with one source a side, for the contenders that must keep their own. */
public final class Frontier {
    /** Below every time on the tape, and far enough from the least long to subtract from. */
    private static final long NONE = Long.MIN_VALUE / 2;

    private final long lateness;
    private long leftWatermark = NONE;
    private long rightWatermark = NONE;

    public Frontier(long lateness) {
        this.lateness = lateness;
    }

    public void advance(boolean left, long time) {
        if (left) {
            leftWatermark = Math.max(leftWatermark, time);
        } else {
            rightWatermark = Math.max(rightWatermark, time);
        }
    }

    /** No later event has a time before this. */
    public long time() {
        return Math.min(leftWatermark, rightWatermark) - lateness;
    }
}
