package io.weir.monitor.internal.probe;

import java.util.concurrent.atomic.AtomicLong;

/** The greatest value that any thread has seen since it was last taken. Values are not negative. */
public final class Peak {
    // The bits of doubles that are not negative sort as the doubles do.
    private static final long NONE = -1;

    private final AtomicLong bits = new AtomicLong(NONE);

    public void raise(double value) {
        long raised = Double.doubleToRawLongBits(value);
        if (raised > bits.getOpaque()) {
            bits.accumulateAndGet(raised, Math::max);
        }
    }

    /** Returns NaN if there was no value. */
    public double take() {
        long taken = bits.getAndSet(NONE);
        return taken == NONE ? Double.NaN : Double.longBitsToDouble(taken);
    }
}
