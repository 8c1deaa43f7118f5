package io.weir.sizing;

import io.weir.Key;
import io.weir.internal.sizing.Flow;
import io.weir.internal.sizing.Load;

/**
 * A stream, as {@link Sizing} sees it: events come at random, and a join's two sides are equally fast. By default the
 * rate is steady and keys are equally busy. Spans are in the unit of the events' own times. Immutable, so threads may
 * share it.
 */
public final class Traffic {
    final Load load;

    private Traffic(Load load) {
        this.load = load;
    }

    /** {@return a new builder} */
    public static Builder builder() {
        return new Builder();
    }

    /** Builds a {@link Traffic}. A bad setting throws {@link IllegalArgumentException} with its name. For one thread. */
    public static final class Builder {
        private double rate;
        private long keys = 1;
        private double eventsPerKey;
        private int keyBytes = Long.BYTES;
        private int payloadBytes;
        private long meanDelay;
        private double peakRate;
        private long burst = Long.MAX_VALUE;
        private double zipf;
        private boolean idsRise;

        private Builder() {}

        /** Sets how many events come in a span of event time, over all sources. It must be set. */
        public Builder rate(double events, long span) {
            check(events > 0 && Double.isFinite(events) && span > 0, "rate needs events and a span above zero");
            rate = events / (double) span;
            return this;
        }

        /** Sets how many events come in a span of event time during a burst; by default there are no bursts. */
        public Builder peakRate(double events, long span) {
            check(events > 0 && Double.isFinite(events) && span > 0, "peakRate needs events and a span above zero");
            peakRate = events / (double) span;
            return this;
        }

        /** Sets how long the {@linkplain #peakRate peak rate} lasts; by default, longer than any event is held. */
        public Builder burst(long span) {
            check(span > 0, "burst must be above 0, not " + span);
            burst = span;
            return this;
        }

        /** Skews the {@link #keys}, so that their events fall as this power of their rank: from 0, the default, to 4. */
        public Builder zipf(double exponent) {
            check(exponent >= 0 && exponent <= 4, "zipf must be from 0 to 4, not " + exponent);
            zipf = exponent;
            return this;
        }

        /** Sets how many keys the events are spread over; one by default. */
        public Builder keys(long count) {
            check(count > 0, "keys must be at least 1, not " + count);
            keys = count;
            return this;
        }

        /** In place of {@link #keys}: says that a key, such as an order's id, has this many events on average and no more. */
        public Builder eventsPerKey(double eventsEach) {
            check(eventsEach >= 1 && Double.isFinite(eventsEach), "eventsPerKey must be at least 1");
            keys = 0;
            eventsPerKey = eventsEach;
            return this;
        }

        /** Sets the length of a key; by default that of a {@code long}. */
        public Builder keyBytes(int length) {
            check(length >= 0 && length <= Key.MAX_BYTES, "keyBytes must be from 0 to " + Key.MAX_BYTES);
            keyBytes = length;
            return this;
        }

        /** Sets the length of a payload, or of all the text and bytes in a pipeline's row; zero by default. */
        public Builder payloadBytes(int length) {
            check(length >= 0, "payloadBytes must be at least 0, not " + length);
            payloadBytes = length;
            return this;
        }

        /** Sets how far behind the newest event the average one arrives; zero by default, which holds events longest. */
        public Builder meanDelay(long span) {
            check(span >= 0, "meanDelay must be at least 0, not " + span);
            meanDelay = span;
            return this;
        }

        /** Says that each key's ids rise as its events arrive, so that finding copies takes no memory; by default they do not. */
        public Builder risingIds() {
            idsRise = true;
            return this;
        }

        /** {@return the traffic} */
        public Traffic build() {
            check(rate > 0, "rate must be set");
            check(peakRate == 0 || peakRate >= rate, "peakRate must be at least the rate");
            check(peakRate > 0 || burst == Long.MAX_VALUE, "burst needs a peakRate");
            check(zipf == 0 || keys > 0, "zipf is for keys that recur, and cannot go with eventsPerKey");
            Flow flow = new Flow(rate, keys, eventsPerKey, keyBytes, payloadBytes, meanDelay, 0, idsRise);
            return new Traffic(new Load(flow, Math.max(1, peakRate / rate), (double) burst, zipf));
        }

        private static void check(boolean holds, String rule) {
            if (!holds) {
                throw new IllegalArgumentException(rule);
            }
        }
    }
}
