package io.weir.cli.plan;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.Plan;
import io.weir.RangePlan;
import io.weir.Reorder;
import io.weir.Rolling;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.WindowJoin;
import io.weir.cli.feed.EventFile;
import io.weir.cli.feed.TimeScale;
import io.weir.cli.join.Bounds;
import io.weir.cli.join.Markouts;
import io.weir.cli.shell.Failure;
import io.weir.cli.shell.Sizes;
import io.weir.cli.text.TypedDuration;
import io.weir.cli.window.WindowShape;
import io.weir.internal.sizing.Zipf;
import io.weir.sizing.Traffic;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that describe a job for which there is no recording, as a picocli mixin. A tick is a nanosecond. */
final class Rates {
    private static final int MOST_PAYLOAD_BYTES = 16 << 20;

    @Option(
            names = "--rate",
            paramLabel = "N/s",
            converter = CountConverter.PerSecond.class,
            description = "Events over all sources, such as 2M/s.")
    private @Nullable Double rate;

    @Option(
            names = "--peak-rate",
            paramLabel = "N/s",
            converter = CountConverter.PerSecond.class,
            description = "The rate during a burst (default: no bursts).")
    private @Nullable Double peakRate;

    @Option(
            names = "--burst",
            paramLabel = "D",
            converter = TypedDuration.Converter.class,
            description = "How long a burst lasts (default: longer than events are held).")
    private @Nullable TypedDuration burst;

    @Option(
            names = "--keys",
            paramLabel = "N",
            converter = CountConverter.class,
            description = "Keys that recur (default: 1).")
    private @Nullable Double keys;

    @Option(
            names = "--zipf",
            paramLabel = "S",
            description = "The skew of the keys, as an exponent such as 1.1 (default: 0, even).")
    private @Nullable Double zipf;

    @Option(
            names = "--events-per-key",
            paramLabel = "N",
            converter = CountConverter.class,
            description = "In place of --keys, for keys such as order ids that come and go.")
    private @Nullable Double eventsPerKey;

    @Option(names = "--key-bytes", paramLabel = "N", description = "The length of a key (default: 8).")
    private int keyBytes = Long.BYTES;

    @Option(
            names = "--payload",
            paramLabel = "SIZE",
            converter = Sizes.class,
            description = "The bytes that an event carries (default: 8; for windows 0, beside the value).")
    private @Nullable Long payloadBytes;

    @Option(
            names = "--lateness",
            paramLabel = "D",
            converter = TypedDuration.Converter.class,
            description = "The lateness.")
    private @Nullable TypedDuration lateness;

    @Option(
            names = "--mean-delay",
            paramLabel = "D",
            converter = TypedDuration.Converter.class,
            description = "How late the average event is (default: 0, which holds the most).")
    private @Nullable TypedDuration delay;

    @Option(names = "--rising-ids", description = "Each key's ids rise as they arrive, as line numbers do.")
    private boolean idsRise;

    @Option(
            names = "--within",
            paramLabel = "D",
            converter = TypedDuration.Converter.class,
            description = "Sizes a join.")
    private @Nullable TypedDuration within;

    @Option(names = "--between", paramLabel = "LO,HI", description = "Sizes a join with these bounds.")
    private @Nullable String between;

    @Option(names = "--window-join", description = "The join aggregates each left event's matches, as with --agg.")
    private boolean windowJoin;

    @Option(names = "--prevailing", description = "A window join that keeps each key's last right event.")
    private boolean prevailing;

    @Option(names = "--type", paramLabel = "TYPE", description = "The join's type.")
    private @Nullable JoinType type;

    @Option(names = "--match", paramLabel = "M", description = "all, latest, earliest or nearest.")
    private Match match = Match.ALL;

    @Mixin
    private Markouts markouts = new Markouts();

    @Mixin
    private WindowShape shape = new WindowShape();

    @Option(names = "--emit", paramLabel = "WHEN", description = "eager, speculative or final.")
    private @Nullable Emit emit;

    @Option(names = "--dedup", paramLabel = "MODE", description = "exact (default; none for windows), first or last.")
    private @Nullable Dedup dedup;

