package io.weir.internal.timeline;

import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.Budget;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.Workspace;

/**
 * Cuts an index into <em>generations</em>: ranges of time buckets, each with a {@link HashTrie table} of its own. A
 * generation is freed whole once its events are, and the pages of one that gets no events are not touched. New
 * generations are narrower after one has been crowded, and wider after some have stayed small.
 */
final class Generations {
    static final int RECORD_WORDS = 6;

    static final int TABLE = 0;

    private static final int FIRST = 1;
    private static final int LAST = 2;
    private static final int ENTRIES = 3;
    private static final int LEAST_SEEN = 4;
    private static final int GREATEST_SEEN = 5;

    private static final int USUAL_ENTRIES = 2048;
    private static final int LEAST_ENTRIES = 32;
    private static final int LEAST_PACKED_ENTRIES = 512;
    private static final int MOST_RECENT = 256;
    private static final int WIDEST = Long.SIZE - 2;

    final HashTrie tables;

    private final Memory memory;
    private final Blocks blocks;
    private final int bucketShift;

    /** A run of (first bucket, record). */
    private final Cursor directory;

    private final long directoryRoot;

    /** The root of a table that has left the directory and is being freed. */
    private final long dying;

    /** A direct-mapped cache of the directory. */
    private final long[] recent;

    private int shift = WIDEST;
    private int target;
    private long count;
    private long entries;
    private boolean packing;

    Generations(Workspace workspace, int bucketShift) {
        this.bucketShift = bucketShift;
        memory = workspace.memory();
        blocks = workspace.blocks();
        tables = new HashTrie(memory, bucketShift);

        directory = new Cursor(blocks, 2);
        directoryRoot = memory.newRoot();
        dying = memory.newRoot();
        recent = new long
                [Integer.highestOneBit(
                        Math.max(2, Math.min(MOST_RECENT, memory.size().frames() / 16)))];
        target = target(memory.size().frames(), 0);
    }

    /** How many entries a generation should get: few enough to fit in memory, and enough to fit {@link #recent}. */
    static int target(int frames, long entries) {
        long wanted = Math.min(frames / 2, Math.max(USUAL_ENTRIES, entries / (MOST_RECENT / 4)));
        return (int) Long.highestOneBit(Math.max(LEAST_ENTRIES, wanted));
    }

    /** The record of the generation for a time, or zero. */
    long at(long time) {
        long bucket = time >> bucketShift;
        int slot = (int) (bucket >> shift) & (recent.length - 1);
        long record = recent[slot];
        if (record == 0 || bucket < memory.get(record + FIRST) || bucket > memory.get(record + LAST)) {
            record = search(bucket);
            recent[slot] = record == 0 ? recent[slot] : record;
        }
        return record;
    }

    /** While packing, entries take the least room, at the price of slower searches until others are added. */
    void setPacking(boolean on) {
        packing = on;
        tables.setPacking(on);
    }

    /** Counts an entry that has been added to a generation. */
    void added(long record, long time) {
        long bucket = time >> bucketShift;
        entries++;
        long[] words = memory.words;
        int at = memory.offsetToWrite(record);
        words[at + LEAST_SEEN] = Math.min(words[at + LEAST_SEEN], bucket);
        words[at + GREATEST_SEEN] = Math.max(words[at + GREATEST_SEEN], bucket);
        if ((++words[at + ENTRIES] & (target - 1)) == 0) {
            cutShort(record);
        }
    }

    /** Frees the generations that are before the line, or all of them, and returns false if the budget ran out first. */
    boolean drop(boolean all, Budget budget) {
        while (tables.free(dying, budget)) {
            if (!directory.first(directoryRoot)) {
                return true;
            }
            long record = directory.minor();
            if (!all && memory.get(record + LAST) >= tables.line() >> bucketShift) {
                return true;
            }
            if (!budget.remains()) {
                break;
            }
            directory.remove();
            retire(record);
        }
        return false;
    }

    void audit(Audit audit) {
        tables.audit(dying, audit);
        long[] last = {0, 0};
        audit.run(directoryRoot, directory.stride(), entry -> {
            long record = memory.get(entry + 1);
            audit.block(record, RECORD_WORDS);
            tables.audit(record + TABLE, audit);

            Audit.check(last[1]++ == 0 || memory.get(record + FIRST) > last[0], "two generations overlap");
            last[0] = memory.get(record + LAST);
        });
        Audit.check(last[1] == count, "the generations are miscounted");
    }

    private long search(long bucket) {
        directory.seekAfter(directoryRoot, bucket, Long.MAX_VALUE);
        return directory.previous() && bucket <= memory.get(directory.minor() + LAST) ? directory.minor() : 0;
    }

    /** Makes the generation for a time that has none. */
    long open(long time) {
        long bucket = time >> bucketShift;
        target = Math.max(target(memory.size().frames(), entries), packing ? LEAST_PACKED_ENTRIES : 0);
        if (count >= 4 && entries < count * target / 4) {
            widen();
        }
        long first = bucket >> shift << shift;
        long last = first + ((1L << shift) - 1);
        if (directory.seekAfter(directoryRoot, bucket, Long.MAX_VALUE)) {
            last = Math.min(last, directory.major() - 1);
        }
        if (directory.previous()) {
            first = Math.max(first, memory.get(directory.minor() + LAST) + 1);
        }
        long record = blocks.allocate(RECORD_WORDS);
        memory.set(record + TABLE, 0);

        memory.set(record + FIRST, first);
        memory.set(record + LAST, last);
        memory.set(record + ENTRIES, 0);
        memory.set(record + LEAST_SEEN, bucket);
        memory.set(record + GREATEST_SEEN, bucket);
        directory.insert(directoryRoot, first, record);
        count++;
        return record;
    }

    /** Ends a crowded generation at its newest entry, and fits new ones to its density. */
    private void cutShort(long record) {
        long greatest = memory.get(record + GREATEST_SEEN);
        memory.set(record + LAST, greatest);
        long span = greatest - memory.get(record + LEAST_SEEN);
        long width = Long.divideUnsigned(span, memory.get(record + ENTRIES) / target);
        shift = Math.min(shift, Long.SIZE - Long.numberOfLeadingZeros(width));
    }

    private void retire(long record) {
        long held = memory.get(record + ENTRIES);
        // One that its neighbours left little room says nothing about the width.
        if (held < target / 4 && memory.get(record + LAST) - memory.get(record + FIRST) >= (1L << shift) - 1) {
            widen();
        }
        entries -= held;
        count--;
        for (int slot = 0; slot < recent.length; slot++) {
            recent[slot] = recent[slot] == record ? 0 : recent[slot];
        }

        memory.set(dying, memory.get(record + TABLE));
        blocks.free(record, RECORD_WORDS);
    }

    private void widen() {
        shift = Math.min(WIDEST, shift + 1);
    }
}
