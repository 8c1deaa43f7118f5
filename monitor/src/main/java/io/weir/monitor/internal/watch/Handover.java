package io.weir.monitor.internal.watch;

import io.weir.Engine;
import java.io.Closeable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets the tool show a panel and check contracts while it reads the rows that decide its plan. The monitors are objects
 * here because their class depends on this package.
 */
public abstract class Handover {
    private static volatile @Nullable Handover provided;

    /** Called by the public class, which keeps these calls out of its API. */
    public static void provide(Handover handover) {
        provided = handover;
    }

    public static Handover get() {
        return Objects.requireNonNull(provided);
    }

    /**
     * Starts a monitor's periods with no engine. Its plan serves only to read the contracts and to count the sources.
     *
     * @return what to close if no monitor takes over
     */
    public abstract Closeable standBy(Object monitor);

    /** Has a monitor watch an engine, with the start time, the contracts' record and the panels of one that stood by. */
    public abstract Engine takeOver(Object monitor, Engine engine, Object standby);
}
