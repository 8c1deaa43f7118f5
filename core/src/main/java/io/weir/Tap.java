package io.weir;

/**
 * Sees all that an engine takes in, in the engine's order: timeouts and heartbeats too, and nothing that was turned
 * away. The same messages give another engine the same results.
 *
 * <p>Calls come from the sending threads, one at a time. A tap must not call its engine. One that throws fails it.
 */
@FunctionalInterface
public interface Tap {
    /**
     * Takes a message, which it must not change, and which is valid until the call returns.
     *
     * @param side the source's input; {@link Side#LEFT} if the plan has only one
     * @param source the source's number within its input
     */
    void onMessage(Side side, int source, Message message);

    /** Says that {@link Engine#flush()} has been called. */
    default void onFlush() {}
}
