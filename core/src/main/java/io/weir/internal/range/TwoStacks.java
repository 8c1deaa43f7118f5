package io.weir.internal.range;

import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.state.KeyLayout;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import io.weir.internal.window.StateRun;

/**
 * Stacks for ranges in any order, over terms that may change.
 *
 * <pre>
 *   suffixes   [m, pivot)   for times m before the pivot
 *   prefixes   [pivot, m)   for times m after it
 * </pre>
 *
 * A range that is not around the pivot moves it, and empties the stacks.
 */
final class TwoStacks extends Stacks {
    /** A range with no more events is added up one by one, so a quiet key has no stacks. */
    static final int FEW_EVENTS = 12;

    private final StateRun prefixes;
    private final int pivotField;

    TwoStacks(Workspace workspace, Terms terms) {
        super(workspace, terms);
        prefixes = new StateRun(workspace, "prefixes", aggregation.words(), KeyLayout.Kind.INDEX_RUN, 0);
        pivotField = workspace.layout().addWord("pivot", Times.START);
    }

    @Override
    void sum(long key, long from, long end, long[] state) {
        long pivot = memory.get(key + pivotField);
        Aggregation.clear(state);
        if (pivot < from || pivot > end || (suffixes.isEmpty(key) && prefixes.isEmpty(key))) {
            if (terms.addRange(key, from, end, FEW_EVENTS, state)) {
                return;
            }
            Aggregation.clear(state);
            clear(key);
            // The middle is out of the way of stragglers at one end, and of the ranges that they need at the other.
            pivot = (from >> 1) + (end >> 1) + (from & 1);
            memory.set(key + pivotField, pivot);
        }
        sumSuffix(key, from, pivot, state);
        sumPrefix(key, pivot, end);
        aggregation.merge(state, part);
    }

    @Override
    void invalidate(long key, long time) {
        if (time < memory.get(key + pivotField)) {
            popAfter(suffixes, key, ~time - 1);
        } else {
            popAfter(prefixes, key, time);
        }
    }

    @Override
    void forgetBefore(long key, long time) {
        if (time > memory.get(key + pivotField) || time == Times.END) {
            clear(key);
        } else {
            popAfter(suffixes, key, ~time);
        }
    }

    private void clear(long key) {
        popAfter(suffixes, key, Times.START);
        popAfter(prefixes, key, Times.START);
    }

    /** Fills an empty state, a step at a time from the nearest suffix. */
    private void sumSuffix(long key, long from, long pivot, long[] state) {
        long end = pivot;
        if (suffixes.atOrBefore(key, ~from, 0)) {
            end = ~suffixes.time();
            suffixes.load(key, state);
        }
        while (end > from) {
            int entries = 0;
            scan.seek(terms.log.events().root(key), end);
            // Events at one time stay together, since a range has all of them or none.
            while (scan.previous() && scan.major() >= from && (entries < spacing || scan.major() == end)) {
                end = scan.major();
                entries++;
            }
            if (entries == 0) {
                return;
            }
            Aggregation.clear(part);
            for (int i = 0; i < entries; i++) {
                scan.next();
                addCurrent(key);
            }
            aggregation.merge(part, state);
            Aggregation.copy(part, state);
            if (entries < spacing) {
                return;
            }
            if (hasRoom()) {
                suffixes.insert(key, ~end, 0, state);
            }
        }
    }

    /** Leaves the state in {@link #part}. */
    private void sumPrefix(long key, long pivot, long end) {
        long from = pivot;
        if (prefixes.atOrBefore(key, end, 0)) {
            from = prefixes.time();
            prefixes.load(key, part);
        } else {
            Aggregation.clear(part);
        }
        int entries = 0;
        boolean more = from < end && scan.seek(terms.log.events().root(key), from);
        while (more && scan.major() < end) {
            long time = scan.major();
            addCurrent(key);
            more = scan.next();
            if (++entries >= spacing && !(more && scan.major() == time) && hasRoom()) {

                prefixes.insert(key, time + 1, 0, part);
                entries = 0;
            }
        }
    }

    private void addCurrent(long key) {
        if (terms.counts(scan.entry())) {
            terms.add(key, scan.entry(), part);
        }
    }
}
