package io.weir;

/**
 * An aggregate of your own, over a fixed number of {@code long} words.
 *
 * <p>The engine groups and orders events as it likes, and adds an event again when another near it is corrected. So the
 * state of a set of events must be the same, to the bit, however they are added and merged: the reduction must be
 * associative and commutative. A sum of doubles is neither; use {@link Aggregate#sum}. No inverse is needed.
 *
 * <p>Every shard calls the same reducer, so it must keep nothing between calls. Its arguments are valid during the
 * call. If it throws, the engine fails.
 */
public interface Reducer {
    /** {@return the name under which snapshots know this reducer} */
    String name();

    /** {@return a number that you raise when the state's meaning changes, so that older snapshots are refused} */
    int version();

    /** {@return the length of the state; at least 1, and always the same} */
    int stateWords();

    /** Makes a state of zeros into the state of no events. By default zeros are that state. */
    default void init(long[] state) {}

    /** Adds an event to a state. */
    void add(long[] state, Event event);

    /** Adds the events of another state, which must be left as it is, to a state. */
    void merge(long[] state, long[] other);
}
