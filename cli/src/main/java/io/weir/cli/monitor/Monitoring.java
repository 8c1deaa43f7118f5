package io.weir.cli.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.Engine;
import io.weir.Observer;
import io.weir.Row;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.Failure;
import io.weir.cli.state.SavedState;
import io.weir.cli.text.ByteBuilder;
import io.weir.monitor.Monitor;
import io.weir.monitor.Panel;
import io.weir.monitor.internal.watch.Handover;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A run's monitor and panel. Without a monitor it hands everything back as it is. */
public final class Monitoring<R extends Row> implements AutoCloseable {
    private final @Nullable Monitor<R> monitor;
    private final @Nullable InetSocketAddress address;
    private final Console console;
    private final @Nullable Standby standby;
    private final AtomicLong skipped;
    private @Nullable Panel panel;

    public Monitoring(@Nullable Monitor<R> monitor, @Nullable InetSocketAddress address, Console console) {
        this(monitor, address, console, null, new AtomicLong());
    }

    Monitoring(
            @Nullable Monitor<R> monitor,
            @Nullable InetSocketAddress address,
            Console console,
            @Nullable Standby standby,
            AtomicLong skipped) {
        this.standby = standby;
        this.skipped = skipped;
        this.monitor = monitor;
        this.address = address;
        this.console = console;
    }

    public @Nullable Observer observer() {
        return monitor == null ? null : monitor.observer();
    }

    /** Returns the engine to use, with the panel open. If that cannot be opened, it closes the engine. */
    public Engine watch(Engine started) {
        if (monitor == null) {
            return started;
        }
        if (standby != null) {
            return Handover.get().takeOver(monitor, started, standby.monitor);
        }
        Engine engine = monitor.watch(started);
        try {
            panel = address == null ? null : openPanel(monitor, address, console);
        } catch (Failure e) {
            engine.close();
            throw e;
        }
        return engine;
    }

    public void countSkipped() {
        skipped.incrementAndGet();
    }

    /** Keeps breaches and the result's hash across a restart. A period ends here, or a crash would lose its verdict. */
    public void keep(SavedState state) {
        if (monitor == null) {
            return;
        }
        if (state.isRestoring()) {
            monitor.resume(state.keep(""));
        } else {
            // Live runs take checkpoints often, and the share of a short period's few rows would raise false alarms.
            if (standby == null || console.stop().isRequested()) {
                monitor.check();
            }
            state.keep(monitor.manifest());
        }
    }

    public boolean contractsHeld() {
        return monitor == null || monitor.contractsHeld();
    }

    /** Only for a run that has a monitor. */
    public ByteBuilder manifest() {
        byte[] json = Objects.requireNonNull(monitor).manifest().getBytes(UTF_8);
        return new ByteBuilder().add(json, 0, json.length);
    }

    @Override
    public void close() {
        if (panel != null) {
            panel.close();
        }
    }

    static Panel openPanel(Monitor<?> monitor, InetSocketAddress address, Console console) {
        try {
            Panel panel = monitor.panel(address);
            console.note("the panel is at " + panel.uri());
            return panel;
        } catch (IOException e) {
            throw Failure.usage("the panel cannot listen on port " + address.getPort() + ": " + Failure.why(e));
        }
    }
}
