package io.weir.internal.engine;

import io.weir.Message;
import org.jspecify.annotations.Nullable;

/** A listener that also measures its shard from the inside. */
public interface ShardWatcher {
    /** Called once, before the shard has any state. */
    void attach(WatchedShard shard);

    /** Sees each message before the shard does, on the shard's thread. If it returns true, {@link #time} follows. */
    boolean wantsToTime(Message message);

    /** {@linkplain WatchedShard#accept Passes a message on}, between two readings of the clock. */
    void time(int source, Message message);

    /** The listener as an attached watcher, if it is one. */
    static @Nullable ShardWatcher of(Object listener, WatchedShard shard) {
        if (listener instanceof ShardWatcher watcher) {
            watcher.attach(shard);
            return watcher;
        }
        return null;
    }
}
