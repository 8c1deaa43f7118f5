package io.weir.internal.gate;

import io.weir.Message;
import java.util.function.LongSupplier;

/**
 * Finds the time that an engine on the caller's thread spends in a slow listener or on the disk, without reading the
 * clock for every message. Messages go in rounds. After a slow round, each call of the next is timed. After a quick one
 * none is, and if that round then turns out slow, all of it is put down to the engine: a timeout may come late for
 * that, but never early.
 */
final class CallTimer {
    private static final int CALLS_A_ROUND = 256;
    private static final long SLOW_ROUND_NS = 1_000_000;

    private final LongSupplier clock;
    private final Sender sender;
    private long roundBeganNs;
    private int untimedLeft;
    private int timedLeft = CALLS_A_ROUND;

    CallTimer(LongSupplier clock, Sender sender) {
        this.clock = clock;
        this.sender = sender;
        roundBeganNs = clock.getAsLong();
    }

    /** Whether the next call goes untimed. */
    boolean skips() {
        if (untimedLeft == 0) {
            return false;
        }
        untimedLeft--;
        return true;
    }

    long time(Gate gate, Message message) {
        long before = clock.getAsLong();
        if (timedLeft == 0) {
            endUntimedRound(before);
        }
        long result = gate.send(message);
        long after = clock.getAsLong();
        if (timedLeft > 0 || after - before >= SLOW_ROUND_NS) {
            sender.add(after - before);
        }
        if (timedLeft <= 1) {
            beginRound(after);
        } else {
            timedLeft--;
        }
        return result;
    }

    /** Brings the sender's account up to date, for a tick. */
    void settle(long now) {
        if (timedLeft == 0) {
            endUntimedRound(now);
        }
    }

    private void endUntimedRound(long now) {
        if (now - roundBeganNs >= SLOW_ROUND_NS) {
            if (untimedLeft < CALLS_A_ROUND) {
                sender.add(now - roundBeganNs);
            }
            roundBeganNs = now;
            untimedLeft = 0;
            timedLeft = CALLS_A_ROUND;
        }
    }

    private void beginRound(long now) {
        boolean wasSlow = now - roundBeganNs >= SLOW_ROUND_NS;
        timedLeft = wasSlow ? CALLS_A_ROUND : 0;
        untimedLeft = CALLS_A_ROUND - timedLeft;
        roundBeganNs = now;
    }
}
