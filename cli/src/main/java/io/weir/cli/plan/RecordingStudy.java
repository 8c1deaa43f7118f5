package io.weir.cli.plan;

import io.weir.Plan;
import io.weir.cli.plan.report.Basis;
import io.weir.cli.plan.report.ReportSection;
import io.weir.cli.plan.report.ReportTable;
import io.weir.cli.plan.report.Value;
import io.weir.cli.plan.trial.KeyCensus;
import io.weir.cli.plan.trial.LeastCap;
import io.weir.cli.plan.trial.Runner;
import io.weir.cli.plan.trial.Speed;
import io.weir.cli.plan.trial.StallGrowth;
import io.weir.cli.plan.trial.StallTrial;
import io.weir.cli.plan.trial.StateWatch;
import io.weir.cli.shell.Leftovers;
import io.weir.internal.sizing.Caps;
import io.weir.pipeline.Pipeline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;

/** Sizes a job by running the engine over its recording. */
final class RecordingStudy {
    private static final int MOST_STALLED_SOURCES = 3;

    private final Runner runner;
    private final TimeBase time;
    private final Labels names;
    private final Provision.Given given;
    private final double scale;
    private final long stallTicks;
    private final LatenessStudy lateness;
    private final Plan<?> plan;
    private final StateWatch state;
    private final Outlook outlook;
    private final NavigableMap<Long, Speed> speeds = new TreeMap<>();

    RecordingStudy(Runner runner, TimeBase time, Labels names, Provision.Given given, StudyOptions options)
            throws IOException, InterruptedException {
        this.runner = runner;
        this.time = time;
        this.names = names;
        this.given = given;
        scale = options.scale();
        stallTicks = options.stallTicks(time);
        OptionalLong duration = options.durationTicks(time);
        lateness = new LatenessStudy(runner, time, names);
        plan = lateness.sizedPlan();
        state = StateWatch.of(runner, plan, lateness.clocks);
        outlook = new Outlook(plan, lateness, state, time, duration);
    }

    List<ReportSection> run(Leftovers leftovers) throws IOException, InterruptedException {
        ReportSection stream = lateness.describeStream();
        ReportSection values = lateness.compareLateness();
        ReportSection memory = new ReportSection("Memory");
        LeastCap leastCap = findLeastCaps(memory);
        memory.measured(
                "snapshotBytes", "snapshot at the peak", Value.bytes(state.snapshotBytes(runner, plan, leftovers)));
        compareCaps(memory, leastCap.bytes());
        if (plan instanceof Pipeline pipeline) {
            StageTables.addTo(memory, pipeline, state, lateness.disorder);
        }
        ReportSection stall = new ReportSection("A stalled source");
        List<StallGrowth> growths = measureStalls(stall);
        ReportSection headroom = new ReportSection(
                "Headroom" + (scale == 1 ? "" : " at " + Value.about(scale).text() + " times the rate"));
        double factor = scale * (outlook.isGrowing() ? (double) outlook.stateBytes() / (double) state.peakBytes() : 1);
        long scaledState = Math.round(factor * (double) state.peakBytes());
        double gain = growths.stream()
                .mapToDouble(each -> each.within(stallTicks))
                .max()
                .orElse(0);
        long stalledState = (long) ((double) scaledState + scale * gain);
        // What every engine needs does not grow with the rate.
        long scaledCap = factor == 1
                ? leastCap.bytes()
                : Math.max(Caps.capFor(scaledState), (long) (factor * (double) (leastCap.bytes() - Caps.LEAST_BYTES)));
        Provision budget = Provision.of(given, scaledCap, stalledState, addHeadroom(headroom, scaledState));
        if (hasSeveralSources()) {
            stall.extrapolated(
                    "stalledStateBytes", "state after " + time.exact(stallTicks).text(), Value.bytes(stalledState));
            Advice.addDeadlines(
                    stall,
                    budget,
                    time,
                    scaledState,
                    bytes -> growths.stream()
                            .mapToDouble(each -> each.ticksToGain(bytes / scale))
                            .min()
                            .orElseThrow());
            stall.note("These are for the source and the moment that do most harm, with " + budget.flags()
                    + (scale == 1 ? "." : ", at the scaled rate."));
        }
        return List.of(
                stream,
                values,
                memory,
                outlook.describe(),
                stall,
                headroom,
                recommend(budget, scaledState, stalledState));
    }

