package io.weir.bench.join;

import io.weir.bench.workload.Sink;
import org.jspecify.annotations.Nullable;

/** An event as an object, for the contenders that keep their state on the heap. */
public class HeapEvent {
    public final long key;
    public final long time;
    public final long id;
    public final long payload;

    /** The payload beyond its first eight bytes, if there is more. */
    public final byte @Nullable [] rest;

    public HeapEvent(long key, long time, long id, long payload, int payloadBytes) {
        this.key = key;
        this.time = time;
        this.id = id;
        this.payload = payload;
        this.rest = payloadBytes > Long.BYTES ? new byte[payloadBytes - Long.BYTES] : null;
    }

    /** Sends the row that has this event on its left. */
    public final void pairWith(HeapEvent right, Sink sink) {
        sink.row(id, right.id, payload, right.payload);
    }
}
