package io.weir.internal.engine;

import io.weir.Listener;
import io.weir.Plan;
import io.weir.Row;
import io.weir.Spill;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Opens an engine's shards: all of them, or none. */
public final class Shards {
    private Shards() {}

    public static <R extends Row> List<Shard> open(
            Plan<R> plan,
            long memoryBytes,
            @Nullable Spill spill,
            int shards,
            IntFunction<? extends Listener<R>> listeners) {
        return open(plan, memoryBytes, spill, Outlets.of(shards, listeners, null));
    }

    public static <R extends Row> List<Shard> open(
            Plan<R> plan, long memoryBytes, @Nullable Spill spill, Outlets<R> outlets) {
        int shards = outlets.listeners().size();
        ShardLimits limits = ShardLimits.of(memoryBytes, spill, shards);

        return openAll(
                limits,
                shards,
                (shard, memory) -> new Shard(
                        Recipe.of(plan),
                        limits,
                        memory,
                        memory.tally(),
                        outlets.listeners().get(shard),
                        outlets.observer(),
                        null));
    }

    static <T> List<T> openAll(ShardLimits limits, int shards, BiFunction<Integer, Memory, T> user) {
        // Asked first, because a JVM may be set to exit or dump its heap at the error itself.
        if (limits.engineCapBytes() > Runtime.getRuntime().maxMemory()) {
            throw beyondHeap(limits.engineCapBytes(), null);
        }
        List<Memory> memories = new ArrayList<>();
        List<T> opened = new ArrayList<>();
        try {
            for (int shard = 0; shard < shards; shard++) {
                memories.add(limits.open(new Tally()));
                opened.add(user.apply(shard, memories.get(shard)));
            }
            return List.copyOf(opened);
        } catch (OutOfMemoryError e) {
            opened.clear();
            memories.forEach(Memory::close);
            memories.clear();
            throw beyondHeap(limits.engineCapBytes(), e);
        } finally {
            if (opened.size() < shards) {
                memories.forEach(Memory::close);
            }
        }
    }

    private static IllegalArgumentException beyondHeap(long memoryBytes, @Nullable OutOfMemoryError cause) {
        return new IllegalArgumentException(
                "memory of " + memoryBytes + " bytes does not fit what is free of the JVM's heap of "
                        + Runtime.getRuntime().maxMemory() + " bytes: lower it, or raise -Xmx",
                cause);
    }
}
