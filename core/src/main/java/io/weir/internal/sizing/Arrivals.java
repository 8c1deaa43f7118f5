package io.weir.internal.sizing;

import io.weir.Plan;

/**
 * Which of a flow's events have arrived, by their <em>age</em>: how far their time is behind the newest. Delays are taken
 * to be uniform about their mean, and no longer than the lateness.
 */
public record Arrivals(Flow flow, double lateness) {
    static Arrivals of(Plan<?> plan, Flow flow) {
        long lateness = Math.min(
                plan.lateness().orElse(Long.MAX_VALUE),
                flow.keysRecur() ? plan.keyLateness().orElse(Long.MAX_VALUE) : Long.MAX_VALUE);
        if (lateness == Long.MAX_VALUE) {
            throw new IllegalArgumentException("without a lateness, state grows until the input ends");
        }
        return new Arrivals(flow, (double) lateness);
    }

    /** The age of the frontier. */
    public double frontier() {
        return lateness + (double) flow.stall();
    }

    /** The delay that this share of the events stay within. */
    public double delay(double share) {
        double mean = Math.min(lateness, (double) flow.meanDelay());
        double shortest = Math.max(0, 2 * mean - lateness);
        return shortest + 2 * (mean - shortest) * share;
    }

    /** The events up to an age that have arrived, over all keys. */
    public double events(double age) {
        return flow.rate() * (arrivedSpan(age, 1) + arrivedSpan(age - (double) flow.stall(), 1)) / 2;
    }

    /** The events of one key between two ages that have arrived, if keys recur. */
    public double ofKey(double fromAge, double toAge) {
        return (events(toAge) - events(fromAge)) / (double) flow.keys();
    }

    /** The keys that have an event up to an age. */
    public double keys(double age) {
        if (flow.keysRecur()) {
            return (double) flow.keys() * -Math.expm1(-ofKey(0, age));
        }
        // Such a key is there as soon as the first of its events is, from either source.
        double each = flow.eventsPerKey();
        double stalled = Math.min(age, (double) flow.stall());
        return flow.rate() / each * (arrivedSpan(age, each) - arrivedSpan(stalled, each) * Math.pow(0.5, each));
    }

    /** The part of the ages up to this one at which at least one of some events has arrived. */
    private double arrivedSpan(double age, double events) {
        double shortest = delay(0);
        double spread = delay(1) - shortest;
        double past = Math.max(0, age - shortest);
        double awaited = past >= spread ? 0 : Math.pow(1 - past / spread, events + 1);
        return Math.max(0, past - spread * (1 - awaited) / (events + 1));
    }
}