    private LeastCap findLeastCaps(ReportSection section) throws IOException, InterruptedException {
        int shards = Objects.requireNonNullElse(given.shards(), 1);
        Plan<?> asGiven = runner.recording().plan();
        LeastCap sized = LeastCap.of(runner, plan, shards, state.peakBytes());
        if (asGiven.equals(plan)) {
            addLeastCap(section, "leastMemoryBytes", "least cap that needs no spill", sized);
        } else {
            long peakBytes = StateWatch.of(runner, asGiven, lateness.clocks).peakBytes();
            addLeastCap(
                    section,
                    "leastMemoryBytes",
                    "least cap, with no lateness",
                    LeastCap.of(runner, asGiven, shards, peakBytes));
            String chosen = time.exact(plan.lateness().orElseThrow()).text();
            addLeastCap(section, "leastMemoryBytesAtLateness", "least cap, lateness " + chosen, sized);
            section.note(
                    "No lateness was given, so the other figures from here on are for a lateness of " + chosen + ".");
        }
        section.measured("peakStateBytes", "peak state", Value.bytes(state.peakBytes()));
        return sized;
    }

    private static void addLeastCap(ReportSection section, String name, String label, LeastCap cap) {
        section.fact(name, label, Value.bytes(cap.bytes()), cap.tried() ? Basis.MEASURED : Basis.EXTRAPOLATED);
    }

    private void compareCaps(ReportSection section, long leastCapBytes) throws IOException, InterruptedException {
        long roomy = Math.max(leastCapBytes, Caps.capFor(state.peakBytes()));
        TreeSet<Long> caps = new TreeSet<>(List.of(roomy));
        for (int parts : new int[] {100, 10, 4, 2}) {
            caps.add(state.peakBytes() / parts / 1024 * 1024);
        }
        if (given.capBytes() != null) {
            caps.add(given.capBytes());
        }
        if (caps.removeIf(cap -> cap > Runner.mostCapBytes())) {
            caps.add(Runner.mostCapBytes());
            section.note("Larger caps do not fit this JVM's heap; JAVA_OPTS=-Xmx... raises it.");
        }
        ReportTable table = section.table("caps", "What each cap does, for one shard on this machine", Basis.MEASURED)
                .column("memoryBytes", "cap")
                .chartedColumn("spillBytes", "spill")
                .column("diskBytes", "on disk")
                .chartedColumn("hitRate", "page hit rate")
                .column("pageReadsPerEvent", "reads a row")
                .chartedColumn("eventsPerSecond", "rate")
                .column("medianLatencyNs", "latency")
                .column("p99LatencyNs", "p99 latency");
        for (long cap : caps.tailSet(Provision.LEAST_SPILLING_CAP_BYTES)) {
            Speed speed = Speed.of(runner, plan, cap);
            speeds.put(cap, speed);
            table.row(
                    Value.bytes(cap),
                    Value.bytes(speed.spillBytes()),
                    Value.bytes(speed.diskBytes()),
                    Value.share(speed.hitRate()),
                    Value.about(speed.readsPerEvent()),
                    Value.rate(speed.eventsPerSecond()),
                    Value.nanos((double) speed.medianNs()),
                    Value.nanos((double) speed.p99Ns()));
        }
    }

    /** The quietest sources leave the most to pile up. */
    private List<StallGrowth> measureStalls(ReportSection section) throws IOException, InterruptedException {
        if (!hasSeveralSources()) {
            section.note("There is one source, so a stall only stops the input: state does not grow, and the last"
                    + " results wait until the source is back.");
            return List.of();
        }
        ReportTable table = section.table("stalls", "Growth of the state", Basis.MEASURED)
                .column("source", "silent source")
                .chartedColumn("growthBytesPerSecond", "mean growth")
                .chartedColumn(
                        "stallGrowthBytes", "most in " + time.exact(stallTicks).text());
        List<StallGrowth> growths = new ArrayList<>();
        for (int source : lateness.disorder.sources().entrySet().stream()
                .sorted(Comparator.comparingLong(
                        each -> each.getValue().lateness.count()))
                .limit(MOST_STALLED_SOURCES)
                .map(Map.Entry::getKey)
                .toList()) {
            StallGrowth growth = StallTrial.of(runner, plan, lateness.clocks, source);
            double bytes = growth.mean() * (double) time.secondTicks();
            table.row(
                    names.source(source),
                    (bytes < 10 ? Value.about(bytes).followedBy(" B") : Value.bytes(Math.round(bytes)))
                            .followedBy(time.perSecond()),
                    Value.bytes(Math.round(growth.within(stallTicks))));
            growths.add(growth);
        }
        return growths;
    }

