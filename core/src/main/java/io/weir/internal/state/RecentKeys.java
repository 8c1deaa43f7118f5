package io.weir.internal.state;

import io.weir.internal.memory.Memory;

/**
 * A short cut to the records of long keys while there are few of them: one multiplication and one load, with no
 * probing. Each key has one place, and a collision only sends the search to the index, so the hash needs no seed.
 */
final class RecentKeys {
    private static final int MOST_PLACES = 1 << 13;
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    private final Memory memory;
    private final int[] records;
    private final int shift;

    RecentKeys(Memory memory) {
        this.memory = memory;
        records = new int
                [Math.min(MOST_PLACES, Integer.highestOneBit(memory.size().frames()))];
        shift = Long.numberOfLeadingZeros(records.length - 1L);
    }

    /** With more keys, or with paging, a wrong guess would cost more than a right one saves. */
    boolean suits(long keyCount) {
        return keyCount <= records.length / 2 && memory.direct().length > 0;
    }

    /** The record of some long key, perhaps this one, or zero. */
    long guess(long key) {
        return records[placeOf(key)];
    }

    /** Remembers a record, or forgets whatever is in the key's place if it is zero. */
    void put(long key, long record) {
        records[placeOf(key)] = (int) record;
    }

    private int placeOf(long key) {
        return (int) ((key * GOLDEN_RATIO) >>> shift);
    }
}
