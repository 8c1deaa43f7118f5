package io.weir.ring.internal;

import com.lmax.disruptor.Cursored;
import io.weir.EngineFailedException;
import io.weir.Source;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Whether a ring is open, closed or failed, and where a closed one ends.
 *
 * <p>A message that races with closing must be delivered exactly if its sender is given a position. So a sender looks
 * again after it has published. If the ring is still open, the end, which is read from the claims after closing, will
 * cover the message. If not, the sender compares its slot with the end, which the first to ask fixes for all.
 *
 * <p>Each side writes one variable and then reads the other's, so both pairs need a total order. {@link #state} is volatile, and so is the sender's claim: a compare-and-set of the cursor among several producers, and {@link #noteClaim} for a single one. Disruptor reads its cursor with a plain load, which no compare-and-set orders, so whoever fixes the end runs a full fence first.
 */
final class Lifecycle {
    private static final long OPEN = 0;
    private static final long UNFIXED = Long.MIN_VALUE;

    /** Where {@link #state} has {@link #OPEN}, or the code that senders get. Every offer reads it. */
    private static final int STATE = 16;

    /** Where it has a single producer's last claimed slot, which Disruptor keeps in a plain field. */
    private static final int CLAIMED = 2 * STATE;

    /** An array, so that each of the two has its cache lines to itself. */
    private final AtomicLongArray state = new AtomicLongArray(3 * STATE);

    private final AtomicLong end = new AtomicLong(UNFIXED);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Cursored cursor;
    private final boolean singleProducer;

    Lifecycle(Cursored cursor, boolean singleProducer) {
        this.cursor = cursor;
        this.singleProducer = singleProducer;
        state.set(CLAIMED, cursor.getCursor());
    }

    /** A sender calls this before it writes its slots. A fence costs little here, and much after those writes. */
    void noteClaim(long last) {
        if (singleProducer) {
            state.set(CLAIMED, last);
        }
    }

    boolean isOpen() {
        return state.get(STATE) == OPEN;
    }

    boolean hasFailed() {
        return state.get(STATE) == Source.FAILED;
    }

    /** What a ring that is not open tells a sender. */
    long code() {
        return state.get(STATE);
    }

    /** Turns new messages away, and fixes the end. Shards stand still in between. */
    void close() {
        state.compareAndSet(STATE, OPEN, Source.CLOSED);

        fixEnd();
    }

    /** Stops the ring for good. The first cause is the one that is reported. */
    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
        state.set(STATE, Source.FAILED);
    }

    /** The last slot that shards will read. Call it only once the ring is not open. */
    private long fixEnd() {
        VarHandle.fullFence();
        end.compareAndSet(UNFIXED, singleProducer ? state.get(CLAIMED) : cursor.getCursor());
        return end.get();
    }

    /** The last slot, claimed if not yet published, that a shard may read now. */
    long readLimit() {
        // In this order: a cursor that was read while the ring was open cannot lie beyond the end.
        long claimed = cursor.getCursor();
        // A single producer's cursor is what it has published, which the end may be ahead of.
        return isOpen() ? claimed : Math.min(claimed, end.get());
    }

    boolean endsAt(long sequence) {
        return !isOpen() && end.get() == sequence;
    }

    /** What to tell the sender of the message that it has just published, starting at this slot. */
    long outcome(long sequence) {
        return isOpen() || (!hasFailed() && sequence <= fixEnd()) ? sequence + 1 : code();
    }

    void throwIfFailed() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw new EngineFailedException(cause);
        }
    }
}
