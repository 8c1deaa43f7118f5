package io.weir.internal.timeline;

import io.weir.internal.memory.Memory;
import io.weir.internal.time.Times;
import java.util.Arrays;

/**
 * The events that are about to have their turn, by time, id and arrival. They enter a segment at a time, and are sorted.
 * One such <em>batch</em> stays in an array, where taking an event compares nothing. Events that come while it lasts go to
 * a pairing heap through their own headers, which never needs room, as chains in which each is the only child of the one
 * before.
 */
final class EventHeap {
    /** How far back an event is moved after the counting sort. Any that is still out of place starts a new chain. */
    private static final int MOST_STEPS = 8;

    private final Memory memory;
    private final Headers headers;
    private final Segments segments;
    private final long[] arrived;

    private final short[] starts;
    private long[] sorted;
    private long[] batch;
    private int nextInBatch;
    private int endOfBatch;
    private long heap;
    private long top;
    private long topTime = Times.END;

    EventHeap(Memory memory, Headers headers, Segments segments, int mostEvents) {
        this.memory = memory;
        this.headers = headers;
        this.segments = segments;
        arrived = new long[mostEvents];
        sorted = new long[mostEvents];
        batch = new long[mostEvents];
        starts = new short[2 * mostEvents + 1];
    }

    /** Zero if there is none. */
    long top() {
        return top;
    }

    long topTime() {
        return topTime;
    }

    void pop() {
        if (top == heap) {
            long child = headers.child(heap);
            heap = child == 0 || headers.sibling(child) == 0 ? child : combine(child);
        } else {
            nextInBatch++;
        }
        findTop();
    }

    /** Adds the unsorted events of a segment, and returns how many there were. */
    int addUnsorted(long segment) {
        long least = segments.leastUnsorted(segment);
        int count = segments.takeUnsorted(segment, arrived);
        distribute(count, least, segments.greatest(segment) - least);
        if (finishSorting(count) && nextInBatch == endOfBatch) {
            long[] spent = batch;
            batch = sorted;
            sorted = spent;
            nextInBatch = 0;
            endOfBatch = count;
        } else {
            addToHeap(count);
        }
        findTop();
        return count;
    }

    private void findTop() {
        long next = nextInBatch < endOfBatch ? batch[nextInBatch] : 0;
        top = heap == 0 || (next != 0 && headers.precedes(next, heap)) ? next : heap;
        topTime = top == 0 ? Times.END : memory.get(top);
    }

    /** An insertion sort, which returns false if it left an event out of place. */
    private boolean finishSorting(int count) {
        boolean complete = true;
        for (int i = 1; i < count; i++) {
            long event = sorted[i];
            if (headers.clearlyFollows(event, sorted[i - 1])) {
                continue;
            }
            int at = i;
            for (; at > 0 && i - at < MOST_STEPS && headers.precedes(event, sorted[at - 1]); at--) {
                sorted[at] = sorted[at - 1];
            }
            sorted[at] = event;
            complete &= i - at < MOST_STEPS;
        }
        return complete;
    }

    private void addToHeap(int count) {
        long chains = sorted[0];
        for (int i = 1; i < count; i++) {
            if (headers.precedes(sorted[i - 1], sorted[i])) {
                headers.setChild(sorted[i - 1], sorted[i]);
            } else {
                headers.setSibling(sorted[i], chains);
                chains = sorted[i];
            }
        }
        long added = combine(chains);
        heap = heap == 0 ? added : meld(heap, added);
    }

    /** A counting sort by the top bits of each time's offset, with one or two buckets for each event. */
    private void distribute(int count, long least, long span) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - bits);
        int buckets = (int) (span >>> shift) + 1;
        Arrays.fill(starts, 0, buckets + 1, (short) 0);
        for (int i = 0; i < count; i++) {
            starts[(int) ((memory.get(arrived[i]) - least) >>> shift) + 1]++;
        }
        for (int bucket = 1; bucket < buckets; bucket++) {
            starts[bucket] += starts[bucket - 1];
        }
        for (int i = 0; i < count; i++) {
            sorted[starts[(int) ((memory.get(arrived[i]) - least) >>> shift)]++] = arrived[i];
        }
    }

    /** Makes a list of siblings into one heap: in pairs from the front, and then from the back. */
    private long combine(long siblings) {
        long pairs = 0;
        while (siblings != 0) {
            long first = siblings;
            long second = headers.sibling(first);
            siblings = second == 0 ? 0 : headers.sibling(second);
            long pair = second == 0 ? first : meld(first, second);
            headers.setSibling(pair, pairs);
            pairs = pair;
        }
        long melded = pairs;
        for (long rest = headers.sibling(pairs); rest != 0; ) {
            long pair = rest;
            rest = headers.sibling(pair);
            melded = meld(melded, pair);
        }
        return melded;
    }

    /** Returns the winner, whose own sibling means nothing. */
    private long meld(long one, long other) {
        long winner = headers.precedes(one, other) ? one : other;
        long loser = winner ^ one ^ other;
        headers.setSibling(loser, headers.child(winner));
        headers.setChild(winner, loser);
        return winner;
    }
}
