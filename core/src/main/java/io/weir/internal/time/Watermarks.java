package io.weir.internal.time;

import static io.weir.internal.time.Times.END;
import static io.weir.internal.time.Times.START;

import io.weir.Plan;
import io.weir.Side;
import io.weir.WatermarkMode;
import io.weir.internal.time.WatermarkState.SourceState;
import io.weir.internal.time.WatermarkState.Status;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The source, input and stream watermarks, and the stream's frontier. Every shard keeps its own from the same messages,
 * so all agree without sharing anything. Sources are numbered through, the left input's first. Methods that take a
 * message return whether an input or the stream watermark moved.
 */
public final class Watermarks implements StreamGauges {
    private final int leftSources;
    private final boolean hasLateness;
    private final long lateness;
    private final boolean softFollowsStream;
    private final boolean manual;

    private final SourceClock[] sources;

    /** By input, the watermarks of its sources, with {@code END} for those that are not active. */
    private final Tournament[] active;

    private final long[] greatest = {START, START};
    private final long[] ofInput = {START, START};
    private final int[] unfinished;
    private long ofStream = START;
    private long frontier = START;
    private boolean hosted;
    private long softLead;

    /** An insert before this time is the latest yet, so one comparison keeps that record. */
    private long latenessRecordLine = START;

    private final AtomicLong publishedStream = new AtomicLong(START);
    private final AtomicLong greatestLateness = new AtomicLong();

    public Watermarks(Plan<?> plan) {
        leftSources = plan.sources(Side.LEFT);
        int rightSources = plan.sources(Side.RIGHT);
        hasLateness = plan.lateness().isPresent();
        lateness = plan.lateness().orElse(0);
        softFollowsStream = hasLateness || plan.keyLateness().isEmpty();
        manual = plan.watermarks() == WatermarkMode.MANUAL;
        sources = new SourceClock[leftSources + rightSources];
        Arrays.setAll(sources, source -> new SourceClock(plan));
        active = new Tournament[] {new Tournament(leftSources, START), new Tournament(rightSources, START)};
        unfinished = new int[] {leftSources, rightSources};
    }

    @Override
    public int inputOf(int source) {
        return (leftSources - 1 - source) >>> 31;
    }

    @Override
    public int indexInInput(int source) {
        return source - inputOf(source) * leftSources;
    }

    public long frontier() {
        return frontier;
    }

    /** The plan's, or zero if it has none. */
    public long lateness() {
        return lateness;
    }

    @Override
    public long leading() {
        return Math.max(greatest[0], greatest[1]);
    }

    /** The part of an input's soft watermark that all keys share. */
    public long soft(int input) {
        return softFollowsStream || frontier == END ? ahead(Math.max(ofInput[input], ofStream)) : START;
    }

    /** Leaves the sources to a host that has watermarks of its own: events move and wake none, but still move keys. */
    public void leaveSourcesToHost() {
        hosted = true;
    }

    /** For a stage whose watermarks are the frontiers of others: puts its guesses back where their watermarks are. */
    public void guessAheadBy(long span) {
        softLead = span;
    }

    /** The furthest that an insert from this source may raise its key's watermark. */
    public long ofSource(int source) {
        return hosted ? END : sources[source].watermark();
    }

    public boolean insertsMoveWatermarks() {
        return !manual;
    }

    public boolean isInputFinished(int input) {
        return unfinished[input] == 0;
    }

    public boolean onInsert(int source, long time) {
        if (time < latenessRecordLine) {
            greatestLateness.setOpaque(Times.distance(time, ofStream));
            latenessRecordLine = time;
        }
        return !hosted && sources[source].onInsert(time) && follow(source);
    }

    public boolean onRetract(int source) {
        return !hosted && sources[source].onRetract() && follow(source);
    }

    public boolean onAdvance(int source, long time) {
        return sources[source].onAdvance(time) && follow(source);
    }

    public boolean onIdle(int source) {
        return sources[source].onIdle() && follow(source);
    }

    public boolean onFinish(int source) {
        if (!sources[source].onFinish()) {
            return false;
        }
        unfinished[inputOf(source)]--;
        return follow(source);
    }

    public boolean isFinished(int source) {
        return sources[source].status() == Status.FINISHED;
    }

    @Override
    public WatermarkState save() {
        List<SourceState> saved = Arrays.stream(sources).map(SourceClock::save).toList();
        return new WatermarkState(ofStream, ofInput[0], ofInput[1], greatestLateness(), saved);
    }

    /** Takes on a saved state of the same plan, before any message. */
    public void restore(WatermarkState saved) {
        for (int source = 0; source < sources.length; source++) {
            SourceState state = saved.sources().get(source);
            int input = inputOf(source);
            sources[source].restore(state);
            greatest[input] = Math.max(greatest[input], state.watermark());
            active[input].set(indexInInput(source), sources[source].holdsAt());
            unfinished[input] -= state.status() == Status.FINISHED ? 1 : 0;
        }
        ofInput[0] = saved.leftInput();
        ofInput[1] = saved.rightInput();
        greatestLateness.set(saved.greatestLateness());
        setStream(saved.stream());
    }

    @Override
    public long publishedStream() {
        return publishedStream.getOpaque();
    }

    @Override
    public long greatestLateness() {
        return greatestLateness.getOpaque();
    }

    @Override
    public int slowestSource() {
        int input = active[0].least() <= active[1].least() ? 0 : 1;
        return active[input].least() == END ? -1 : input * leftSources + active[input].winner();
    }

    /** Takes in a change to one source. */
    private boolean follow(int source) {
        SourceClock clock = sources[source];
        int input = inputOf(source);
        greatest[input] = Math.max(greatest[input], clock.watermark());
        active[input].set(indexInInput(source), clock.holdsAt());
        return refresh(input);
    }

    private boolean refresh(int input) {
        long least = active[input].least();
        long inputCandidate = least == END ? greatest[input] : least;
        boolean moved = inputCandidate > ofInput[input];
        ofInput[input] = Math.max(ofInput[input], inputCandidate);

        long streamCandidate = Math.min(least, active[1 - input].least());
        if (streamCandidate == END && unfinished[0] + unfinished[1] > 0) {
            streamCandidate = Math.max(greatest[0], greatest[1]);
        }
        if (streamCandidate <= ofStream) {
            return moved;
        }
        setStream(streamCandidate);
        return true;
    }

    private void setStream(long watermark) {
        ofStream = watermark;
        frontier = hasLateness || watermark == END ? Times.behind(watermark, lateness) : START;
        latenessRecordLine = Times.behind(watermark, greatestLateness.getPlain());
        publishedStream.setOpaque(watermark);
    }

    private long ahead(long watermark) {
        return watermark == START || watermark == END ? watermark : Times.due(watermark, softLead);
    }
}
