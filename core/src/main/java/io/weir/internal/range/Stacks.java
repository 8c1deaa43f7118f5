package io.weir.internal.range;

import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.KeyLayout;
import io.weir.internal.state.Workspace;
import io.weir.internal.window.StateRun;

/**
 * Sums up a range of a key's {@link Terms} in a constant number of steps, on average over ranges that move forward, and
 * with no inverse. A range around the key's <em>pivot</em> is a suffix of the terms before it and a prefix of those after
 * it. Suffixes lie in a stack, each under the complement of its start so that the stack grows at its end.
 *
 * <p>Stacks only save work: a snapshot does not hold them, and a state that finds no room is left out.
 */
abstract sealed class Stacks permits SlidingStacks, TwoStacks {
    /** More than adding one entry to the tallest run can take. */
    private static final int PAGES_PER_ENTRY = 12;

    private static final int LEAST_SPACING = 4;

    final int spacing;
    final Memory memory;
    final Terms terms;
    final Aggregation aggregation;
    final Cursor scan;
    final StateRun suffixes;
    final long[] part;

    Stacks(Workspace workspace, Terms terms) {
        this.terms = terms;
        memory = workspace.memory();
        aggregation = terms.aggregation;
        scan = terms.log.events().newCursor();
        suffixes = new StateRun(workspace, "suffixes", aggregation.words(), KeyLayout.Kind.INDEX_RUN, 0);
        part = aggregation.newState();
        spacing = spacing(aggregation.words());
    }

    /** The events from one state to the next. Wide states lie further apart, to bound their share of the memory. */
    static int spacing(int words) {
        return Math.max(LEAST_SPACING, words / LEAST_SPACING);
    }

    /** Makes a state that of the events from one time to before another. */
    abstract void sum(long key, long from, long end, long[] state);

    /** Drops the states that an event at this time is in, or belongs in. */
    abstract void invalidate(long key, long time);

    /** Drops what only ranges that start before a time could use, and everything if that is {@code END}. */
    abstract void forgetBefore(long key, long time);

    final boolean hasRoom() {
        return memory.hasRoom(suffixes.entriesPerState() * PAGES_PER_ENTRY);
    }

    /** Pops the states after a bound, and returns whether any is left. The stack is then at its top. */
    static boolean popAfter(StateRun stack, long key, long bound) {
        while (stack.last(key)) {
            if (stack.time() <= bound) {
                return true;
            }
            stack.remove(key);
        }
        return false;
    }
}
