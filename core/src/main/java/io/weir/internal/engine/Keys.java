package io.weir.internal.engine;

import io.weir.Key;
import io.weir.Op;
import io.weir.internal.memory.Hashes;

/** Routes messages to shards. */
public final class Keys {
    private Keys() {}

    public static int shardOf(Key key, int shards) {
        long hash = key.isLong() ? Hashes.of(key.getLong(0), 0) : Hashes.of(key, 0);
        return (int) (((hash >>> 32) * shards) >>> 32);
    }

    /** Whether one shard handles such a message, rather than all. */
    public static boolean isKeyed(Op op) {
        return op == Op.INSERT || op == Op.RETRACT || op == Op.ADVANCE_KEY;
    }
}
