package io.weir.internal.gate;

import io.weir.internal.engine.BareEngine;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** The thread that ticks an engine to which any thread may send. It ends when it is stopped, or the engine fails. */
final class Timer {
    private static final long SHORTEST_PAUSE_NS = 1_000_000;

    private final Thread thread;
    private final Semaphore ended = new Semaphore(0);
    private volatile boolean stopped;

    private Timer(BareEngine engine, SilenceWatch silence) {
        thread = new Thread(() -> run(engine, silence), "weir-timer");
        thread.setDaemon(true);
    }

    static Timer start(BareEngine engine, SilenceWatch silence) {
        Timer timer = new Timer(engine, silence);
        timer.thread.start();
        return timer;
    }

    /** Returns once the last tick is over. */
    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
        ended.acquireUninterruptibly();
        ended.release();
    }

    private void run(BareEngine engine, SilenceWatch silence) {
        try {
            while (!stopped && engine.status() == BareEngine.OPEN) {
                silence.tick();
                // An interrupt left set would turn parking into spinning.
                Thread.interrupted();
                LockSupport.parkNanos(Math.max(SHORTEST_PAUSE_NS, silence.periodNs()));
            }
        } catch (Throwable cause) {
            engine.abort(cause);
        } finally {
            ended.release();
        }
    }
}