    /** Returns the shards to recommend. */
    private int addHeadroom(ReportSection section, long scaledState) {
        Basis scaled = scale == 1 ? Basis.MEASURED : Basis.EXTRAPOLATED;
        section.fact(
                "scaledStateBytes",
                "peak state",
                Value.bytes(scaledState),
                outlook.isGrowing() ? Basis.EXTRAPOLATED : scaled);
        if (!time.hasSeconds()) {
            section.note("The times have no unit, so the arrival rate is not known; give --time-unit.");
            return 1;
        }
        double rows = (double) runner.recording().events();
        double seconds = Math.max(1, (double) lateness.clocks.duration() / (double) time.secondTicks());
        double peakRate = scale * (double) lateness.disorder.busiestSecond();
        // A given cap holds a smaller share of the scaled state, and runs as a smaller cap does now.
        Map.Entry<Long, Speed> atCap = given.capBytes() == null
                ? speeds.lastEntry()
                : Objects.requireNonNullElse(
                        speeds.floorEntry((long) ((double) given.capBytes() / scale)), speeds.firstEntry());
        double served = atCap.getValue().eventsPerSecond();
        int shards = Provision.shardsFor(peakRate, served);
        section.fact("meanRate", "mean arrival rate", Value.rate(scale * rows / seconds), scaled);
        section.fact("peakRate", "in the busiest second", Value.rate(peakRate), scaled);
        section.fact("serviceRate", "one shard serves", Value.rate(served), scaled);
        section.extrapolated(
                "headroom",
                "headroom of one shard",
                Value.about(served / peakRate).followedBy(" times"));
        section.extrapolated("shardsNeeded", "shards needed", Value.count(shards));
        List<KeyCensus.Entry> largest = lateness.disorder.keys().largest();
        double hottest =
                largest.isEmpty() ? 0 : (double) largest.get(0).lateness().count() / rows;
        if (hottest * peakRate > Provision.MOST_UTILISATION * served) {
            section.note("One key has " + Value.share(hottest).text() + " of the rows, which is more than a shard can"
                    + " serve. A key stays on one shard, so more shards will not help it.");
            return (int) Math.min(shards, Math.ceil(1 / hottest));
        }
        return shards;
    }

    private ReportSection recommend(Provision budget, long scaledState, long stalledState) {
        ReportSection section = Advice.recommend(plan, budget, time, !names.isTrace());
        budget.addUse(section, scaledState, stalledState);
        if (outlook.isGrowing()) {
            section.note("The state was still growing when the recording ended, so these figures are for "
                    + Value.bytes(outlook.stateBytes()).text() + " of it, not the "
                    + Value.bytes(state.peakBytes()).text() + " that was measured.");
        }
        if (state.late() > 0) {
            section.note("The lateness that was given refuses "
                    + Value.count(state.late()).text() + " of the rows; "
                    + lateness.leastLateness().text() + " would refuse none.");
        } else if (lateness.disorder.lateness().greatest() == 0) {
            section.note("No row of this recording needs any lateness. If it was sorted after it was captured, the"
                    + " live feed will need some.");
        }
        if (budget.fullBytes() < scaledState) {
            section.note("The memory and spill that were given are less than the peak state, so rows may be refused.");
        }
        return section;
    }

    /** A pipeline's count of sources includes those that it could gain. */
    private boolean hasSeveralSources() {
        return (plan instanceof Pipeline pipeline
                        ? pipeline.inputs().size()
                        : runner.recording().sources())
                > 1;
    }
}
