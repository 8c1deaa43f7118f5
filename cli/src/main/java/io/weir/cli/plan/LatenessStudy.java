package io.weir.cli.plan;

import io.weir.Dedup;
import io.weir.Plan;
import io.weir.Reason;
import io.weir.cli.job.PipelineRecipe;
import io.weir.cli.plan.report.Basis;
import io.weir.cli.plan.report.ReportSection;
import io.weir.cli.plan.report.ReportTable;
import io.weir.cli.plan.report.Value;
import io.weir.cli.plan.trial.Clocks;
import io.weir.cli.plan.trial.Disorder;
import io.weir.cli.plan.trial.KeyCensus;
import io.weir.cli.plan.trial.Plans;
import io.weir.cli.plan.trial.Runner;
import io.weir.cli.plan.trial.Spread;
import io.weir.cli.plan.trial.StateWatch;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** How far out of order a recording is, and what each lateness would cost. */
final class LatenessStudy {
    /** A recording is a sample, so the recommended lateness is this much more than it needs. */
    private static final double MARGIN = 1.25;

    /** To be worth a mention, {@code keyLateness} must bring the delay or the state down to this share. */
    private static final double WORTHWHILE = 0.8;

    private static final int ROWS_IN_TEXT = 3;
    private static final int MOST_SOURCES = 100;

    final Clocks clocks;
    final Disorder disorder;

    private final Runner runner;
    private final Plan<?> given;
    private final TimeBase time;
    private final Labels names;
    private final long grain;
    private final long least;

    /** One plan's run, and the delays of its final rows. */
    private record Outcome(StateWatch run, Spread delays) {}

    LatenessStudy(Runner runner, TimeBase time, Labels names) throws IOException, InterruptedException {
        this.runner = runner;
        this.time = time;
        this.names = names;
        given = runner.recording().plan();
        clocks = Clocks.of(runner);
        disorder = Disorder.of(runner, given, clocks, time.secondTicks());
        grain = Math.min(clocks.grain(), time.ownUnitTicks());
        least = toGrain(disorder.lateness().greatest());
    }

    /** {@return the plan as given if it has a lateness, and otherwise with the one to recommend} */
    Plan<?> sizedPlan() {
        return given.lateness().isPresent() || given.keyLateness().isPresent() ? given : withLateness(recommended());
    }

    Value leastLateness() {
        return time.exact(least);
    }

    ReportSection describeStream() throws IOException, InterruptedException {
        ReportSection section = new ReportSection("The recording");
        Spread lateness = disorder.lateness();
        section.measured("rows", "rows", Value.count(lateness.count()));
        section.measured("duration", "event time covered", time.about((double) clocks.duration()));
        section.measured("keys", "keys", Value.count(disorder.distinctKeys()));
        section.measured("outOfOrder", "rows that need some lateness", Value.count(lateness.countAboveZero()));
        PipelineRecipe recipe = runner.recording().recipe();
        boolean named = (recipe == null ? given : recipe.inputs()).dedup() != Dedup.NONE;
        section.measured(
                "duplicates",
                "duplicates",
                named
                        ? Value.count(disorder.refused(Reason.DUPLICATE))
                        : new Value(names.isTrace() ? "dedup is off" : "needs --id", null));
        if (named) {
            section.measured("conflicts", "conflicts", Value.count(disorder.refused(Reason.CONFLICT)));
        }
        section.measured("wrongClocks", "wrong clock readings", Value.count(clocks.faults()));
        ReportTable percentiles = section.table("latenessPercentiles", "Lateness of the stream", Basis.MEASURED)
                .column("percentile", "share of rows")
                .chartedColumn("lateness", "lateness")
                .inText(0);
        for (double percent : lateness.greatest() == 0 ? new double[0] : new double[] {50, 90, 99, 99.9, 100}) {
            percentiles.row(Value.about(percent).followedBy("%"), time.about((double) lateness.percentile(percent)));
        }
        addSources(section);
        addKeys(section);
        addClocks(section);
        return section;
    }

