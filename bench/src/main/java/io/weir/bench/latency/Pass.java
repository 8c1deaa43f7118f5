package io.weir.bench.latency;

/**
 * A stretch of events sent on a fixed schedule.
 *
 * @param rate the events a second that were scheduled
 * @param achievedRate those that were handled, up to the last row
 * @param service how long each call took
 * @param response from the scheduled time of the event that made a row due, to the row
 * @param watermarkWait from the scheduled time of a row's later event, to that of the event that made it due
 */
public record Pass(long rate, double achievedRate, Timings service, Timings response, Timings watermarkWait) {
    /** A pass may end this much behind its schedule, so that one interruption near the end does not fail it. */
    private static final double TOLERANCE = 0.02;

    /** A pass that missed its rate measured a growing backlog, and not the engine's latency. */
    public boolean failed() {
        return achievedRate < rate * (1 - TOLERANCE);
    }
}