    @Option(names = "--memory", paramLabel = "SIZE", converter = Sizes.class, description = "The cap, if it is fixed.")
    private @Nullable Long capBytes;

    @Option(names = "--spill-limit", paramLabel = "SIZE", converter = Sizes.class, description = "The most to spill.")
    private @Nullable Long spillLimitBytes;

    @Option(names = "--no-spill", description = "Sizes for no disk.")
    private boolean noSpill;

    @Option(names = "--shards", paramLabel = "N", description = "The shards, if they are fixed.")
    private @Nullable Integer shards;

    @Option(
            names = "--service-rate",
            paramLabel = "N/s",
            converter = CountConverter.PerSecond.class,
            description = "What one shard serves in memory (default: measured here).")
    @Nullable
    Double serviceRate;

    Provision.Given given() {
        return Provision.Given.checked(capBytes, spillLimitBytes, noSpill, shards);
    }

    double eventsPerSecond() {
        if (rate == null) {
            throw Failure.usage("give --rate, or a command with its files, as in: weir plan join LEFT RIGHT ...");
        }
        return rate;
    }

    double peakEventsPerSecond() {
        return peakRate == null ? eventsPerSecond() : peakRate;
    }

    /** The busiest key's share of the events; zero if keys come and go. */
    double hottestShare() {
        return keys() == 0 ? 0 : zipf == null ? 1.0 / (double) keys() : Zipf.greatestShare(keys(), zipf);
    }

    /** What the figures rest on for want of a flag. */
    List<String> assumptions() {
        List<String> notes = new ArrayList<>();
        if (peakRate == null) {
            notes.add("No bursts were given, so the rate is taken to be steady. State can grow in step with a burst;"
                    + " give --peak-rate and --burst.");
        } else if (burst == null) {
            notes.add("No --burst was given, so the peak rate is taken to last for longer than events are held.");
        }
        if (zipf == null && keys() > 1) {
            notes.add("No skew was given, so the keys are taken to be equally busy; give --zipf.");
        }
        return notes;
    }

    /** Zero if keys come and go. */
    long keys() {
        return eventsPerKey != null ? 0 : (long) Math.ceil(Objects.requireNonNullElse(keys, 1.0));
    }

    double eventsPerKey() {
        return Objects.requireNonNullElse(eventsPerKey, 0.0);
    }

    int payloadBytes() {
        return payloadBytes != null ? payloadBytes.intValue() : shape.isGiven() && !shape.isRolling() ? 0 : Long.BYTES;
    }

    long meanDelay() {
        return delay == null ? 0 : length("--mean-delay", delay);
    }

    /** Throws {@link IllegalArgumentException} for a setting that the engine would refuse. */
    Traffic traffic(double scale) {
        if (keys != null && eventsPerKey != null) {
            throw Failure.usage("give --keys or --events-per-key, not both");
        }
        Traffic.Builder traffic = Traffic.builder()
                .rate(scale * eventsPerSecond(), TimeBase.NANOSECONDS.secondTicks())
                .keyBytes(keyBytes)
                .payloadBytes(payloadBytes())
                .meanDelay(meanDelay());
        if (idsRise) {
            traffic.risingIds();
        }
        if (peakRate != null) {
            if (peakRate < eventsPerSecond()) {
                throw Failure.usage("--peak-rate is less than --rate");
            }
            traffic.peakRate(scale * peakRate, TimeBase.NANOSECONDS.secondTicks());
        }
        if (burst != null) {
            if (peakRate == null
                    || burst.kind() == TypedDuration.Kind.BARE
                    || burst.amount().signum() == 0) {
                throw Failure.usage("--burst is how long --peak-rate lasts, as in: --peak-rate 10M/s --burst 500ms");
            }
            traffic.burst(length("--burst", burst));
        }
        if (zipf != null) {
            if (keys == null) {
                throw Failure.usage("--zipf needs --keys");
            }
            traffic.zipf(zipf);
        }
        return (eventsPerKey == null ? traffic.keys(keys()) : traffic.eventsPerKey(eventsPerKey)).build();
    }

