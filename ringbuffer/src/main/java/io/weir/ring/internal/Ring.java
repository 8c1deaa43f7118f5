package io.weir.ring.internal;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.InsufficientCapacityException;
import com.lmax.disruptor.MultiProducerSequencer;
import com.lmax.disruptor.Sequencer;
import com.lmax.disruptor.SingleProducerSequencer;
import com.lmax.disruptor.WaitStrategy;
import io.weir.Message;
import io.weir.Source;
import io.weir.internal.engine.Backlog;
import io.weir.internal.engine.PerThread;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/**
 * The queue from sources to shards: a Disruptor sequencer over slots in primitive arrays. Sending returns what a {@link
 * Source} does. Every wait, here and in the engine, is a call of {@link IdleStrategy#idle()}, so a strategy that steps
 * the shards runs a whole engine on one thread.
 */
public final class Ring implements Backlog {
    public static final int MAX_SHARDS = 1 << 10;
    public static final int MAX_SLOTS = 1 << 22;

    /** The waits after which a sender takes its turn; the default strategy spends about a millisecond on them. */
    private static final int PATIENCE = 26;

    private final Sequencer sequencer;
    private final SlotCodec codec;
    private final Lifecycle lifecycle;
    private final boolean singleProducer;
    private final PerThread<IdleStrategy> idleStrategy;

    /** While set, only this thread may claim. Otherwise small messages could keep a large one out for ever. */
    private final AtomicReference<@Nullable Thread> turn = new AtomicReference<>();

    /** The slot that shards must have handled before the thread whose turn it is can claim. */
    private volatile long turnRoomAt = -1;

    /** Makes a ring whose number of slots is a power of two. */
    public Ring(
            int slots, int maxPayloadBytes, boolean singleProducer, Supplier<? extends IdleStrategy> idleStrategies) {
        // Nobody waits through the sequencer, and this strategy's signal does nothing.
        WaitStrategy unused = new BusySpinWaitStrategy();
        this.sequencer =
                singleProducer ? new SingleProducerSequencer(slots, unused) : new MultiProducerSequencer(slots, unused);
        this.codec = new SlotCodec(slots, maxPayloadBytes);
        this.lifecycle = new Lifecycle(sequencer, singleProducer);
        this.singleProducer = singleProducer;
        this.idleStrategy = new PerThread<>(idleStrategies);
    }

    Sequencer sequencer() {
        return sequencer;
    }

    SlotCodec codec() {
        return codec;
    }

    Lifecycle lifecycle() {
        return lifecycle;
    }

    @Override
    public boolean isShared() {
        return !singleProducer;
    }

    @Override
    public int slots() {
        return sequencer.getBufferSize();
    }

    @Override
    public int depth() {
        long handled = sequencer.getMinimumSequence();
        return (int) Math.min(slots(), sequencer.getCursor() - handled);
    }

    @Override
    public long handled() {
        return sequencer.getMinimumSequence() + 1;
    }

    @Override
    public void pause(long waits, boolean forRoom) {
        if (forRoom) {
            noteWaitForRoom();
            if (waits >= PATIENCE && !singleProducer) {
                turn.compareAndSet(null, Thread.currentThread());
            }
        } else {
            endWait();
        }
        (waits == 0 ? beginWait() : idleStrategy.get()).idle();
    }

    @Override
    public void endWait() {
        Waiter.endWait();
        if (turn.get() == Thread.currentThread()) {
            turn.set(null);
        }
    }

    @Override
    public long sizeBytes() {
        return codec.sizeBytes() + (singleProducer ? 0 : (long) sequencer.getBufferSize() * Integer.BYTES);
    }

    /** This thread's idle strategy, at the start of a wait. */
    IdleStrategy beginWait() {
        IdleStrategy idle = idleStrategy.get();
        idle.reset();
        return idle;
    }

    /** A pause of a shard that waits for another, of which it has had this many in a row. It throws once the engine fails. */
    public void pauseShard(int waits) {
        lifecycle.throwIfFailed();
        (waits == 0 ? beginWait() : idleStrategy.get()).idle();
    }

    long offer(long tag, Message message) {
        long head = tryClaim(SlotCodec.slots(tag));
        return head < 0 ? head : send(head, tag, message);
    }

