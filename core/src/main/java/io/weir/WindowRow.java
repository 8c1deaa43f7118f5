package io.weir;

/**
 * One window of one key. Its {@linkplain Values values} are the plan's aggregates, in the order in which they were
 * added. It lives as any {@link Row} does. Not for implementing.
 */
public interface WindowRow extends Row, Values {
    /** {@return the window's first instant; for a session, its first event's time} */
    long start();

    /** {@return the instant just past the window; for a session, its last event's time plus the gap} */
    long end();

    /**
     * {@return one word of a {@link Reducer}'s state}
     *
     * @throws IllegalStateException if the aggregate at this index is not a reducer
     */
    long stateWord(int index, int word);

    /** {@return an immutable copy, which any thread may keep} Copies of equal rows are equal. */
    WindowRow copy();
}
