package io.weir.internal.memory;

import io.weir.Reason;
import java.util.concurrent.atomic.AtomicLongArray;

/** One shard's counts. The shard alone writes them, and any thread may read them. */
public final class Tally {
    /** What is counted, beside refusals. */
    public enum Count {
        ACCEPTED,
        ROWS,
        RETRACTIONS,
        ORPHANS,
        HELD_EVENTS,
        KEYS,
        MEMORY_BYTES,
        PEAK_MEMORY_BYTES,
        SPILL_BYTES,
        PEAK_SPILL_BYTES,
        PAGES_READ,
        PAGES_WRITTEN
    }

    private static final int COUNTS = Count.values().length;

    private final AtomicLongArray values = new AtomicLongArray(COUNTS + Reason.values().length);

    public long get(Count count) {
        return values.getOpaque(slot(count));
    }

    public void set(Count count, long value) {
        values.setOpaque(slot(count), value);
    }

    public void add(Count count, long amount) {
        set(count, values.getPlain(slot(count)) + amount);
    }

    public void raise(Count count, long value) {
        set(count, Math.max(values.getPlain(slot(count)), value));
    }

    public long refused(Reason reason) {
        return values.getOpaque(slot(reason));
    }

    public void addRefused(Reason reason, long amount) {
        values.setOpaque(slot(reason), values.getPlain(slot(reason)) + amount);
    }

    @SuppressWarnings("EnumOrdinal")
    private static int slot(Count count) {
        return count.ordinal();
    }

    @SuppressWarnings("EnumOrdinal")
    private static int slot(Reason reason) {
        return COUNTS + reason.ordinal();
    }
}
