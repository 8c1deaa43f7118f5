package io.weir.internal.store;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A store's thread, which starts when it is first woken. While pages flow it looks for work every millisecond, because
 * waking it would cost the shard a system call.
 */
final class StoreThread implements Worker {
    private static final int LEAST_QUEUE_PAGES = 16;
    private static final long NAP_NS = 1_000_000;
    private static final int NAPS_BEFORE_SLEEP = 200;

    /** A queue that fills within a nap keeps the thread on its core, until it has found no work for this long. */
    private static final long SPIN_NS = 300_000;

    /** Lets a piece gather, and keeps the thread off the queue's cache lines. */
    private static final long LOOK_NS = 20_000;

    /** Bounds the delay when a wake-up crosses with falling asleep. */
    private static final long SLEEP_NS = 1_000_000_000;

    private final WriteBehindStore store;
    private @Nullable Thread thread;
    private volatile boolean asleep;
    private volatile boolean hurried;
    private volatile boolean stopped;

    private StoreThread(WriteBehindStore store) {
        this.store = store;
    }

    static Worker of(WriteBehindStore store) {
        return store.buffers().queuePages() < LEAST_QUEUE_PAGES ? Worker.NONE : new StoreThread(store);
    }

    @Override
    public void wake(boolean urgent) {
        if (thread == null) {
            thread = Background.daemon(this::run, "weir-spill");
            thread.start();
        } else if ((urgent && !hurried) || asleep) {
            hurried = urgent;
            asleep = false;
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void stop() {
        stopped = true;
        if (thread != null) {
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        store.warmUp();
        for (int naps = 0; !stopped; ) {
            if (store.step() || (hurried && spinForWork())) {
                naps = 0;
                Background.giveWay();
            } else if (naps < NAPS_BEFORE_SLEEP) {
                naps++;
                LockSupport.parkNanos(NAP_NS);
            } else {
                asleep = true;
                LockSupport.parkNanos(SLEEP_NS);
                naps = asleep ? naps : 0;
                asleep = false;
            }
            // An interrupt would end every later wait at once.
            Thread.interrupted();
        }
    }

    private boolean spinForWork() {
        for (long start = System.nanoTime(), now = start; now - start < SPIN_NS; ) {
            for (long look = now + LOOK_NS; now - look < 0; now = System.nanoTime()) {
                Thread.onSpinWait();
            }
            Background.giveWay();
            if (store.step()) {
                return true;
            }
        }
        hurried = false;
        return false;
    }
}
