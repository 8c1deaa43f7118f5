package io.weir.monitor;

import io.weir.Engine;
import io.weir.Key;
import io.weir.Listener;
import io.weir.Observer;
import io.weir.Plan;
import io.weir.Row;
import io.weir.internal.engine.ObservedListener;
import io.weir.local.LocalEngine;
import io.weir.monitor.internal.probe.ArrivalGap;
import io.weir.monitor.internal.probe.Probes;
import io.weir.monitor.internal.probe.RowHash;
import io.weir.monitor.internal.probe.WatchedEngine;
import io.weir.monitor.internal.report.Manifest;
import io.weir.monitor.internal.report.ManifestReader;
import io.weir.monitor.internal.report.Metrics;
import io.weir.monitor.internal.report.PanelServer;
import io.weir.monitor.internal.report.Prometheus;
import io.weir.monitor.internal.watch.Custom;
import io.weir.monitor.internal.watch.Handover;
import io.weir.monitor.internal.watch.JobNames;
import io.weir.monitor.internal.watch.MeasureValues;
import io.weir.monitor.internal.watch.MonitorSettings;
import io.weir.monitor.internal.watch.Recent;
import io.weir.monitor.internal.watch.Rule;
import io.weir.monitor.internal.watch.Scale;
import io.weir.monitor.internal.watch.Standing;
import io.weir.monitor.internal.watch.Watch;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Watches one run of one engine. Start it with the {@link #observer}, then send through the engine that {@link #watch}
 * returns:
 *
 * <pre>{@code
 * Monitor<JoinRow> monitor = Monitor.builder(plan).contract("refused<=0.1%").build();
 * try (Engine engine = monitor.watch(RingEngine.builder(plan).observer(monitor.observer()).start(shard -> mine));
 *         Panel panel = monitor.panel(8080)) {
 *     ...
 * }
 * Files.writeString(file, monitor.manifest());
 * }</pre>
 *
 * <p>A thread of its own cuts the run into periods and checks the contracts against each. Closing the engine ends the
 * last period and that thread. Senders and shards allocate nothing for it. Any thread may use a monitor.
 *
 * @param <R> the plan's row type
 */
public final class Monitor<R extends Row> {
    private static final long STANDBY_MEMORY_BYTES = 1 << 20;

    static {
        Handover.provide(new Handover() {
            @Override
            public Closeable standBy(Object monitor) {
                return ((Monitor<?>) monitor).standBy();
            }

            @Override
            public Engine takeOver(Object monitor, Engine engine, Object standby) {
                return ((Monitor<?>) monitor).takeOver(engine, (Monitor<?>) standby);
            }
        });
    }

    private final Plan<R> plan;
    private final MonitorSettings settings;
    private final Probes probes;
    private final Recent<Watch.Note> notes = Watch.newNotes();
    private final List<Consumer<Watch>> subscribers = new CopyOnWriteArrayList<>();
    private final CountDownLatch closed = new CountDownLatch(1);

    private volatile @Nullable Watch watch;

    /** Dropped at the close, so that a monitor does not keep an engine's memory. */
    private volatile @Nullable WatchedEngine watched;

    /** The monitor that has taken over from this one, and that its panels show. */
    private volatile Monitor<?> shown = this;

    private Monitor(Plan<R> plan, MonitorSettings settings, Probes probes) {
        this.plan = plan;
        this.settings = settings;
        this.probes = probes;
    }

    /** {@return a builder of monitors for engines that run this plan} */
    public static <R extends Row> Builder<R> builder(Plan<R> plan) {
        return new Builder<>(Objects.requireNonNull(plan, "plan"));
    }

    /** {@return what the engine's builder must be given as its {@linkplain io.weir.EngineBuilder#observer observer}} */
    public Observer observer() {
        checkUnused();
        return probes;
    }

    /**
     * {@return a listener that passes every call on, and brings the {@link #observer} to an engine that is given this very
     * object} If every shard's is wrapped in another, {@link #watch} throws.
     */
    public Listener<R> listener(Listener<R> listener) {
        checkUnused();
        return new ObservedListener<>(Objects.requireNonNull(listener, "listener"), probes);
    }

    /**
     * Starts to watch an engine that has just been started with this monitor's observer.
     *
     * @return the engine to use and close in its place
     * @throws IllegalStateException if it was not, or the monitor already watches an engine
     */
    public Engine watch(Engine engine) {
        return start(engine, false, null);
    }

    private Closeable standBy() {
        Engine standIn = LocalEngine.builder(plan)
                .memory(STANDBY_MEMORY_BYTES)
                .observer(observer())
                .start(row -> {});
        return start(standIn, true, null)::close;
    }

    private Engine takeOver(Engine engine, Monitor<?> standby) {
        WatchedEngine standIn = standby.watched;
        if (standIn == null || !standby.started().standsBy()) {
            throw new IllegalArgumentException("the other monitor is not standing by");
        }
        standIn.close();
        Engine sampled = start(engine, false, standby.started());
        standby.shown = this;
        return sampled;
    }

    private synchronized Engine start(Engine engine, boolean standsBy, @Nullable Watch standby) {
        if (watch != null || probes.shards().isEmpty()) {
            throw new IllegalStateException(
                    watch != null
                            ? "the monitor already watches an engine"
                            : "the engine was not started with observer(monitor.observer()), nor with the very objects"
                                    + " that Monitor.listener returned");
        }
        WatchedEngine sampled = new WatchedEngine(engine, probes, this::end);
        Watch started = new Watch(settings, probes, engine.counters(), standsBy);
        if (standby != null) {
            started.succeed(standby);
        }
        watched = sampled;
        watch = started;
        publish(started);
        Thread thread = new Thread(this::keepTime, "weir-monitor");
        thread.setDaemon(true);
        thread.start();
        return sampled;
    }

    /**
     * Carries a run on after a restart: the manifest's {@code resultHash}, and each contract's worst value and
     * breaches, then cover the earlier parts too. Call it after {@link #watch}, with the manifest that was saved
     * with the engine's snapshot. To save one, take the snapshot and then, before sending more, call {@link #check} and
     * {@link #manifest}.
     *
     * @throws IllegalArgumentException if the text is not a manifest of this plan, or lacks a hash that is wanted
     * @throws IllegalStateException if the monitor has resumed before
     */
    public void resume(String manifest) {
        Watch started = started();
        started.resume(ManifestReader.read(Objects.requireNonNull(manifest, "manifest"), started));
    }

    /** Ends the current period now, and checks the contracts on this thread. After the close it does nothing. */
    public void check() {
        endPeriod(false);
    }

    /** {@return whether no contract has been breached in any period that has ended} */
    public boolean contractsHeld() {
        return started().status().contracts().stream().allMatch(Standing::held);
    }

    /**
     * Adds an entry to the manifest's {@code notes}, which keep the last 1,000. It allocates, so it is for what is rare,
     * such as a change of configuration. A listener may call it.
     */
    public void note(String kind, Map<String, String> fields) {
        Watch started = watch;
        notes.add(new Watch.Note(
                started == null ? 0 : started.elapsedNs(),
                Objects.requireNonNull(kind, "kind"),
                new LinkedHashMap<>(fields)));
    }

    /** {@return the run manifest as JSON: complete once the engine is closed, and before that the run so far} */
    public String manifest() {
        return Manifest.of(started(), notes);
    }

    /** {@return the metrics in Prometheus's text format, for a server of the application's own} */
    public String prometheus() {
        return Prometheus.textOf(Metrics.of(started()));
    }

    /**
     * {@return a panel on the loopback address, which the caller must close}
     *
     * @param port zero for any that is free
     * @throws IOException if the port is taken
     */
    public Panel panel(int port) throws IOException {
        return panel(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    /** As {@link #panel(int)}, on any address. There is no password, and whoever can reach it sees the largest keys. */
    public Panel panel(InetSocketAddress address) throws IOException {
        started();
        return new Panel(new PanelServer(
                Objects.requireNonNull(address, "address"), () -> shown.started(), () -> shown.manifest()));
    }

    /** The subscriber hears of the start, or at once if that is past, and of the end of each period. */
    synchronized void subscribe(Consumer<Watch> subscriber) {
        subscribers.add(subscriber);
        Watch started = watch;
        if (started != null) {
            subscriber.accept(started);
        }
    }

    void unsubscribe(Consumer<Watch> subscriber) {
        subscribers.remove(subscriber);
    }

    private void checkUnused() {
        if (watch != null) {
            throw new IllegalStateException("the monitor already watches an engine; build another for the next");
        }
    }

    private Watch started() {
        Watch started = watch;
        if (started == null) {
            throw new IllegalStateException("the monitor watches no engine yet: call watch first");
        }
        return started;
    }

    private void keepTime() {
        try {
            while (!closed.await(settings.periodNs(), TimeUnit.NANOSECONDS)) {
                check();
            }
        } catch (InterruptedException e) {
            Watch.log().log(Level.WARNING, "The monitor's thread was interrupted, so the next period is the last.", e);
        }
    }

    private void end() {
        closed.countDown();
        watched = null;
        endPeriod(true);
    }

    private void endPeriod(boolean isLast) {
        Watch started = started();
        started.endPeriod(isLast);
        WatchedEngine sampled = watched;
        if (sampled != null) {
            sampled.sampleNext();
        }
        publish(started);
    }

    private void publish(Watch started) {
        for (Consumer<Watch> subscriber : subscribers) {
            try {
                subscriber.accept(started);
            } catch (RuntimeException e) {
                Watch.log().log(Level.WARNING, "The metrics could not be published.", e);
            }
        }
    }

    /**
     * The settings of a monitor. A bad one throws {@link IllegalArgumentException} with its name. For one thread.
     *
     * @param <R> the plan's row type
     */
    public static final class Builder<R extends Row> {
        private static final Duration LEAST_PERIOD = Duration.ofMillis(10);
        private static final Duration MOST_PERIOD = Duration.ofDays(365);

        private final Plan<R> plan;
        private final List<String> contracts = new ArrayList<>();
        private final Map<String, Supplier<Custom>> customs = new LinkedHashMap<>();
        private Duration period = Duration.ofSeconds(1);
        private Consumer<Breach> onBreach = breach -> Watch.log().log(Level.WARNING, breach.toString());
        private LongSupplier clock = System::nanoTime;
        private Function<Key, String> keyText = Key::toText;
        private @Nullable TimeUnit timeUnit;
        private long ticksPerUnit = 1;
        private @Nullable String name;
        private List<String> sourceNames = List.of();
        private LongSupplier skipped = () -> 0;
        private boolean hashes;
        private boolean hashesIds;

        private Builder(Plan<R> plan) {
            this.plan = plan;
            timeUnit = plan.timeUnit().orElse(null);
        }

        /**
         * Adds a contract such as {@code refused<=0.1%}, {@code p99<=200us} or {@code lag<=5s for 3}, which allows two
         * failed periods in a row but not a third. {@link #build} rejects one that it cannot read or that does not suit
         * the plan. {@code docs/monitoring.md} lists the measures.
         */
        public Builder<R> contract(String rule) {
            contracts.add(Objects.requireNonNull(rule, "rule"));
            return this;
        }

        /** Sets how long a period is: a second by default, and from 10 ms to a year. */
        public Builder<R> period(Duration length) {
            if (length.compareTo(LEAST_PERIOD) < 0 || length.compareTo(MOST_PERIOD) > 0) {
                throw new IllegalArgumentException("period must be from 10 ms to a year, not " + length);
            }
            period = length;
            return this;
        }

        /**
         * Sets who hears of a breach, in place of a warning in the log {@code io.weir.monitor}. It is called on the
         * thread that ends the period, and not again for that contract until a period has passed it.
         */
        public Builder<R> onBreach(Consumer<Breach> callback) {
            onBreach = Objects.requireNonNull(callback, "onBreach");
            return this;
        }

        /**
         * Adds a figure of the application's own, which metrics, the manifest and the panel show and a contract can
         * name. It is read at the end of each period, on the thread that ends it; NaN means no value.
         *
         * @param name lower-case letters, digits and underscores
         */
        public Builder<R> gauge(String name, DoubleSupplier value) {
            Objects.requireNonNull(value, "value");
            return custom(name, () -> Custom.gauge(name, value));
        }

        /**
         * As {@link #gauge}, for a share such as a hit rate: how much one running count grew in the period, over how much
         * another did. A contract may give its limit in percent.
         */
        public Builder<R> ratio(String name, LongSupplier part, LongSupplier whole) {
            Objects.requireNonNull(part, "part");
            Objects.requireNonNull(whole, "whole");
            return custom(name, () -> Custom.ratio(name, part, whole));
        }

        /** Names the job, in the panel, the metrics and the manifest. */
        public Builder<R> name(String job) {
            name = Objects.requireNonNull(job, "name");
            return this;
        }

        /** Names the sources, by their files or topics for instance: input by input, in order. */
        public Builder<R> sourceNames(List<String> names) {
            sourceNames = List.copyOf(names);
            return this;
        }

        /**
         * Sets the running count, since this monitor began, of input that could not be read and so was never sent. The measure
         * {@code skipped} is its share. Any thread reads it.
         */
        public Builder<R> skipped(LongSupplier count) {
            skipped = Objects.requireNonNull(count, "skipped");
            return this;
        }

        /** Puts a hash of the net result in the manifest. It reads every byte of every row, so it is off by default. */
        public Builder<R> hashResult() {
            hashes = true;
            hashesIds = true;
            return this;
        }

        /** As {@link #hashResult}, for events whose ids depend on the order of arrival, such as row numbers. */
        public Builder<R> hashResultWithoutIds() {
            hashes = true;
            hashesIds = false;
            return this;
        }

        /** Sets how a key is shown, to decode or to mask it; {@link Key#toText()} by default. Any thread may call it. */
        public Builder<R> keyText(Function<Key, String> text) {
            keyText = Objects.requireNonNull(text, "keyText");
            return this;
        }

        /** Says what the unit of event time is, where the plan does not. */
        public Builder<R> timeUnit(TimeUnit unit) {
            if (plan.timeUnit().orElse(Objects.requireNonNull(unit, "timeUnit")) != unit) {
                throw new IllegalArgumentException("timeUnit is already " + timeUnit + " in the plan");
            }
            timeUnit = unit;
            return this;
        }

        /** Says that event times are fixed-point numbers, with this many ticks to a bare 1 in a contract; 1 by default. */
        public Builder<R> ticksPerUnit(long ticks) {
            if (ticks < 1) {
                throw new IllegalArgumentException("ticksPerUnit must be at least 1, not " + ticks);
            }
            ticksPerUnit = ticks;
            return this;
        }

        /** Sets the clock of latencies and rates, in nanoseconds; {@link System#nanoTime()} by default. Any thread reads it. */
        public Builder<R> clock(LongSupplier nanos) {
            clock = Objects.requireNonNull(nanos, "clock");
            return this;
        }

        /** {@return a monitor that has no thread until it is given an engine} */
        public Monitor<R> build() {
            Scale scale = new Scale(timeUnit, ticksPerUnit);
            List<Custom> own = customs.values().stream().map(Supplier::get).toList();
            MeasureValues measures = new MeasureValues(plan, scale, own);
            List<Rule> rules = contracts.stream()
                    .map(String::strip)
                    .distinct()
                    .map(text -> Rule.parse(text, measures))
                    .toList();
            Probes probes = new Probes(
                    plan,
                    clock,
                    hashes ? new RowHash(plan, hashesIds, ticksPerUnit) : null,
                    rules.stream().anyMatch(Rule::needsArrivalGap) ? new ArrivalGap(plan) : null);
            Consumer<Breach> callback = onBreach;
            return new Monitor<>(
                    plan,
                    new MonitorSettings(
                            period.toNanos(),
                            scale,
                            rules,
                            own,
                            new JobNames(name, sourceNames),
                            skipped,
                            keyText,
                            failure -> callback.accept(new Breach(failure))),
                    probes);
        }

        private Builder<R> custom(String name, Supplier<Custom> custom) {
            if (customs.putIfAbsent(Objects.requireNonNull(name, "name"), custom) != null) {
                throw new IllegalArgumentException("there is already a gauge or ratio named " + name);
            }
            return this;
        }
    }
}
