package io.weir.internal.timeline;

import io.weir.internal.memory.MemorySize;
import java.util.Arrays;

/**
 * Picks the segment for an event's time. Time is cut into <em>stripes</em> whose width is a power of two, and a
 * direct-mapped table has the open segment of each recent stripe. Any choice would be correct; a good one gives full
 * segments whose events seal together. So the stripes narrow when a segment fills, and widen when segments stay small.
 */
final class OpenSegments {
    private static final int MOST_WEIGHT = 512;
    private static final int LEAST_WEIGHT = 16;
    static final int MOST_SLOTS = 512;
    private static final int WIDEST = Long.SIZE - 1;

    /** The weight at which a segment is closed, and so the most events that it has. */
    final int fullWeight;

    private final Segments segments;
    private final long[] stripes;
    private final long[] open;
    private int inUse;
    private int shift = WIDEST;

    /** Events earn it and new segments cost it, so it runs out when segments average under an eighth of full. */
    private long credit;

    OpenSegments(Segments segments, MemorySize size) {
        this.segments = segments;
        fullWeight = fullWeight(size.frames());
        stripes = new long[Integer.highestOneBit(Math.max(2, Math.min(MOST_SLOTS, size.frames() / 16)))];
        open = new long[stripes.length];
        credit = fullWeight;
    }

    static int fullWeight(int frames) {
        return Math.max(LEAST_WEIGHT, Math.min(MOST_WEIGHT, frames / 8));
    }

    /** The open segment for a time, or zero. */
    long find(long time) {
        long stripe = time >> shift;
        int slot = (int) stripe & (open.length - 1);
        return stripes[slot] == stripe ? open[slot] : 0;
    }

    /** A stripe has two to the power of this many times. */
    int level() {
        return shift;
    }

    /** Opens a segment for a time that has none, in place of whichever has its slot. */
    long open(long time) {
        credit = Math.min(credit, (long) open.length * fullWeight / 8 + fullWeight) - fullWeight / 8;
        if (credit < 0) {
            restripe(Math.min(WIDEST, shift + 2));
            credit = fullWeight / 2;
        }
        long stripe = time >> shift;
        int slot = (int) stripe & (open.length - 1);
        inUse += open[slot] == 0 ? 1 : 0;
        stripes[slot] = stripe;
        open[slot] = segments.open(slot);
        return open[slot];
    }

    /** Notes an event that has been appended. */
    void appended(long segment, int weight) {
        credit += weight;
        if (segments.weight(segment) >= fullWeight) {
            narrow(segment);
        }
    }

    /** Sends no more events to a segment. */
    void close(long segment) {
        int slot = segments.slot(segment);
        if (open[slot] == segment) {
            open[slot] = 0;
            inUse--;
        }
    }

    private void narrow(long full) {
        close(full);
        // With more stripes than slots, each would close another's segment.
        if (inUse <= open.length / 4 && shift > 0) {
            restripe(Math.min(shift - 1, Long.SIZE - Long.numberOfLeadingZeros(segments.span(full))));
        }
    }

    /** Closes every segment, so that events of one time never go back to an older one. */
    private void restripe(int newShift) {
        if (newShift != shift) {
            shift = newShift;
            Arrays.fill(open, 0);
            inUse = 0;
        }
    }
}
