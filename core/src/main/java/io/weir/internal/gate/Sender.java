package io.weir.internal.gate;

import java.util.function.LongSupplier;

/**
 * Adds up the time for which the engine keeps one thread waiting. All the sources that it feeds are silent meanwhile,
 * through no fault of theirs. The thread itself writes, and the silence watch reads.
 */
final class Sender {
    /** For an engine that does not watch for silence. It counts nothing. */
    static final Sender UNWATCHED = new Sender(() -> 0);

    private final LongSupplier clock;
    private boolean waiting;
    private boolean insideEngine;
    private long waitingSinceNs;
    private long waitedNs;

    private long reportedNs;
    private long reportedAtNs;
    private long lastExcusedNs;

    Sender(LongSupplier clock) {
        this.clock = clock;
    }

    /** The thread is about to wait in a call. */
    void beginWait() {
        if (this != UNWATCHED) {
            begin(true);
        }
    }

    /** The thread was told to try again. It may also give up, so it is believed to wait only while the ring is busy. */
    void beginRetrying() {
        if (!waiting && this != UNWATCHED) {
            begin(false);
        }
    }

    void endWait() {
        if (waiting) {
            end();
        }
    }

    synchronized void add(long spanNs) {
        waitedNs += spanNs;
    }

    /** How much of the time since the last tick it spent waiting. Every call for one tick gives the same answer. */
    synchronized long excusedNs(long now, long elapsedNs, boolean ringIsBusy) {
        if (now != reportedAtNs) {
            long total = waitedNs + (waiting && (insideEngine || ringIsBusy) ? now - waitingSinceNs : 0);
            lastExcusedNs = Math.min(elapsedNs, Math.max(0, total - reportedNs));
            reportedNs = Math.max(reportedNs, total);
            reportedAtNs = now;
        }
        return lastExcusedNs;
    }

    private synchronized void begin(boolean inside) {
        insideEngine = inside;
        if (!waiting) {
            waiting = true;
            waitingSinceNs = clock.getAsLong();
        }
    }

    private synchronized void end() {
        waiting = false;
        waitedNs += clock.getAsLong() - waitingSinceNs;
    }
}
