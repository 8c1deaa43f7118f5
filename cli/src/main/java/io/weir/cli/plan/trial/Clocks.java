package io.weir.cli.plan.trial;

import io.weir.Message;
import io.weir.Op;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the sources' clocks did. A reading is <em>stray</em> if it is a hundred usual steps from the one before it and
 * the next one comes back. A clock was <em>set back</em> if it drops by ten usual steps and runs on from there.
 */
public final class Clocks {
    private static final int STRAY_STEPS = 100;
    private static final int SET_BACK_STEPS = 10;
    private static final int ROWS_TO_RUN_ON = 8;
    private static final int MOST_EXAMPLES = 10;
    private static final long NONE = Long.MIN_VALUE;
    private static final long COARSEST_GRAIN = 1_000_000_000;

    private final Spread steps = new Spread();
    private final List<Fault> examples = new ArrayList<>();
    private final @Nullable Track[] tracks;
    private long usualStep;
    private long grain = COARSEST_GRAIN;
    private long first = Long.MAX_VALUE;
    private long last = NONE;
    private long faults;
    private boolean strayAhead;

    /** What can be wrong with a clock. */
    public enum Kind {
        AHEAD,
        BEHIND,
        SET_BACK
    }

    /** One wrong reading. Its row is counted from one among the inserts of its source. */
    public record Fault(int source, long row, Kind kind, long by) {}

    /** One source. A reading is judged when the next one is known. */
    private static final class Track {
        long rows;
        long trusted = NONE;
        long pending = NONE;
        long newest = NONE;

        @Nullable
        Fault drop;
    }

    private Clocks(int sources) {
        tracks = new Track[sources];
    }

    public static Clocks of(Runner runner) throws IOException, InterruptedException {
        Clocks clocks = new Clocks(runner.recording().sources());
        runner.scan("steps in time", clocks::addStep);
        clocks.usualStep = Math.max(1, clocks.steps.percentileAboveZero(75));
        Arrays.fill(clocks.tracks, null);
        runner.scan("wrong clocks", clocks::judge);
        for (Track track : clocks.tracks) {
            if (track != null) {
                clocks.trust(track, track.pending);
            }
        }
        return clocks;
    }

    /** {@return the span of the readings that are not stray} */
    public long duration() {
        return Spread.past(last, first);
    }

    boolean isInFirstHalf(long time) {
        return Spread.past(time, first()) <= duration() / 2;
    }

    /** {@return the least reading that is not stray} */
    public long first() {
        return first;
    }

    /** {@return the greatest power of ten that every time is a multiple of} */
    public long grain() {
        return grain;
    }

    public long faults() {
        return faults;
    }

    public List<Fault> examples() {
        return examples;
    }

    public boolean hasStrayAhead() {
        return strayAhead;
    }

    /** {@return how far a reading must jump to be stray} */
    public long strayDistance() {
        return Math.min(usualStep, Long.MAX_VALUE / STRAY_STEPS) * STRAY_STEPS;
    }

    /** {@return the newest time seen, given what it was before a message} Stray readings past the end do not count. */
    public long advance(long now, Message message) {
        boolean tells = message.op() == Op.INSERT || message.op() == Op.ADVANCE;
        return tells && message.time() <= last && message.time() >= first ? Math.max(now, message.time()) : now;
    }

    private boolean addStep(int source, Message message) {
        if (message.op() == Op.INSERT) {
            Track track = trackOf(source);
            steps.add(track.pending == NONE ? 0 : distance(message.time(), track.pending));
            track.pending = message.time();
        }
        while (message.op() != Op.IDLE && message.op() != Op.FINISH && message.time() % grain != 0) {
            grain /= 10;
        }
        return true;
    }

    private boolean judge(int source, Message message) {
        if (message.op() != Op.INSERT) {
            return true;
        }
        Track track = trackOf(source);
        long jump = track.trusted == NONE ? 0 : distance(track.pending, track.trusted);
        if (jump > strayDistance() && distance(message.time(), track.trusted) < jump / 10) {
            strayAhead |= track.pending > track.trusted;
            add(new Fault(source, track.rows, track.pending > track.trusted ? Kind.AHEAD : Kind.BEHIND, jump));
        } else if (track.pending != NONE) {
            watchForSetBack(source, track, track.pending);
            trust(track, track.pending);
        }
        track.pending = message.time();
        track.rows++;
        return true;
    }

    private void watchForSetBack(int source, Track track, long time) {
        Fault drop = track.drop;
        if (time < track.trusted || time > track.newest) {
            boolean drops =
                    track.trusted == track.newest && Spread.past(track.newest, time) / SET_BACK_STEPS >= usualStep;
            track.drop = drops ? new Fault(source, track.rows, Kind.SET_BACK, Spread.past(track.newest, time)) : null;
        } else if (drop != null && track.rows - drop.row() >= ROWS_TO_RUN_ON) {
            add(drop);
            track.drop = null;
        }
    }

    private void trust(Track track, long time) {
        track.trusted = time;
        track.newest = Math.max(track.newest, time);
        first = Math.min(first, time);
        last = Math.max(last, time);
    }

    private void add(Fault fault) {
        if (faults++ < MOST_EXAMPLES) {
            examples.add(fault);
        }
    }

    private Track trackOf(int source) {
        Track track = tracks[source];
        if (track == null) {
            track = new Track();
            tracks[source] = track;
        }
        return track;
    }

    private static long distance(long time, long other) {
        return Spread.past(Math.max(time, other), Math.min(time, other));
    }
}
