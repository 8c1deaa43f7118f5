package io.weir.monitor.internal.watch;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a tick of event time is.
 *
 * @param unit its length, if that is known
 * @param ticksPerUnit how many ticks a bare number stands for
 */
public record Scale(@Nullable TimeUnit unit, long ticksPerUnit) {
    /** Ticks in seconds, or as bare numbers if their length is not known. */
    public double show(double ticks) {
        return unit == null ? ticks / (double) ticksPerUnit : ticks * (double) unit.toNanos(1) / 1e9;
    }
}
