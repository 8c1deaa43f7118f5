package io.weir.internal.store;

/**
 * A row of page-sized slots on a disk, which grows and shrinks at its end. One thread at a time changes it, and one other
 * may meanwhile {@link #read} slots whose content is not being changed.
 */
public interface Volume extends AutoCloseable {
    /** Does any slow loading that the first {@link #resize} would. It touches no file, and {@link #close} may overtake it. */
    default void warmUp() {}

    /** Makes sure of this many slots, and gives back the space of any others as far as it can. */
    void resize(long slots);

    /** Writes pages that lie side by side to the slots that a mask picks among 64. The first of those is a multiple of 64. */
    void write(long firstSlot, long mask, long[] words, int offset);

    /** Reads several slots for the thread that changes the volume. Those that were never written have any content. */
    void readRun(long firstSlot, int slots, long[] words, int offset);

    /** Reads one slot for the other thread. */
    void read(long slot, long[] words, int offset);

    /** An empty table on the same disk, which the caller closes. */
    IntTable newTable();

    /** What the slots take on the disk. */
    long diskBytes();

    @Override
    void close();
}