    long put(long tag, Message message) throws InterruptedException {
        long head = claim(SlotCodec.slots(tag));
        return head < 0 ? head : send(head, tag, message);
    }

    long putBarrier(int kind, long argument) throws InterruptedException {

        long head = claim(1);
        if (head < 0) {
            return head;
        }
        codec.writeControl(head, kind, 1, argument);
        return publish(head, 1);
    }

    /** Waits until every shard is done with the message at a position, or the engine fails. */
    void awaitHandled(long position) throws InterruptedException {
        IdleStrategy idle = beginWait();
        Waiter waiter = Waiter.current();
        try {
            while (sequencer.getMinimumSequence() < position - 1 && !lifecycle.hasFailed()) {
                if (waiter != null) {
                    waiter.pause(lifecycle, Waiter.Goal.BARRIER, position - 1);
                }
                pause(idle);
            }
        } finally {
            Waiter.endWait();
        }
    }

    private long send(long head, long tag, Message message) {
        int slots = SlotCodec.slots(tag);
        try {
            codec.write(head, tag, message);
        } catch (Throwable callersBug) {
            // The caller's own Bytes threw. Claimed slots that stayed unpublished would stop every shard.
            codec.writeControl(head, SlotCodec.SKIP, slots, 0);
            publish(head, slots);
            throw callersBug;
        }
        return publish(head, slots);
    }

    private long publish(long head, int slots) {
        if (singleProducer) {
            sequencer.publish(head + slots - 1);
        } else {
            // The head goes last: shards that have seen it free all the slots, and another sender may then own them.
            sequencer.publish(head + 1, head + slots - 1);
            sequencer.publish(head);
        }
        return lifecycle.outcome(head);
    }

    /** The first of some consecutive slots, or a negative code. */
    private long tryClaim(int slots) {
        if (!lifecycle.isOpen()) {
            return lifecycle.code();
        }
        // Asking first spares a full ring the cost of an exception.
        if (isAnothersTurn() || !sequencer.hasAvailableCapacity(slots)) {
            return backPressured(slots);
        }
        try {
            long last = sequencer.tryNext(slots);
            lifecycle.noteClaim(last);
            return last - slots + 1;
        } catch (InsufficientCapacityException takenMeanwhile) {
            return backPressured(slots);
        }
    }

    /** Notes what a refused claim lacks, in case its thread goes on to wait. */
    private long backPressured(int slots) {
        Waiter waiter = Waiter.current();
        if (turn.get() == Thread.currentThread()) {
            turnRoomAt = roomAt(slots);
        }
        if (waiter != null) {
            waiter.lacksRoomUntil(Math.max(roomAt(slots), isAnothersTurn() ? turnRoomAt : -1));
        }
        return Source.BACK_PRESSURED;
    }

    private long roomAt(int slots) {
        return sequencer.getCursor() + slots - sequencer.getBufferSize();
    }

    private void noteWaitForRoom() {
        Waiter waiter = Waiter.current();
        if (waiter != null) {
            waiter.pauseForRoom(lifecycle);
        }
    }

    private long claim(int slots) throws InterruptedException {
        long head = tryClaim(slots);
        return head == Source.BACK_PRESSURED ? awaitClaim(slots) : head;
    }

    private long awaitClaim(int slots) throws InterruptedException {
        IdleStrategy idle = beginWait();
        boolean myTurn = false;
        try {
            for (long waits = 1; ; waits++) {
                noteWaitForRoom();
                pause(idle);
                long head = tryClaim(slots);
                if (head != Source.BACK_PRESSURED) {
                    return head;
                }
                if (waits >= PATIENCE && !myTurn && !singleProducer) {
                    myTurn = turn.compareAndSet(null, Thread.currentThread());
                }
            }
        } finally {
            Waiter.endWait();
            if (myTurn) {
                turn.set(null);
            }
        }
    }

    private boolean isAnothersTurn() {
        Thread owner = singleProducer ? null : turn.get();
        return owner != null && owner != Thread.currentThread();
    }

    private static void pause(IdleStrategy idle) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException("interrupted while waiting for the engine's shards");
        }
        idle.idle();
    }
}
