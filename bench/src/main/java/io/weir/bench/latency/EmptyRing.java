package io.weir.bench.latency;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import io.weir.bench.workload.Contender;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Sink;
import io.weir.bench.workload.Workload;

/** The floor through a ring: a Disruptor hand-off to a spinning thread that does no work. */
public final class EmptyRing implements Contender {
    public static final Entrant ENTRANT =
            new Entrant("empty-ring", "empty ring", Entrant.Role.FLOOR, null, EmptyRing.class.getName());

    private static final int SLOTS = 1 << 16;

    private final RingBuffer<Slot> ring = RingBuffer.createSingleProducer(Slot::new, SLOTS, new BusySpinWaitStrategy());
    private final Sequence handled = new Sequence();
    private final Thread consumer;

    public EmptyRing(Workload unused, Sink sink) {
        ring.addGatingSequences(handled);
        consumer = new Thread(() -> consume(sink), "empty-ring");
        consumer.setDaemon(true);
        consumer.start();
    }

    @Override
    public void accept(boolean left, long key, long time, long id, long payload) {
        long position = ring.next();
        Slot slot = ring.get(position);
        slot.id = id;
        slot.payload = payload;
        ring.publish(position);
    }

    @Override
    public void flush() {
        while (handled.get() < ring.getCursor()) {
            if (!consumer.isAlive()) {
                throw new IllegalStateException("the empty ring's thread has stopped");
            }
            Thread.onSpinWait();
        }
    }

    @Override
    public void finish() {
        flush();
    }

    @Override
    public void close() {
        consumer.interrupt();
    }

    private void consume(Sink sink) {
        long position = handled.get();
        while (!Thread.currentThread().isInterrupted()) {
            long available = ring.getCursor();
            if (position == available) {
                Thread.onSpinWait();
                continue;
            }
            while (position < available) {
                Slot slot = ring.get(++position);
                sink.unmatched(slot.id, slot.payload);
            }
            handled.set(position);
        }
    }

    private static final class Slot {
        long id;
        long payload;
    }
}
