package io.weir;

/**
 * Where state beyond the memory cap goes. It is an immutable description: each engine opens private scratch files of
 * its own, which go when it closes or its process ends. Not for implementing.
 */
public interface Spill {
    /**
     * {@return the same spill, but taking at most this many bytes of pages over all shards} Beyond it events are
     * refused as {@link Reason#FULL}. Without a limit, a full disk fails the engine.
     */
    Spill limit(long bytes);
}
