package io.weir.bench.reorder;

import io.weir.bench.workload.Sink;

/** Gives a sink each event with its place among those of its key, which makes the checksum depend on their order. */
final class Places {
    private final long[] released;
    private final Sink sink;

    Places(int keys, Sink sink) {
        released = new long[keys];
        this.sink = sink;
    }

    void next(long key, long id, long payload) {
        sink.row(id, id, payload, released[(int) key]++);
    }
}
