package io.weir.cli.plan.trial;

import io.weir.Counters;
import io.weir.Engine;
import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.internal.plan.Definition;
import io.weir.internal.plan.Definitions;
import io.weir.internal.time.SourceClock;
import io.weir.pipeline.Pipeline;
import io.weir.sizing.Traffic;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * How much lateness each row needs in order to be accepted, against the engine's own watermarks. No watermark depends
 * on the lateness, so one run with none tells it for every value.
 */
public final class Disorder implements RunWatcher {
    private static final long NONE = Long.MIN_VALUE;

    private final Definition<?> definition;
    private final Clocks clocks;
    private final KeyCensus keys;
    private final long secondTicks;
    private final Spread lateness = new Spread();
    private final Map<Integer, SourceClock> inputClocks = new TreeMap<>();
    private final Map<Integer, OfSource> sources = new TreeMap<>();
    private @Nullable Counters counters;

    /** Those that count the input's keys. A later stage of a pipeline has the same keys again, or others. */
    private List<Counters> keyed = List.of();

    private long now = NONE;
    private final Pace pace = new Pace();
    private long peakKeys;
    private long keysAtHalf;

    /** One source's rows. */
    public static final class OfSource {
        public final Spread lateness = new Spread();

        /** How far its newest time was behind the newest of all, as each of its rows came. */
        public final Spread lag = new Spread();

        private final Pace pace = new Pace();
        private long newest = NONE;
        private long keyBytes;
        private long payloadBytes;
    }

    /** Counts the rows that come while a clock stays within one second. */
    private static final class Pace {
        private long second;
        private long inSecond;
        private long busiest;

        void add(long current) {
            inSecond = current == second ? inSecond + 1 : 1;
            second = current;
            busiest = Math.max(busiest, inSecond);
        }
    }

    /** What {@code keyLateness} alone would need. */
    private static final class ByKey implements RunWatcher {
        private final Definition<?> definition;
        private long least;

        ByKey(Plan<?> plan) {
            definition = Definitions.of(plan);
        }

        @Override
        public void onRefusal(Refusal refusal) {
            if (refusal.reason() == Reason.LATE) {
                long lateAfter = definition.lateAfter(refusal.message().time());
                least = Math.max(least, Spread.past(refusal.frontier(), lateAfter));
            }
        }
    }

    private Disorder(Plan<?> plan, Clocks clocks, KeyCensus keys, long secondTicks) {
        definition = Definitions.of(plan);
        this.clocks = clocks;
        this.keys = keys;
        this.secondTicks = secondTicks;
    }

    public static Disorder of(Runner runner, Plan<?> plan, Clocks clocks, long secondTicks)
            throws IOException, InterruptedException {
        Disorder disorder = new Disorder(plan, clocks, KeyCensus.of(runner), secondTicks);
        runner.run(
                "lateness",
                Plans.vary(
                        runner.recording(), plan, each -> Plans.with(each, OptionalLong.empty(), OptionalLong.empty())),
                disorder);
        return disorder;
    }

    /** {@return the least {@code keyLateness} that makes no row late} */
    public static long leastKeyLateness(Runner runner, Plan<?> plan) throws IOException, InterruptedException {
        ByKey probe = new ByKey(plan);
        runner.run("lateness by key", Plans.with(plan, OptionalLong.empty(), OptionalLong.of(0)), probe);
        return probe.least;
    }

    public Spread lateness() {
        return lateness;
    }

    public Map<Integer, OfSource> sources() {
        return sources;
    }

    public KeyCensus keys() {
        return keys;
    }

    public long distinctKeys() {
        return peakKeys;
    }

    /** {@return the share of the keys that first came in the second half} */
    public double newKeyShare() {
        return (double) (peakKeys - keysAtHalf) / (double) Math.max(1, peakKeys);
    }

    /** {@return the rows of some sources as the formulas see a stream} */
    public Traffic traffic(IntPredicate isChosen) {
        List<OfSource> chosen = sources.entrySet().stream()
                .filter(source -> isChosen.test(source.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        long events = Math.max(
                1, chosen.stream().mapToLong(own -> own.lateness.count()).sum());
        return Traffic.builder()
                .rate((double) events, Math.max(1, clocks.duration()))
                .keys(Math.max(1, peakKeys))
                .keyBytes((int) (chosen.stream().mapToLong(own -> own.keyBytes).sum() / events))
                .payloadBytes((int)
                        (chosen.stream().mapToLong(own -> own.payloadBytes).sum() / events))
                .build();
    }

    /**
     * {@return the most rows that came while the newest time stayed within one second} A source that is far ahead stops
     * that clock for the others, so the figure is no more than their own busiest seconds add up to.
     */
    public long busiestSecond() {
        return Math.min(
                pace.busiest,
                sources.values().stream().mapToLong(own -> own.pace.busiest).sum());
    }

    public long refused(Reason reason) {
        return Objects.requireNonNull(counters).refused(reason);
    }

    @Override
    public void onStart(Engine engine) {
        Counters all = engine.counters();
        counters = all;
        keyed = definition.plan() instanceof Pipeline pipeline
                ? pipeline.stages().stream()
                        .filter(stage -> pipeline.inputs().stream()
                                .anyMatch(input -> stage.from().contains(input.name())))
                        .map(stage -> Objects.requireNonNull(all.stages().get(stage.name())))
                        .toList()
                : List.of(all);
    }

    @Override
    public boolean before(int source, Message message) {
        now = clocks.advance(now, message);
        if (!Recording.isEvent(message)) {
            return true;
        }
        long needed = Spread.past(watermarkFor(source, message), definition.lateAfter(message.time()));
        lateness.add(needed);

        keys.add(source, message, needed);
        OfSource own = sources.computeIfAbsent(source, unused -> new OfSource());
        own.lateness.add(needed);
        own.keyBytes += message.key().isLong() ? Long.BYTES : message.key().length();
        own.payloadBytes += message.payload().length();
        own.newest = clocks.advance(own.newest, message);
        if (message.op() == Op.INSERT && own.newest != NONE) {
            own.lag.add(Spread.past(now, own.newest));
        }
        pace.add(Math.floorDiv(now, secondTicks));
        own.pace.add(Math.floorDiv(own.newest, secondTicks));
        return true;
    }

    @Override
    public boolean after() {
        for (Counters each : keyed) {
            peakKeys = Math.max(peakKeys, each.keys());
        }
        if (clocks.isInFirstHalf(now)) {
            keysAtHalf = peakKeys;
        }
        return true;
    }

    /** Each input of a pipeline has a watermark of its own, which its one source moves. */
    private long watermarkFor(int source, Message message) {
        if (!(definition.plan() instanceof Pipeline)) {
            return Objects.requireNonNull(counters).watermark();
        }
        SourceClock clock = inputClocks.computeIfAbsent(source, unused -> new SourceClock(definition.plan()));
        long before = clock.watermark();
        if (message.op() == Op.INSERT) {
            clock.onInsert(message.time());
        }
        return before;
    }
}
