package io.weir.internal.engine;

import io.weir.Message;
import io.weir.Op;
import io.weir.internal.state.Prefetcher;

/** Holds small inserts back on the caller's thread, so that the shard can prefetch their keys' state together. */
final class Batch {
    private static final int MOST_PAYLOAD_BYTES = 256;

    private final Shard shard;
    private final long[] keys = new long[Prefetcher.BATCH];
    private final int[] sources = new int[Prefetcher.BATCH];
    private final Message[] messages = new Message[Prefetcher.BATCH];
    private final byte[] payloads = new byte[Prefetcher.BATCH * MOST_PAYLOAD_BYTES];
    private int size;

    Batch(Shard shard) {
        this.shard = shard;
        for (int i = 0; i < messages.length; i++) {
            messages[i] = new Message();
        }
    }

    /** Gives the shard a message, now or later but in order. */
    void accept(int source, Message message) {
        int length = message.payload().length();
        if (!shard.gainsFromPrefetch()
                || message.op() != Op.INSERT
                || !message.key().isLong()
                || length > MOST_PAYLOAD_BYTES) {
            release();
            shard.accept(source, message);
            return;
        }
        Message copy = messages[size].set(message);
        if (length == Long.BYTES) {
            copy.payload(message.payload().getLong(0));
        } else {
            message.payload().copyTo(payloads, size * MOST_PAYLOAD_BYTES);
            copy.payload(payloads, size * MOST_PAYLOAD_BYTES, length);
        }
        keys[size] = message.key().getLong(0);
        sources[size] = source;
        if (++size == messages.length) {
            shard.prefetch(keys, size);
            release();
        }
    }

    void release() {
        for (int i = 0; i < size; i++) {
            shard.accept(sources[i], messages[i]);
        }
        size = 0;
    }
}
