package io.weir.monitor.internal.probe;

import java.util.Locale;

/** Where a sampled insert spends time. */
public enum Stage {
    /** From the call that sends it until its shard takes it up. */
    QUEUEING,
    /** In the shard, outside the listener. */
    PROCESSING,
    /** In the listener, during the shard's work on it. */
    LISTENER,
    /** Those three together. */
    TOTAL,
    /** From then until the watermark has made its results final. */
    WAITING;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
