package io.weir.internal.engine;

import io.weir.Message;
import org.jspecify.annotations.Nullable;

/** A listener that also measures its shard from the inside. */
public interface ShardWatcher {
    /** Called once, before the shard has any state. */
    void attach(WatchedShard shard);

    /**
     * Sees each message before the shard does, on the shard's thread.
     *
     * @return true if it has {@linkplain WatchedShard#accept passed the message on} itself, in order to time it
     */
    boolean takes(int source, Message message);

    /** The listener as an attached watcher, if it is one. */
    static @Nullable ShardWatcher of(Object listener, WatchedShard shard) {
        if (listener instanceof ShardWatcher watcher) {
            watcher.attach(shard);
            return watcher;
        }
        return null;
    }
}
