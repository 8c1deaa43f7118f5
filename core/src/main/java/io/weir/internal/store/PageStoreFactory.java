package io.weir.internal.store;

import io.weir.Spill;

/** The engine's side of a {@link Spill}. */
public interface PageStoreFactory extends Spill {
    /** The limit over all shards; {@code Long.MAX_VALUE} if there is none. */
    long limitBytes();

    /**
     * Opens one shard's store, which is never asked for a slot at or beyond {@code slots}.
     *
     * @throws java.io.UncheckedIOException if the directory cannot be used
     */
    PageStore open(long slots);

    /** Returns an argument of {@link Spill#limit} if it is valid. */
    static long checkLimit(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("the spill limit must be at least 0, not " + bytes);
        }
        return bytes;
    }
}
