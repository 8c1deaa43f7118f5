package io.weir.internal.engine;

import io.weir.Source;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** What flow control has done. Any thread may write and read it. */
public final class FlowCounts {
    final AtomicLong heldBack = new AtomicLong();
    final AtomicLong rateLimited = new AtomicLong();
    final AtomicLong rejected = new AtomicLong();
    final AtomicLong idleTimeouts = new AtomicLong();
    final AtomicLong heartbeats = new AtomicLong();
    final AtomicInteger overloadLevel = new AtomicInteger();

    /** Counts a source's answer, if it is one of flow control's. */
    public void turnedAway(long code) {
        if (code == Source.HELD) {
            heldBack.incrementAndGet();
        } else if (code == Source.RATE_LIMITED) {
            rateLimited.incrementAndGet();
        } else if (code == Source.REJECTED) {
            rejected.incrementAndGet();
        }
    }

    public void timedOut() {
        idleTimeouts.incrementAndGet();
    }

    public void sentHeartbeat() {
        heartbeats.incrementAndGet();
    }

    public void overloadLevel(int level) {
        overloadLevel.set(level);
    }
}
