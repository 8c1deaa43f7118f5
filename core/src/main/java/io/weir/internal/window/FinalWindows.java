package io.weir.internal.window;

import io.weir.Message;
import io.weir.Reason;
import io.weir.internal.aggregate.Aggregation;
import org.jspecify.annotations.Nullable;

/** Fixed windows that show nothing until they seal. An event touches its own chunk, and no window. */
abstract class FinalWindows extends FixedWindows {
    final StateRun slices;
    final long[] slice;

    private final boolean slicesHaveChunks;
    private final long[] chunk;

    FinalWindows(Parts parts) {
        super(parts, false);
        slices = chunks.run;
        slice = aggregation.newState();
        chunk = aggregation.newState();
        slicesHaveChunks = parts.events() != null;
    }

    /** Makes the room that sealing a key's slices will need. */
    abstract void prepare(long key);

    @Override
    public @Nullable Reason insert(long key, int input, Message message, long frontier, boolean hasRoom) {
        long start = grid.sliceStart(message.time());
        if (slices.find(key, start, Chunks.LEAST_ID)) {
            aggregation.add(slices.load(key, slice), message);
            slices.store(key, slice);
        } else if (hasRoom) {
            Aggregation.clear(slice);
            aggregation.add(slice, message);
            slices.insertHere(key, start, Chunks.LEAST_ID, slice);
            prepare(key);
            agenda.sealBy(key, lateAfter(start));
        } else {
            return Reason.FULL;
        }
        return null;
    }

    @Override
    final void revise(long key) {}

    @Override
    final void admit(long key, long frontier) {
        addToSlice(key);
        prepare(key);
        agenda.sealBy(key, lateAfter(come.time));
    }

    /**
     * Makes the late slice whose first chunk the run is on into one chunk, while the budget remains.
     *
     * @return whether it is one now; if so the run is on it, and {@link #slice} holds it
     */
    final boolean coalesce(long key) {
        slices.load(key, slice);
        if (!slicesHaveChunks) {
            return true;
        }
        long time = slices.time();
        long id = slices.id();
        long start = grid.sliceStart(time);
        while (slices.after(key, time, id) && grid.sliceStart(slices.time()) == start && budget.remains()) {
            aggregation.merge(slice, slices.load(key, chunk));
            slices.remove(key);
            budget.spend(1);
        }
        slices.find(key, time, id);
        slices.store(key, slice);
        return budget.remains();
    }
}
