package io.weir.internal.store;

/**
 * Scratch space for one shard's cold pages, used by that shard's thread alone. Slots are numbered densely from zero
 * and are overwritten, never removed. A failure is an {@link java.io.UncheckedIOException} that names the directory.
 */
public interface PageStore extends AutoCloseable {
    int PAGE_WORDS = 128;
    int PAGE_BYTES = PAGE_WORDS * Long.BYTES;

    /** Says that slots below this one may soon be written, so that a store that is slow to grow can start now. */
    default void expect(long slots) {}

    /** Stores the page that starts at {@code words[offset]}, waiting for the store to grow if it must. */
    void write(long slot, long[] words, int offset);

    /** Loads a slot that has been written into {@code words[offset]} and on. */
    void read(long slot, long[] words, int offset);

    @Override
    void close();
}
