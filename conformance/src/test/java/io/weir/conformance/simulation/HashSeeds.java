package io.weir.conformance.simulation;

import io.weir.internal.engine.Shard;
import io.weir.internal.state.KeyTable;
import java.lang.reflect.Field;

/**
 * Replaces a shard's one random number. The seed of the key index changes no result, but it decides which pages are
 * touched, and so where a fault of the page store falls.
 */
final class HashSeeds {
    private static final Field KEYS = field(Shard.class, "keys");
    private static final Field SEED = field(KeyTable.class, "seed");

    private HashSeeds() {}

    /** The shard must have no keys yet. */
    static void set(Shard shard, long seed) {
        try {
            SEED.setLong(KEYS.get(shard), seed);
        } catch (IllegalAccessException e) {
            throw new LinkageError("cannot set the hash seed", e);
        }
    }

    private static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new LinkageError("the hash seed has moved", e);
        }
    }
}
