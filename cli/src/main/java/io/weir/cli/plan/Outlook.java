package io.weir.cli.plan;

import io.weir.Dedup;
import io.weir.Plan;
import io.weir.cli.plan.report.Basis;
import io.weir.cli.plan.report.ReportSection;
import io.weir.cli.plan.report.ReportTable;
import io.weir.cli.plan.report.Value;
import io.weir.cli.plan.trial.Clocks;
import io.weir.cli.plan.trial.Disorder;
import io.weir.cli.plan.trial.StateHistory;
import io.weir.cli.plan.trial.StateWatch;
import io.weir.internal.pipeline.PipelineDefinition;
import io.weir.internal.plan.Definition;
import io.weir.internal.plan.Definitions;
import io.weir.internal.plan.RegularWindows;
import io.weir.internal.time.Times;
import io.weir.sizing.Sizing;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** Where the state of a recording would go if the stream went on as it did. */
final class Outlook {
    /** With a greater share of the keys first seen in the second half, new ones are taken to keep coming. */
    private static final double FEW_NEW_KEYS = 0.01;

    /** Ever new keys give a half. */
    private static final double MANY_NEW_KEYS = 0.25;

    private static final double LEAST_GROWTH = 1.05;
    private static final int USUAL_RUN_SECONDS = 3_600;
    private static final int LEAST_RECORDINGS_PER_RUN = 10;

    private final Plan<?> plan;
    private final Definition<?> definition;
    private final Clocks clocks;
    private final Disorder disorder;
    private final StateHistory history;
    private final TimeBase time;
    private final OptionalLong duration;
    private final long peakBytes;
    private final long lateness;

    /** How long an event's state lasts. */
    private final long horizon;

    /** The greatest age that any state could reach in the recording. */
    private final long seen;

    private final Optional<String> endlessBecause;
    private final double growth;

    Outlook(Plan<?> plan, LatenessStudy study, StateWatch state, TimeBase time, OptionalLong duration) {
        this.plan = plan;
        this.time = time;
        this.duration = duration;
        definition = Definitions.of(plan);
        clocks = study.clocks;
        disorder = study.disorder;
        history = state.history();
        peakBytes = state.peakBytes();
        boolean keysRecur = disorder.newKeyShare() <= FEW_NEW_KEYS;
        long byKey = plan.keyLateness().orElse(Long.MAX_VALUE);
        lateness = Math.min(plan.lateness().orElse(byKey), keysRecur ? byKey : Long.MAX_VALUE);
        horizon = Times.plus(lateness, definition.retention());
        seen = definition
                .regularWindows()
                .filter(windows -> windows.size() <= windows.slide())
                .map(this::longestPartOfOne)
                .orElse(clocks.duration());
        endlessBecause = whyEndless(keysRecur, state);
        growth = !isEndless() && seen < clocks.duration() ? history.steepestGrowth() : history.lateGrowth();
    }

    /** The peak to provide for. */
    long stateBytes() {
        return isGrowing() ? stateAfter(run()) : peakBytes;
    }

    boolean isGrowing() {
        return isEndless() ? growth > 0 : (double) stateAfter(horizon) > LEAST_GROWTH * (double) peakBytes;
    }

    ReportSection describe() {
        ReportSection section = new ReportSection("The state over time");
        section.measured("stillGrowing", "still growing at the end", Value.of(isGrowing()));
        section.extrapolated("levelsOff", "levels off", Value.of(!isEndless()));
        if (!isEndless()) {
            section.extrapolated("horizon", "an event is held for up to", time.exact(horizon));
        }
        if (isGrowing()) {
            section.extrapolated("projectedFor", "sized for a run of", time.exact(run()));
            section.extrapolated("projectedStateBytes", "peak state by then", Value.bytes(stateBytes()));
        }
        if (isEndless() || seen < horizon) {
            section.note(warning());
        }
        ReportTable table = section.table("overTime", "Through the recording", Basis.MEASURED)
                .column("elapsed", "event time")
                .chartedColumn("stateBytes", "state")
                .chartedColumn("arrivalRate", "rate")
                .asLines();
        double seconds = history.stepTicks() / (double) time.secondTicks();
        for (int step = 0; seconds > 0 && step < StateHistory.STEPS; step++) {
            table.row(
                    time.about((step + 1) * history.stepTicks()),
                    Value.bytes(history.peakBytes(step)),
                    Value.about((double) history.events(step) / seconds).followedBy(time.perSecond()));
        }
        return section;
    }

