package io.weir.cli.monitor;

import io.weir.cli.shell.Console;
import io.weir.monitor.Monitor;
import io.weir.monitor.Panel;
import io.weir.monitor.internal.watch.Handover;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** The panel and the contracts of a run whose plan still waits for the first rows of a live input. */
public final class Standby implements AutoCloseable {
    final Monitor<?> monitor;

    private final Closeable periods;
    private @Nullable Panel panel;

    Standby(Monitor<?> monitor, @Nullable InetSocketAddress address, Console console) {
        this.monitor = monitor;
        periods = Handover.get().standBy(monitor);
        try {
            panel = address == null ? null : Monitoring.openPanel(monitor, address, console);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        if (panel != null) {
            panel.close();
        }
        try {
            periods.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
