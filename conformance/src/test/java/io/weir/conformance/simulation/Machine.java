package io.weir.conformance.simulation;

import io.weir.conformance.generate.Dice;

/**
 * The settings of one start of the engine.
 *
 * @param capBytes for each shard
 * @param spillBytes for each shard; zero for no spill
 */
record Machine(int shards, int ringSlots, boolean singleProducer, long capBytes, long spillBytes) {
    static final long NO_LIMIT = Long.MAX_VALUE;
    private static final long KIB = 1024;

    static Machine pick(Dice dice, boolean mayFill) {
        int shards = dice.pick(1, 1, 2, 2, 3, 4);
        // Only in a long ring are slots so small that ordinary messages take several.
        int ringSlots = dice.pick(1, 2, 4, 8, 16, 64, 512);
        boolean singleProducer = dice.oneIn(3);
        if (mayFill && dice.oneIn(2)) {
            return dice.oneIn(2)
                    ? new Machine(shards, ringSlots, singleProducer, 64 * KIB, 0)
                    : new Machine(shards, ringSlots, singleProducer, 8 * KIB, 64 * KIB);
        }
        return new Machine(shards, ringSlots, singleProducer, dice.pick(8, 8, 8, 10, 16, 48) * KIB, NO_LIMIT);
    }

    /** Whether a message may be refused as full. */
    boolean canFill() {
        return spillBytes != NO_LIMIT;
    }
}
