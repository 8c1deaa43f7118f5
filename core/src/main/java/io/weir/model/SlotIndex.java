package io.weir.model;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out a fixed number of slots, and finds them by a key. Several may have the same key. */
final class SlotIndex {
    static final int NONE = -1;

    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;
    private final long[] keys;
    private final int[] buckets;
    private final int shift;

    /** Links the slots of a bucket, and the free ones. */
    private final int[] next;

    private int free;

    SlotIndex(int slots) {
        keys = new long[slots];
        next = new int[slots];
        buckets = new int[4 * Integer.highestOneBit(Math.max(1, slots))];
        shift = Long.SIZE - Integer.numberOfTrailingZeros(buckets.length);
        clear();
    }

    void clear() {
        Arrays.fill(buckets, NONE);
        for (int slot = 0; slot < next.length; slot++) {
            next[slot] = slot - 1;
        }
        free = next.length - 1;
    }

    boolean isFull() {
        return free == NONE;
    }

    long key(int slot) {
        return keys[slot];
    }

    int find(long key) {
        return seek(buckets[bucket(key)], key);
    }

    /** {@return another slot with the key of this one} */
    int findNext(int slot) {
        return seek(next[slot], keys[slot]);
    }

    int add(long key) {
        int slot = free;
        int bucket = bucket(key);
        free = next[slot];
        keys[slot] = key;
        next[slot] = buckets[bucket];
        buckets[bucket] = slot;
        return slot;
    }

    void remove(int slot) {
        int bucket = bucket(keys[slot]);
        if (buckets[bucket] == slot) {
            buckets[bucket] = next[slot];
        } else {
            int before = buckets[bucket];
            while (next[before] != slot) {
                before = next[before];
            }
            next[before] = next[slot];
        }
        next[slot] = free;
        free = slot;
    }

    private int seek(int from, long key) {
        int slot = from;
        while (slot != NONE && keys[slot] != key) {
            slot = next[slot];
        }
        return slot;
    }

    private int bucket(long key) {
        // One multiplication alone clusters consecutive keys under an unlucky multiplier.
        long mixed = key * multiplier;
        return (int) (((mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L) >>> shift);
    }
}
