package io.weir;

/**
 * One feed, partition or device of an input. One thread at a time may use it. Not for implementing.
 *
 * <p>A positive result is the message's position in the engine's order. It means that the engine has taken the
 * message; the verdict on it comes to the {@link Listener}. A negative result means that the message had no effect.
 * An exception is the caller's bug, and is thrown before anything changes: {@link IllegalArgumentException} for a
 * message that the plan does not allow, {@link IllegalStateException} for a finished source or a call from the engine's
 * own listener.
 */
public interface Source {
    /** The engine has no room in its queue just now: send the message again. */
    long BACK_PRESSURED = -1;

    /** The engine is closed. */
    long CLOSED = -2;

    /** The engine has failed; {@link Engine#flush()} and {@link Engine#close()} throw the cause. */
    long FAILED = -3;

    /**
     * Sends a message without waiting. The message and its bytes may be reused as soon as this returns.
     *
     * @return its position, {@link #BACK_PRESSURED}, {@link #CLOSED} or {@link #FAILED}
     */
    long offer(Message message);

    /**
     * Sends a message, and waits out back-pressure.
     *
     * @return its position, {@link #CLOSED} or {@link #FAILED}
     * @throws InterruptedException if interrupted while waiting; the message was not sent
     */
    long put(Message message) throws InterruptedException;

    /** {@linkplain #put Puts} an {@link Op#ADVANCE}: a heartbeat. */
    long advance(long time) throws InterruptedException;

    /** {@linkplain #put Puts} an {@link Op#IDLE}. */
    long idle() throws InterruptedException;

    /** {@linkplain #put Puts} an {@link Op#FINISH}. */
    long finish() throws InterruptedException;
}
