package io.weir.internal.snapshot;

import io.weir.Bytes;
import io.weir.Key;
import org.jspecify.annotations.Nullable;

/** Receives a snapshot's keys. Columns are numbered as in the {@link Header}, and arguments are reused. */
public interface KeySink {
    /** Takes nothing. */
    KeySink NONE = new KeySink() {};

    /** The key stays valid until {@link #endKey}. */
    default void beginKey(Key key) {}

    default void word(int column, long value) {}

    /**
     * Takes the next entry of a run.
     *
     * @param content stands for the third word in a run that has content; null there if that word is a mark's bits
     */
    default void entry(int column, long[] words, @Nullable Bytes content) {}

    default void endKey() {}
}
