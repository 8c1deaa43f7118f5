package io.weir.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.Counters;
import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Refusal;
import io.weir.Side;
import io.weir.Source;
import io.weir.cli.engine.EngineOptions;
import io.weir.cli.monitor.Monitoring;
import io.weir.cli.monitor.PanelAddress;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.ExitCode;
import io.weir.cli.shell.Failure;
import io.weir.cli.shell.Sizes;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weir demo}: a join through a stall, under a small cap, checked against a batch join. */
@Command(
        name = "demo",
        description = "Joins generated trades and quotes through a feed stall, and checks the answer.",
        footer = {"", "Here --memory is 2M by default, so that the stall must spill."},
        mixinStandardHelpOptions = true,
        sortOptions = false)
public final class DemoCommand implements Callable<Integer> {
    private static final int MOST_EVENTS = 50_000_000;
    private static final int PACED_RATE = 200_000;
    private static final int MOST_PACED_PASSES = 8;
    private static final long PACED_GAP_NS = 1_000_000_000 / PACED_RATE;
    private static final Join PLAN = Join.builder()
            .between(-Market.WINDOW_US, 0)
            .lateness(Market.MAX_DELAY_US)
            .build();

    @Option(names = "--events", paramLabel = "N", description = "How many trades and quotes (default: 5000000).")
    private int events = 5_000_000;

    @Option(names = "--seed", paramLabel = "N", description = "The generator's seed (default: 1).")
    private long seed = 1;

    @Option(
            names = "--panel",
            paramLabel = "[HOST:]PORT",
            arity = "0..1",
            fallbackValue = "0",
            converter = PanelAddress.class,
            description = "Plays the stall slowly, on a live page; by default on any free port.")
    private @Nullable InetSocketAddress panel;

    @Mixin
    private EngineOptions engineOptions = new EngineOptions();

    private final Console console;

    private record Outcome(
            Market.Answer answer, Counters counters, long elapsedNs, long compilingMs, Histogram latencyNs) {
        /** With two cores, a busy compiler leaves sender and shard one between them, and latency is then a time slice. */
        boolean metCompiler() {
            return TimeUnit.MILLISECONDS.toNanos(compilingMs) > elapsedNs / 10;
        }
    }

    public DemoCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        if (events < 1000 || events > MOST_EVENTS) {
            throw Failure.usage("--events must be from 1000 to " + MOST_EVENTS);
        }
        engineOptions.expectSpill(2 << 20);
        int stalled = events / 10;
        print(
                "Joining %,d trades and quotes of %,d symbols, up to %d ms out of order.",
                events, Market.SYMBOLS, Market.MAX_DELAY_US / 1000);
        print(
                "A trade meets the quotes of the %d ms before it. Midway, the quotes stall for %,d events.%n",
                Market.WINDOW_US / 1000, stalled);
        Market day = new Market(events, stalled, seed);
        if (panel != null) {
            return show(day);
        }
        Outcome fast = run(day, 0);
        Counters counters = fast.counters();
        print("rate      %.1f million events a second", 1e3 * events / fast.elapsedNs());
        print(
                "memory    %s at peak, under a cap of %s",
                Sizes.format(counters.peakMemoryBytes()), Sizes.format(counters.memoryCapBytes()));
        print(
                "spill     %s at peak; %,d pages written, %,d read",
                Sizes.format(counters.peakSpillBytes()), counters.pagesWritten(), counters.pagesRead());

        // At full speed an event mostly waits in the queue, so latency needs a run of its own at a steady rate.
        Market calm = new Market(Math.min(events, PACED_RATE), 0, seed);
        Outcome paced = run(calm, PACED_GAP_NS);
        for (int pass = 1; paced.metCompiler() && pass < Math.min(MOST_PACED_PASSES, events / PACED_RATE); pass++) {
            paced = run(calm, PACED_GAP_NS);
        }
        print(
                "latency   %.1f us median, %.1f us at p99, from event to pair; %,d events a second, no stall%s",
                paced.latencyNs().getValueAtPercentile(50) / 1e3,
                paced.latencyNs().getValueAtPercentile(99) / 1e3,
                PACED_RATE,
                paced.metCompiler() ? ", with the JIT compiler still at work" : "");

