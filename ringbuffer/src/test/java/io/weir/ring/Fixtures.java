package io.weir.ring;

import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Side;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

/** What the ring's tests share. */
final class Fixtures {
    /** Joins events of one key and one time, and refuses none as late. */
    static final Join PAIRS = Join.builder().between(0, 0).build();

    private Fixtures() {}

    static RingEngine.Builder<JoinRow> ringFor(Join plan, boolean singleProducer) {
        RingEngine.Builder<JoinRow> builder = RingEngine.builder(plan).memory(8 << 20);
        return singleProducer ? builder.singleProducer() : builder;
    }

    static Message event(long n) {
        return new Message().key(n).time(n).id(n).payload(n);
    }

    /** Sends the two halves of one row. */
    static void putPair(Engine engine, long n) throws InterruptedException {
        engine.source(Side.LEFT, 0).put(event(n));
        engine.source(Side.RIGHT, 0).put(event(n));
    }

    /** A call on a thread of its own. */
    static final class Background<T> extends FutureTask<T> {
        final Thread thread = new Thread(this);

        private Background(Callable<T> call) {
            super(call);
        }

        static <T> Background<T> run(Callable<T> call) {
            Background<T> task = new Background<>(call);
            task.thread.setDaemon(true);
            task.thread.start();
            return task;
        }

        Background<T> onceWaiting() throws InterruptedException {
            while (thread.getState() != Thread.State.TIMED_WAITING && thread.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
            return this;
        }
    }

    /** A listener that holds its shard at the first mark until it is opened. */
    static class Gate implements Listener<JoinRow> {
        private final CountDownLatch reached = new CountDownLatch(1);
        private final CountDownLatch opened = new CountDownLatch(1);

        @Override
        public void onRow(JoinRow row) {}

        @Override
        public void onMark(long mark) {
            reached.countDown();
            try {
                opened.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        /** Stops the shard, fills the ring from the left, and returns how many events that took. */
        final int fill(Engine engine) throws InterruptedException {
            engine.mark(0);
            reached.await();
            int taken = 0;
            while (engine.source(Side.LEFT, 0).offer(event(taken)) > 0) {
                taken++;
            }
            return taken;
        }

        final void open() {
            opened.countDown();
        }
    }
}
