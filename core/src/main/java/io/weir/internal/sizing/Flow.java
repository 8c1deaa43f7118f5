package io.weir.internal.sizing;

/**
 * A steady stream, in the plan's unit of time.
 *
 * @param keys how many keys recur; zero if each key is used for a few events and never again
 * @param stall how long one of two equal sources has been silent
 * @param idsRise whether each event's id is above all earlier ones of its key
 */
public record Flow(
        double rate,
        long keys,
        double eventsPerKey,
        int keyBytes,
        int payloadBytes,
        long meanDelay,
        long stall,
        boolean idsRise) {
    public Flow stalled(long span) {
        return new Flow(rate, keys, eventsPerKey, keyBytes, payloadBytes, meanDelay, span, idsRise);
    }

    public Flow withRate(double other) {
        return new Flow(other, keys, eventsPerKey, keyBytes, payloadBytes, meanDelay, stall, idsRise);
    }

    public Flow withKeys(long count) {
        return new Flow(rate, count, eventsPerKey, keyBytes, payloadBytes, meanDelay, stall, idsRise);
    }

    public Flow withPayloadBytes(int length) {
        return new Flow(rate, keys, eventsPerKey, keyBytes, length, meanDelay, stall, idsRise);
    }

    /** This many times the events, on the same keys. */
    public Flow times(double factor) {
        return new Flow(factor * rate, keys, factor * eventsPerKey, keyBytes, payloadBytes, meanDelay, stall, idsRise);
    }

    public boolean keysRecur() {
        return keys > 0;
    }

    /** The events of a recurring key that have their time within a span. */
    public double ofKey(double span) {
        return rate * span / (double) keys;
    }

    /** The events of a recurring key that arrive within the longest delay, taking delays to be uniform. */
    public double disorder() {
        return ofKey(2.0 * (double) meanDelay);
    }
}
