package io.weir.internal.memory;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The lock between a shard and the reader of its frozen pages. The shard goes first, and does not sleep while it waits:
 * a monitor would let the reader take the lock again and again, and the shard's core might be gone when it woke. Nobody
 * queues either, so unlocking never takes a system call.
 */
final class PageLock {
    /** Some tens of microseconds, which is longer than a holder that has a core needs for a cached page. */
    private static final int SPINS = 2_000;

    private static final int YIELDS = 20_000;
    private static final long PAUSE_NS = 20_000;

    private final ReentrantLock lock = new ReentrantLock();
    private volatile boolean shardWaits;

    @SuppressWarnings("ThreadPriorityCheck") // The holder may be waiting for this very core.
    void lockForShard() {
        if (lock.tryLock()) {
            return;
        }
        shardWaits = true;
        for (long waits = 0; !lock.tryLock(); waits++) {
            if (waits < SPINS) {
                Thread.onSpinWait();
            } else if (waits < YIELDS) {
                Thread.yield();
            } else {
                LockSupport.parkNanos(PAUSE_NS);
            }
        }
        shardWaits = false;
    }

    void lockForReader() {
        for (long waits = 0; shardWaits || !lock.tryLock(); waits++) {
            if (waits < SPINS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(PAUSE_NS);
            }
        }
    }

    void unlock() {
        lock.unlock();
    }
}
