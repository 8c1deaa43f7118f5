package io.weir.internal.engine;

import java.util.concurrent.locks.LockSupport;

/** The queue between an engine's sources and its shards. Any thread may use it. The defaults describe having none. */
public interface Backlog {
    Backlog NONE = new Backlog() {};

    default int slots() {
        return 0;
    }

    default long sizeBytes() {
        return 0;
    }

    /** The slots that some shard has yet to handle. What shards did with all the others is visible after this call. */
    default int depth() {
        return 0;
    }

    /** The slots that every shard has handled since the start. */
    default long handled() {
        return 0;
    }

    /** Whether several threads may send at once. */
    default boolean isShared() {
        return false;
    }

    /**
     * Passes a little time before a sender tries again. {@link #endWait} must follow the last call.
     *
     * @param waits how often it has paused for this message before
     * @param forRoom whether free slots are all that it lacks, so that it may keep other senders from them
     */
    default void pause(long waits, boolean forRoom) {
        LockSupport.parkNanos(50_000);
    }

    default void endWait() {}
}
