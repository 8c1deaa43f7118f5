package io.weir.internal.memory;

import io.weir.internal.bytes.Words;

/** Bytes that are read in place from a {@link Memory}, so that reading them may move its pages. */
public abstract class Paged extends Words {
    protected final Memory memory;

    protected Paged(Memory memory) {
        this.memory = memory;
    }

    @Override
    public final boolean isPaged() {
        return true;
    }
}
