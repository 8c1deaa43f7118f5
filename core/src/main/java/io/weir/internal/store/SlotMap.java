package io.weir.internal.store;

/**
 * Which page is in which slot of a volume. A new page gets its slot from a sweep round the volume, an <em>extent</em> at a
 * time, so such writes are sequential. The volume is kept about an eighth larger than its contents, which leaves the sweep
 * enough to find. A page that is written again keeps its slot unless it finds a lower one, so the pages that keep changing
 * gather at the start, and leave the kernel few of its own to write back. Both directions of the map are on disk, since they
 * grow with the state.
 *
 * <p>Only {@link #slotOf} is for the shard; the rest is for whoever does the store's work.
 */
final class SlotMap implements AutoCloseable {
    static final int EXTENT_SLOTS = Long.SIZE;
    static final int NONE = -1;

    /** An extent's record: two halves of the bits of the slots in use, and the page in each slot. */
    private static final int RECORD_INTS = 2 + EXTENT_SLOTS;

    /** Keeps a volume that hovers about one size from growing and shrinking by turns. */
    private static final int IDLE_SLOTS = 1536;

    private final int limit;

    /** By page, its slot plus one. */
    private final IntTable slots;

    private final IntTable extents;
    private int contents;

    /** The slots that the sweep may hand out. */
    private int end;

    private int sweep;

    /** The extent in which a page that is written again looks for a lower slot. */
    private int probe;

    SlotMap(Volume volume, int limit) {
        this.limit = limit;
        slots = volume.newTable();
        try {
            extents = volume.newTable();
        } catch (RuntimeException e) {
            slots.close();
            throw e;
        }
    }

    int slotOf(int page) {
        return slots.get(page) - 1;
    }

    int contents() {
        return contents;
    }

    int end() {
        return end;
    }

    long diskBytes() {
        return slots.diskBytes() + extents.diskBytes();
    }

    /** The pages that the table has room for. */
    int pages() {
        return (int) (slots.diskBytes() / Integer.BYTES);
    }

    /** Grows the tables of an empty map to hold this many pages. */
    void reserve(int pages) {
        slots.set(pages - 1, 0);
        extents.set(recordOf(pages), 0);
    }

    /** Makes sure of enough slots for some more pages. The volume must then have {@link #end} of them. */
    void growFor(int pages) {
        long wanted = (long) contents + pages;
        end = (int) Math.max(end, Math.min(limit, (wanted + wanted / 8 + EXTENT_SLOTS - 1) & -EXTENT_SLOTS));
    }

    boolean isTooLarge() {
        return end > (contents == 0 ? 0 : contents + contents / 6 + IDLE_SLOTS);
    }

    /** Takes the last extent out of the sweep, and returns it. Its pages must move before the volume shrinks. */
    int retireLastExtent() {
        end = (end - 1) & -EXTENT_SLOTS;
        return end / EXTENT_SLOTS;
    }

    /** Gives back the tables' own space. No reader may be looking. */
    void trimTables() {
        extents.truncate((end + EXTENT_SLOTS - 1) / EXTENT_SLOTS * RECORD_INTS);
        if (end == 0) {
            slots.truncate(0);
        }
    }

    /** Moves the sweep on to an extent with a free slot, and returns that. */
    int nextExtent() {
        for (int tries = end / EXTENT_SLOTS + 2; tries > 0; tries--) {
            if (sweep * EXTENT_SLOTS >= end) {
                sweep = 0;
            }
            if (freeIn(sweep) != 0) {
                return sweep;
            }
            sweep++;
        }
        throw new IllegalStateException("the spill has more pages than its limit");
    }

    /** A bit for each free slot of an extent that is in the sweep. */
    long freeIn(int extent) {
        return ~usedIn(extent) & -1L >>> -Math.min(EXTENT_SLOTS, end - extent * EXTENT_SLOTS);
    }

    long usedIn(int extent) {
        return (long) extents.get(extent * RECORD_INTS + 1) << 32 | (extents.get(extent * RECORD_INTS) & 0xFFFF_FFFFL);
    }

    int pageIn(int slot) {
        return extents.get(recordOf(slot) + 2 + slot % EXTENT_SLOTS);
    }

    /** Returns the slot that a page is to be written to, which is now its own. */
    int place(int page) {
        int slot = slotOf(page);
        int extent = slot == NONE ? nextExtent() : probeBelow(slot / EXTENT_SLOTS);
        if (extent != NONE) {
            slot = extent * EXTENT_SLOTS + Long.numberOfTrailingZeros(freeIn(extent));
            assign(page, slot);
        }
        return slot;
    }

    /** Gives a page a free slot, in place of any that it had. */
    void assign(int page, int slot) {
        vacate(slotOf(page));
        extents.set(recordOf(slot) + 2 + slot % EXTENT_SLOTS, page);
        flip(slot);
        contents++;
        slots.set(page, slot + 1);
    }

    void release(int page) {
        int slot = slotOf(page);
        if (slot != NONE) {
            vacate(slot);
            slots.set(page, 0);
        }
    }

    @Override
    public void close() {
        try (slots) {
            extents.close();
        }
    }

    /** Looks at one extent, and returns it if it has a free slot and lies below another. */
    private int probeBelow(int extent) {
        if (probe < extent && freeIn(probe) != 0) {
            return probe;
        }
        probe = (probe + 1) * EXTENT_SLOTS < end ? probe + 1 : 0;
        return NONE;
    }

    private void vacate(int slot) {
        if (slot != NONE) {
            flip(slot);
            contents--;
        }
    }

    private void flip(int slot) {
        int half = recordOf(slot) + slot % EXTENT_SLOTS / Integer.SIZE;
        extents.set(half, extents.get(half) ^ 1 << slot % Integer.SIZE);
    }

    private static int recordOf(int slot) {
        return slot / EXTENT_SLOTS * RECORD_INTS;
    }
}