    ReportSection compareLateness() throws IOException, InterruptedException {
        ReportSection section = new ReportSection("Lateness");
        section.measured("leastLateness", "least that loses nothing", leastLateness());
        // A query takes no key lateness.
        boolean byKey = runner.recording().recipe() == null;
        long leastByKey = byKey ? toGrain(Disorder.leastKeyLateness(runner, given)) : 0;
        if (byKey) {
            section.measured("leastKeyLateness", "least key lateness", time.exact(leastByKey));
        }
        ReportTable table = section.table("latenessValues", "What each value does", Basis.MEASURED)
                .column("lateness", "lateness")
                .chartedColumn("refused", "rows refused")
                .chartedColumn("medianDelay", "delay to final")
                .column("p99Delay", "p99 delay")
                .column("retractions", "retractions")
                .chartedColumn("peakStateBytes", "peak state");
        for (long lateness : candidates()) {
            Outcome outcome = outcomeOf(withLateness(lateness));
            table.row(
                    time.exact(lateness),
                    Value.count(outcome.run.late()),
                    delay(outcome.delays, 50),
                    delay(outcome.delays, 99),
                    Value.count(outcome.run.retractions()),
                    Value.bytes(outcome.run.peakBytes()));
            if (lateness == least && byKey) {
                weighKeyLateness(section, leastByKey, outcome);
            }
        }
        return section;
    }

    private void weighKeyLateness(ReportSection section, long leastByKey, Outcome without)
            throws IOException, InterruptedException {
        Outcome with = outcomeOf(Plans.with(given, OptionalLong.of(least), OptionalLong.of(leastByKey)));
        boolean sooner = without.delays.count() == 0
                ? with.delays.count() > 0
                : with.delays.percentile(50) < WORTHWHILE * (double) without.delays.percentile(50);
        boolean smaller = with.run.peakBytes() < WORTHWHILE * (double) without.run.peakBytes();
        boolean better = with.run.late() == 0 && (sooner || smaller);
        section.measured("keyLatenessIsBetter", "key lateness does better", Value.of(better));
        if (better) {
            section.note("With a key lateness of %s beside a lateness of %s, no row is refused, the delay to a final"
                            .formatted(
                                    time.exact(leastByKey).text(),
                                    leastLateness().text())
                    + " result is %s against %s, and the peak state is %s against %s."
                            .formatted(
                                    delay(with.delays, 50).text(),
                                    without.delays.count() == 0
                                            ? "a wait for the end of the recording"
                                            : delay(without.delays, 50).text(),
                                    Value.bytes(with.run.peakBytes()).text(),
                                    Value.bytes(without.run.peakBytes()).text()));
        }
    }

    /** Round values over the whole distribution, the user's own, and some with a margin. */
    private Set<Long> candidates() {
        Set<Long> values = new TreeSet<>(List.of(0L, least, recommended()));
        given.lateness().ifPresent(values::add);
        for (double percent : new double[] {25, 75, 95, 99}) {
            long value = time.roundUp(0.999 * (double) disorder.lateness().percentileAboveZero(percent));
            values.add(Math.min(least, toGrain(value)));
        }
        // The values that people try first: the two powers of ten below the least.
        double decade = Math.pow(10, Math.floor(Math.log10((double) least)));
        for (double value : least == 0 ? new double[0] : new double[] {decade / 10, decade}) {
            values.add(Math.min(least, toGrain(time.roundUp(value))));
        }
        // A recording that is in order says nothing of the live feed, so show what some lateness would cost.
        for (int parts : least == 0 ? new int[] {10_000, 1_000, 100} : new int[0]) {
            values.add(toGrain(time.roundUp((double) clocks.duration() / parts)));
        }
        return values;
    }

    private Plan<?> withLateness(long lateness) {
        return Plans.vary(runner.recording(), given, plan -> Plans.withLateness(plan, lateness));
    }

    private long recommended() {
        return Math.max(least, toGrain(time.roundUp(MARGIN * (double) least)));
    }

    private Outcome outcomeOf(Plan<?> plan) throws IOException, InterruptedException {
        StateWatch run = StateWatch.of(runner, plan, clocks);
        Plan<?> finalRows = Plans.withFinalRows(runner.recording(), plan);
        return new Outcome(run, (finalRows.equals(plan) ? run : StateWatch.of(runner, finalRows, clocks)).delays());
    }

