package io.weir.internal.range;

import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;

/**
 * Stacks for final rows, whose ranges only move forward over terms that no longer change. One prefix is then enough. It
 * lies at the bottom of the stack, under the pivot, and grows in place. Each entry has as its id the time of the term
 * before its start, so a range can tell without a search whether it has more.
 */
final class SlidingStacks extends Stacks {
    /** A range with no more events is added up one by one, so a quiet key has no stack. */
    static final int FEW_EVENTS = 6;

    /** The field of the time before which the prefix ends. */
    private final int endField;

    SlidingStacks(Workspace workspace, Terms terms) {
        super(workspace, terms);
        endField = workspace.layout().addWord("prefixEnd", Times.START);
    }

    @Override
    void sum(long key, long from, long end, long[] state) {
        if (!popAfter(suffixes, key, ~from)) {
            movePivot(key, from, end, state);
            return;
        }
        long start = ~suffixes.time();
        boolean hasMore = suffixes.id() >= from;
        suffixes.load(key, part);
        suffixes.first(key);
        boolean hasSuffix = ~suffixes.time() != start;
        suffixes.load(key, state);
        long summed = memory.get(key + endField);
        if (summed < end) {
            terms.addRange(key, summed, end, Long.MAX_VALUE, state);
            suffixes.store(key, state);
            memory.set(key + endField, end);
        }
        if (hasSuffix) {
            aggregation.merge(state, part);
        }
        if (hasMore) {
            terms.addRange(key, from, start, Long.MAX_VALUE, state);
        }
    }

    /** A term that changes is after every range so far. */
    @Override
    void invalidate(long key, long time) {}

    @Override
    void forgetBefore(long key, long time) {
        popAfter(suffixes, key, ~time);
        if (time == Times.END && suffixes.last(key)) {
            suffixes.remove(key);
        }
    }

    /** Sums up a range from its end, which becomes the pivot, and stacks the suffixes on the way. */
    private void movePivot(long key, long from, long end, long[] state) {
        Aggregation.clear(state);
        long root = terms.log.events().root(key);
        int events = 0;
        for (boolean more = scan.seek(root, from);
                more && scan.major() < end && events <= FEW_EVENTS;
                more = scan.next()) {
            events++;
        }
        if (events <= FEW_EVENTS || !hasRoom()) {
            terms.addRange(key, from, end, Long.MAX_VALUE, state);
            return;
        }
        scan.seek(root, end);
        scan.previous();
        memory.set(key + endField, end);
        suffixes.insert(key, ~end, scan.major(), state);
        int unstacked = 0;
        for (long older = scan.major(); older != Times.START; ) {
            long time = older;
            long entry = scan.entry();
            int tied = 0;
            for (; older == time; tied++) {
                older = scan.previous() && scan.major() >= from ? scan.major() : Times.START;
            }
            // First and last tell equal names apart by the order in which they are added.
            if (tied > 1) {
                terms.addRange(key, time, time + 1, Long.MAX_VALUE, state);
            } else if (terms.counts(entry)) {
                terms.add(key, entry, state);
            }
            unstacked += tied;
            if (unstacked >= spacing && hasRoom()) {
                suffixes.insert(key, ~time, older, state);
                unstacked = 0;
            }
        }
    }
}