    /** Throws {@link IllegalArgumentException} for a setting that the engine would refuse. */
    Plan<?> plan() {
        markouts.checkedSpans(match).forEach(span -> checkUnit("--at", span));
        boolean joins = within != null || between != null || match != Match.ALL;
        if (joins && shape.isGiven()) {
            throw Failure.usage(
                    "give one of --within, --between, --tumbling, --sliding, --session, --calendar and --rolling");
        }
        if (type != null && !joins) {
            throw Failure.usage("--type is for a join, which needs --within or --between");
        }
        if (payloadBytes != null && payloadBytes > MOST_PAYLOAD_BYTES) {
            throw Failure.usage("--payload can be 16M at most");
        }
        if (windowJoin || prevailing) {
            return windowJoin();
        }
        if (shape.isRolling()) {
            return rolling();
        }
        return joins
                ? join()
                : shape.isGiven()
                        ? window()
                        : common(Reorder.builder(), Dedup.EXACT).build();
    }

    private Join join() {
        Join.Builder join = common(Join.builder(), Dedup.EXACT).match(match);

        bounds().applyTo(join::between, nanoseconds());
        markouts.applyTo(join, nanoseconds());
        if (type != null) {
            join.type(type);
        }
        return (emit == null ? join : join.emit(emit)).build();
    }

    private Bounds bounds() {
        Bounds bounds = Bounds.of(between, within, match);
        List.of(bounds.upper(), bounds.lower()).forEach(span -> checkUnit(bounds.flag(), span));
        return bounds;
    }

    private WindowJoin windowJoin() {
        if (match != Match.ALL || type != null || shape.isGiven()) {
            throw Failure.usage("--window-join goes with --within or --between alone");
        }
        WindowJoin.Builder join = ranged(WindowJoin.builder()).prevailing(prevailing);
        bounds().applyTo(join::between, nanoseconds());
        return join.build();
    }

    private Rolling rolling() {
        Rolling.Builder rolling = ranged(Rolling.builder());
        shape.checkedSpans().forEach(span -> checkUnit("--rolling", span));
        shape.applyTo(rolling, nanoseconds());
        return rolling.build();
    }

    private <B extends RangePlan.Builder<B>> B ranged(B builder) {
        return common(builder, Dedup.EXACT)
                .emit(Objects.requireNonNullElse(emit, Emit.FINAL))
                .columns(ValueType.LONG)
                .aggregate(Aggregate.count(), Aggregate.sum(0));
    }

    private Window window() {
        Window.Builder window = common(Window.builder(), Dedup.NONE)
                .emit(Objects.requireNonNullElse(emit, Emit.FINAL))
                .columns(ValueType.LONG)
                .aggregate(Aggregate.count(), Aggregate.sum(0));
        shape.checkedSpans().forEach(span -> checkUnit("a window's", span));
        shape.applyTo(window, nanoseconds(), ZoneOffset.UTC);
        return window.build();
    }

    private <B extends Plan.Builder<B>> B common(B builder, Dedup usual) {
        if (lateness == null) {
            throw Failure.usage("give --lateness: without one, state grows until the input ends");
        }
        long span = length("--lateness", lateness);
        if (meanDelay() > span) {
            throw Failure.usage("--mean-delay is more than --lateness, so the average event would be refused");
        }
        return builder.lateness(span)
                .dedup(Objects.requireNonNullElse(dedup, usual))
                .maxPayloadBytes(Math.max(payloadBytes(), 64 << 10));
    }

    /** The scale of a run that has no files. */
    private static TimeScale nanoseconds() {
        return EventFile.survey(List.of(), List.of());
    }

    private static void checkUnit(String flag, TypedDuration span) {
        if (span.kind() == TypedDuration.Kind.BARE && span.amount().signum() != 0) {
            throw Failure.usage(flag + " " + span.text() + " needs a unit, such as " + span.text() + "ms");
        }
    }

    static long length(String flag, TypedDuration span) {
        if (span.amount().signum() < 0) {
            throw Failure.usage(flag + " cannot be negative");
        }
        checkUnit(flag, span);
        return TimeBase.NANOSECONDS.ticks(flag, span);
    }
}