    private void addSources(ReportSection section) {
        ReportTable table = spreadTable(section, "sources", "By source, the latest first", "source")
                .column("p99Lag", "p99 skew")
                .chartedColumn("greatestLag", "most skew")
                .inText(ROWS_IN_TEXT);
        disorder.sources().entrySet().stream()
                .sorted(Comparator.comparingLong(
                        source -> -source.getValue().lateness.greatest()))
                .limit(MOST_SOURCES)
                .forEach(source -> {
                    Spread lateness = source.getValue().lateness;
                    table.row(
                            names.source(source.getKey()),
                            Value.count(lateness.count()),
                            Value.count(lateness.countAboveZero()),
                            time.about((double) lateness.percentile(99)),
                            time.about((double) lateness.greatest()),
                            time.about((double) source.getValue().lag.percentile(99)),
                            time.about((double) source.getValue().lag.greatest()));
                });
    }

    private void addKeys(ReportSection section) {
        boolean keyed = disorder.distinctKeys() > 1;
        ReportTable largest =
                spreadTable(section, "largestKeys", "The largest keys", "key").inText(ROWS_IN_TEXT);
        for (KeyCensus.Entry key : keyed ? disorder.keys().largest() : List.<KeyCensus.Entry>of()) {
            largest.row(
                    names.key(key),
                    Value.count(key.lateness().count()),
                    Value.count(key.lateness().countAboveZero()),
                    time.about((double) key.lateness().percentile(99)),
                    time.about((double) key.lateness().greatest()));
        }
        ReportTable latest = section.table("latestKeys", "The latest keys", Basis.MEASURED)
                .column("key", "key")
                .chartedColumn("greatestLateness", "most lateness")
                .inText(0);
        for (KeyCensus.Entry key : keyed ? disorder.keys().latest() : List.<KeyCensus.Entry>of()) {
            latest.row(names.key(key), time.about((double) key.lateness().greatest()));
        }
    }

    private void addClocks(ReportSection section) throws IOException, InterruptedException {
        ReportTable table = section.table("clockFaults", "Wrong clocks", Basis.MEASURED)
                .column("source", "source")
                .column("row", "its row")
                .column("fault", "the clock is")
                .column("by", "by")
                .inText(ROWS_IN_TEXT);
        for (Clocks.Fault fault : clocks.examples()) {
            table.row(
                    names.source(fault.source()),
                    Value.count(fault.row()),
                    Value.of(fault.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ')),
                    time.about((double) fault.by()));
        }
        if (clocks.hasStrayAhead() && given.maxJump().isEmpty()) {
            long maxJump = toGrain(time.roundUp((double) clocks.strayDistance() / 2));
            Disorder guarded = Disorder.of(
                    runner,
                    Plans.vary(runner.recording(), given, plan -> Plans.withMaxJump(plan, maxJump)),
                    clocks,
                    time.secondTicks());
            long needed = toGrain(guarded.lateness().greatest());
            if (needed < least) {
                section.note("A reading that is far ahead makes the rows after it late. With --max-jump "
                        + time.exact(maxJump).text() + " the least lateness is "
                        + time.exact(needed).text() + "; plan again with that flag.");
            }
        }
    }

    private static ReportTable spreadTable(ReportSection section, String name, String title, String subject) {
        return section.table(name, title, Basis.MEASURED)
                .column(subject, subject)
                .chartedColumn("rows", "rows")
                .column("outOfOrder", "out of order")
                .column("p99Lateness", "p99 lateness")
                .chartedColumn("greatestLateness", "most lateness");
    }

    private Value delay(Spread delays, double percent) {
        return delays.count() == 0 ? new Value("at the end", null) : time.about((double) delays.percentile(percent));
    }

    /** Ticks may be finer than the data, and a lateness between two of its steps would only look odd. */
    private long toGrain(long span) {
        long over = span % grain;
        return over == 0 || span > Long.MAX_VALUE - grain ? span : span - over + grain;
    }
}
