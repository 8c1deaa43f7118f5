package io.weir;

/** What an engine does once its ring has {@linkplain FlowControl.Builder#overload stayed too full for too long}. */
public enum OverloadPolicy {
    /**
     * Paces senders to the shards' own rate, and at first below it, until the ring is down to its low mark. An event
     * that comes too soon is {@link Source#RATE_LIMITED}, which {@code put} waits out.
     */
    SHAPE,
    /** Turns nothing away, and {@linkplain Listener#onDegrade asks the listeners} to do cheaper work. */
    DEGRADE,
    /** Answers {@link Source#REJECTED}, from {@code put} too, to each insert that finds the ring at its high mark. */
    REJECT
}
