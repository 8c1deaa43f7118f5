package io.weir.internal.pipeline;

import io.weir.Join;
import io.weir.internal.time.Times;

/** How far a stage moves its left input in time, on or back, so that each input waits only as long as it must. */
final class Shifts {
    /** Times are within twice this, so no sum overflows. */
    private static final long MOST = Graph.MOST_TIME / 2;

    private Shifts() {}

    /**
     * A left row waits for its own input until its time, and for the right until its reach, so a shift by the reach is exact.
     * Where rows reach differently far, the shift that makes the two inputs level holds none of them back.
     */
    static long of(long leastReach, long greatestReach, Vertex left, Vertex right) {
        long lag = left.delay == Long.MAX_VALUE || right.delay == Long.MAX_VALUE
                ? 0
                : Times.plus(left.delay, -right.delay);
        long shift = Math.min(greatestReach, Math.max(leastReach, lag));
        // Moving back gains nothing unless the right input is the slower.
        shift = Math.max(shift, Math.min(lag, 0));
        return Math.abs(shift) > MOST ? 0 : shift;
    }

    /** A bound on {@code right.time - left.time}, after a shift. An open end stays open. */
    static long bound(long bound, long shift) {
        return isOpen(bound) ? bound : Times.plus(bound, -shift);
    }

    /** Whether a bound is open, or is sure not to overflow with a shift. */
    static boolean suits(long bound) {
        return isOpen(bound) || Graph.isTime(bound);
    }

    static long delay(long reach, long shift, Vertex left, Vertex right) {
        return Vertex.later(Math.max(Vertex.later(left.delay, -shift), right.delay), Math.max(reach, shift));
    }

    private static boolean isOpen(long bound) {
        return bound == Join.UNBOUNDED_PAST || bound == Join.UNBOUNDED_FUTURE;
    }
}
