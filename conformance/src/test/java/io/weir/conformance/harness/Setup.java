package io.weir.conformance.harness;

import io.weir.Engine;
import io.weir.EngineBuilder;
import io.weir.Listener;
import io.weir.Plan;
import io.weir.Row;
import io.weir.Spill;
import io.weir.local.FileSpill;
import io.weir.local.LocalEngine;
import io.weir.ring.RingEngine;
import io.weir.spill.ChronicleSpill;
import java.nio.file.Path;
import java.util.function.IntFunction;

/**
 * One way to run a plan.
 *
 * @param shards zero for the caller's thread
 */
public record Setup(int shards, Room room) {
    private static final long KIB = 1024;

    /** The cap and the spill, for each shard. */
    public enum Room {
        AMPLE(16 * KIB * KIB),
        /** The least cap that works, so that nearly every page spills. */
        FILE_SPILL(8 * KIB),
        CHRONICLE_SPILL(8 * KIB),
        NO_SPILL(64 * KIB),
        SMALL_SPILL(8 * KIB);

        private final long capBytes;

        Room(long capBytes) {
            this.capBytes = capBytes;
        }
    }

    /** Whether the engine may refuse a message as full. */
    public boolean canFill() {
        return room == Room.NO_SPILL || room == Room.SMALL_SPILL;
    }

    public <R extends Row> Engine start(Plan<R> plan, IntFunction<Listener<R>> listeners) {
        return shards == 0
                ? withRoom(LocalEngine.builder(plan)).start(listeners.apply(0))
                : withRoom(RingEngine.builder(plan).shards(shards)).start(listeners);
    }

    private <B extends EngineBuilder<B>> B withRoom(B builder) {
        int shares = Math.max(1, shards);
        Path directory = Path.of(System.getProperty("java.io.tmpdir"));
        Spill spill = switch (room) {
            case AMPLE, NO_SPILL -> null;
            case FILE_SPILL -> FileSpill.in(directory);
            case CHRONICLE_SPILL -> ChronicleSpill.in(directory);
            case SMALL_SPILL -> FileSpill.in(directory).limit(64 * KIB * shares);
        };
        builder.memory(shares * room.capBytes);
        return spill == null ? builder : builder.spill(spill);
    }

    @Override
    public String toString() {
        return (shards == 0 ? "the caller's thread" : shards + " shards") + ", " + room;
    }
}
