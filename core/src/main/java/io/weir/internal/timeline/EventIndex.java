package io.weir.internal.timeline;

import io.weir.internal.memory.Audit;
import java.util.function.Consumer;

/** Finds the events of a timeline. Its tables lose nothing one by one: what is before the line is simply not found. */
interface EventIndex {
    /** Returns the event with this name, live or not, or zero. */
    long find(long key, long time, long id);

    /** Hears that the last {@link #find} succeeded for a message, which will therefore need no room. */
    default void found() {}

    /** Adds the newest event of a segment, straight after a {@link #find} of its name. */
    void add(long key, long time, long id, long event, long segment);

    /** Hears of an empty segment for the times from one on, of which there are two to the power of the level. */
    default void opened(long segment, int level, long from) {}

    /** Hears that a segment's events will not be looked for again, perhaps more than once. */
    default void closed(long segment) {}

    /** Hears of an event of a snapshot, which {@link #build} will index. */
    void expect(long key, long id);

    /** See {@link Timeline#buildIndex}. */
    void build(boolean packed, Consumer<Boolean> check);

    /** Loads the cache lines that a search would read at some depth, and returns a sum that means nothing. */
    long touch(long key, long time, long id, int depth);

    Generations generations();

    /** Reports the index's memory, and checks that it knows each event from a time on. */
    void audit(Audit audit, long floor);
}