    private String warning() {
        String run = time.exact(run()).text();
        if (isEndless()) {
            return "The state will never level off: " + endlessBecause.orElseThrow() + ". "
                    + (isGrowing()
                            ? "The recommendation lasts for a run of " + run
                                    + (duration.isPresent() ? "." : "; --duration sets another.")
                            : "This recording is too small to show how fast it grows.");
        }
        return "The recording follows an event for " + time.about((double) seen).text()
                + " at most, and the job holds one for up to "
                + time.exact(horizon).text() + ". "
                + (isGrowing()
                        ? "The state has not levelled off, so the recommendation is extrapolated to " + run + "."
                        : "It shows no growth to extrapolate, but a longer one would be surer.");
    }

    private boolean isEndless() {
        return endlessBecause.isPresent();
    }

    private Optional<String> whyEndless(boolean keysRecur, StateWatch state) {
        if (horizon == Long.MAX_VALUE) {
            return Optional.of("the plan has no bound on how long it holds an event");
        }
        if (!keysRecur && plan.lateness().isEmpty()) {
            return Optional.of("new keys keep coming, and with no --lateness a key that falls silent is never sealed");
        }
        if ((!keysRecur && definition.keepsKeys()) || aStageKeepsNewKeys(state)) {
            return Optional.of("new keys keep coming, and the plan keeps some state of each for good");
        }
        return horizon <= seen / 4 && history.floorKeepsRising()
                ? Optional.of(
                        "it grew all through the recording, as it does behind a source that is silent or falls ever further back")
                : Optional.empty();
    }

    /** A stage may have other keys than the input has. */
    private boolean aStageKeepsNewKeys(StateWatch state) {
        return definition instanceof PipelineDefinition pipeline
                && pipeline.graph().stages().stream()
                        .anyMatch(stage -> Definitions.of(stage.kind().asked()).keepsKeys()
                                && Objects.requireNonNull(state.stages().get(stage.name()))
                                                .newKeyShare()
                                        >= MANY_NEW_KEYS);
    }

    private long run() {
        if (!isEndless()) {
            return Math.min(horizon, duration.orElse(horizon));
        }
        long recordings = time.roundUp(LEAST_RECORDINGS_PER_RUN * (double) clocks.duration());
        return duration.orElse(Math.max(USUAL_RUN_SECONDS * time.secondTicks(), recordings));
    }

    private long stateAfter(long ticks) {
        long age = isEndless() ? clocks.duration() : seen;
        if (ticks <= age) {
            return peakBytes;
        }
        double bytes = (double) peakBytes + growth * (double) (ticks - age);
        Optional<RegularWindows> windows = definition.regularWindows();
        if (!isEndless() && ticks == horizon && windows.isPresent() && disorder.newKeyShare() < MANY_NEW_KEYS) {
            // Each key gains a state at each slide, which the recording may be too short to show. Events that dedup
            // keeps go at each slide, so their trend says nothing of a longer window.
            boolean trendEnds = plan.dedup() != Dedup.NONE
                    && windows.get().size() > windows.get().slide();
            bytes = Math.max(trendEnds ? (double) peakBytes : bytes, (double)
                    Sizing.of(plan, disorder.traffic(source -> true)).stateBytes());
        }
        return (long) Math.min(bytes, (double) Provision.MOST_STATE_BYTES);
    }

    /** A recording seldom starts where a window does, and then has the end of one and the start of the next. */
    private long longestPartOfOne(RegularWindows windows) {
        long rest = Math.floorMod(windows.phase() - clocks.first(), windows.slide());
        return Math.min(clocks.duration(), Math.max(Times.plus(rest, lateness), clocks.duration() - rest));
    }
}