        Histogram floorNs = Floor.measure(calm.arrivals.length, PACED_GAP_NS, engineOptions.hasThreads());
        print(
                "floor     %.1f us median, %.1f us at p99: this machine at the same rate, with no engine",
                floorNs.getValueAtPercentile(50) / 1e3, floorNs.getValueAtPercentile(99) / 1e3);
        long refused = counters.refused() + paced.counters().refused();
        return judge(day, fast.answer(), paced.answer().equals(calm.batchJoin()), refused);
    }

    /** Plays a market on the panel, which on a terminal stays open afterwards. */
    private int show(Market day) throws InterruptedException, IOException {
        List<Checker> checkers = new ArrayList<>();
        try (Monitoring<JoinRow> monitoring = new Monitoring<>(Show.monitor(PLAN, console), panel, console);
                Engine engine = monitoring.watch(engineOptions
                        .observer(monitoring.observer())
                        .start(
                                PLAN,
                                shard -> {
                                    checkers.add(new Checker(false));
                                    return checkers.get(shard);
                                },
                                console))) {
            print("It takes %d s. The stall is meant to breach the contract on lag.", events / Show.EVENTS_PER_SECOND);
            Show.play(day, engine);
            Checker all = new Checker(false);
            checkers.forEach(all::add);
            int exit = judge(
                    day,
                    new Market.Answer(all.pairs, all.checksum),
                    true,
                    engine.counters().refused());
            if (console.isTerminal()) {
                print("Press Enter to close the panel.");
                console.in().read();
            }
            return exit;
        }
    }

    private int judge(Market day, Market.Answer answer, boolean othersAreExact, long refused) {
        Market.Answer expected = day.batchJoin();
        if (answer.equals(expected) && othersAreExact) {
            print("answer    %,d pairs, exactly those of a batch join", expected.pairs());
            return ExitCode.DONE;
        }
        print(
                "answer    %,d pairs, NOT the %,d of a batch join; %,d events were refused",
                answer.pairs(), expected.pairs(), refused);
        return refused > 0 ? ExitCode.INCOMPLETE : ExitCode.FAILED;
    }

    /** Sends a market with a gap between events, or at full speed. */
    private Outcome run(Market market, long gapNs) throws InterruptedException {
        List<Checker> checkers = new ArrayList<>();
        try (Engine engine = engineOptions.start(
                PLAN,
                shard -> {
                    checkers.add(new Checker(gapNs > 0));
                    return checkers.get(shard);
                },
                console)) {
            Source trades = engine.source(Side.LEFT, 0);
            Source quotes = engine.source(Side.RIGHT, 0);
            Message message = new Message();
            long compiledBeforeMs = compilingMs();
            long startNs = System.nanoTime();
            long dueNs = startNs;
            for (int id : market.arrivals) {
                dueNs += gapNs;
                while (gapNs > 0 && System.nanoTime() < dueNs) {
                    Thread.onSpinWait();
                }
                message.key(market.symbols[id]).time(market.times[id]).id(id).payload(dueNs);
                if ((market.isTrade[id] ? trades : quotes).put(message) < 0) {
                    break;
                }
            }
            engine.finish();
            long elapsedNs = System.nanoTime() - startNs;
            Checker all = new Checker(false);
            checkers.forEach(all::add);
            return new Outcome(
                    new Market.Answer(all.pairs, all.checksum),
                    engine.counters(),
                    elapsedNs,
                    compilingMs() - compiledBeforeMs,
                    all.latencyNs);
        }
    }

    private static long compilingMs() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler != null && compiler.isCompilationTimeMonitoringSupported()
                ? compiler.getTotalCompilationTime()
                : 0;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void print(String format, Object... values) {
        new PrintStream(console.out(), true, UTF_8).println(String.format(Locale.ROOT, format, values));
    }

    private static final class Checker implements Listener<JoinRow> {
        private final Histogram latencyNs = new Histogram(2);
        private final boolean timed;
        private long pairs;
        private long checksum;

        Checker(boolean timed) {
            this.timed = timed;
        }

        @Override
        public void onRow(JoinRow row) {
            pairs++;
            checksum += Market.checksum(row.left().id(), row.right().id());
            if (timed) {
                // From when the later event was due, not when it was sent, so that a delayed sender counts too.
                long dueNs = Math.max(
                        row.left().payload().getLong(0), row.right().payload().getLong(0));
                latencyNs.recordValue(Math.max(0, System.nanoTime() - dueNs));
            }
        }

        @Override
        public void onRefusal(Refusal refusal) {
            // The answer's line reports them, from the counters.
        }

        void add(Checker other) {
            pairs += other.pairs;
            checksum += other.checksum;
            latencyNs.add(other.latencyNs);
        }
    }
}
