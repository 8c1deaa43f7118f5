package io.weir.internal.window;

import io.weir.Dedup;
import io.weir.Window;
import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.holistic.HolisticHolding;
import io.weir.internal.memory.PageCosts;
import io.weir.internal.sizing.Arrivals;
import io.weir.internal.sizing.Flow;
import io.weir.internal.sizing.Holding;
import io.weir.internal.sizing.KeyShape;
import io.weir.internal.sizing.Records;
import io.weir.internal.sizing.Runs;

/** What windows hold: each key's states, and with dedup the events themselves until they are late. */
final class WindowHolding {
    /** With dedup, in sessions and windows with early rows, one event in this many starts a state of its own. */
    private static final double EVENTS_PER_CHUNK = 16;

    /** Sums over ages take this many steps. */
    private static final int STEPS = 1_000;

    /** A key's events can be as close together as this share of the time for which it is held. */
    private static final double FINEST_STEP = 1e-12;

    private static final double LEAST_VARIANCE_WITH_SLACK = 4.0 / 9;

    private final Window window;
    private final int contentBytes;
    private final KeyShape shape;
    private final Arrivals arrivals;
    private final Flow flow;
    private final boolean sessions;
    private final boolean logged;

    /** The span whose events share a state. */
    private final double slice;

    /** The age of the oldest event that keeps a key. */
    private final double oldest;

    /** How many states a key has, given that it has any. */
    private record States(double mean, double variance) {}

    WindowHolding(Window window, int contentBytes, KeyShape shape, Arrivals arrivals) {
        this.contentBytes = contentBytes;
        this.window = window;
        this.shape = shape;
        this.arrivals = arrivals;
        flow = arrivals.flow();
        sessions = window.kind() == Window.Kind.SESSION;
        logged = window.dedup() != Dedup.NONE;
        // A size that is no whole number of slides cuts each slide in two.
        slice = switch (window.kind()) {
            case SESSION -> Math.max(1, (double) window.gap());
            case CALENDAR -> Math.max(1, Calendar.meanLength(window));
            case TUMBLING, SLIDING -> (double) window.slide() / (window.size() % window.slide() == 0 ? 1 : 2);
        };
        oldest = arrivals.frontier() + Math.max(slice, (double) window.size());
    }

    Holding holding() {
        double keys = keys();
        boolean slides = !sessions && window.size() > window.slide();
        boolean sliced = shape.has("slices");
        int stride = shape.stride(sliced ? "slices" : "chunks");
        double rows = Math.min(slides ? (double) window.size() / slice + 1 : 1, keys / (flow.rate() * slice));
        // The carry lies in the key's record, unless it is wide.
        double carries = shape.has("carry") ? arrivals.keys(oldest) * PageCosts.ofBlock(stride) : 0;
        Holding log = logged ? log() : Holding.NOTHING;

        // A session's late chunks are folded into the carry.
        double age = sessions && logged ? arrivals.frontier() : oldest;
        double holders = Math.max(Double.MIN_NORMAL, arrivals.keys(age));
        States states = !flow.keysRecur() ? new States(1, 0) : sessions && !logged ? countSessions() : countSlices(age);
        double splitRate = logged && !sliced ? 1 / EVENTS_PER_CHUNK : 0;
        double splits = log.events() * splitRate / holders;
        double length = states.mean + splits;
        double disorder = flow.keysRecur()
                ? Math.min(flow.disorder(), 2 * (double) flow.meanDelay() / slice + flow.disorder() * splitRate)
                : 0;
        double pages = sessions && !logged && SessionSample.suits(arrivals, slice, stride)
                ? SessionSample.pages(arrivals, slice, stride)
                : holders
                        * Runs.varying(
                                length + spareSessions(states),
                                states.variance + splits,
                                stride,
                                disorder,
                                turnover(slides));
        // A state whose events are held is not saved.
        double partials =
                !logged ? states.mean : sessions ? 1 : states.mean * Math.max(0, (double) window.size() - slice) / age;
        double saved = holders * partials * Records.ofPartial(slice, new Aggregation(window).words());
        double fills = window.fills() ? keys * Records.ofPartial(slice, 0) : 0;
        return log.plus(holistic())
                .plus(Holding.ofRuns(keys, pages + carries, saved + fills, rows, Runs.depth(length, stride)));
    }

    /** A key stays for as long as it may have empty windows to send. */
    private double keys() {
        if (!window.fills() || window.fillFor().isPresent()) {
            return arrivals.keys(oldest + (double) window.fillFor().orElse(0));
        }
        if (!flow.keysRecur()) {
            throw new IllegalArgumentException(
                    "with fill, keys that come and go stay until the input ends: use fillFor");
        }
        return (double) flow.keys();
    }

    /** A session keeps its elements however long it lasts, and it goes on while no gap is longer than the plan's. */
    private Holding holistic() {
        double keys = arrivals.keys(oldest);
        double slices = keys * (flow.keysRecur() ? countSlices(oldest).mean : 1);
        double earlier = sessions && flow.keysRecur() ? keys * Math.expm1(flow.ofKey(slice)) : 0;
        return HolisticHolding.of(
                new Aggregation(window), shape, logged, keys, slices, arrivals.events(oldest) + earlier);
    }

    private Holding log() {
        double past = sessions ? lateSpanOfSessions() : slice;

        return Holding.ofEvents(
                window.dedup(), contentBytes, shape, arrivals, arrivals.frontier() + past, 0, turnover(false));
    }

    /** Late events stay for as long as their chunk has one that is not, and a lull or the slice's end closes a chunk. */
    private double lateSpanOfSessions() {
        if (!flow.keysRecur()) {
            return 0;
        }
        double timely = arrivals.ofKey(0, arrivals.frontier());
        double inSlice = flow.ofKey(slice / 2);
        double events = 1 / (1 / EVENTS_PER_CHUNK + 1 / Math.expm1(timely));
        double late = events * -Math.expm1(-inSlice / events);
        return late * -Math.expm1(-Math.min(inSlice, timely)) / flow.ofKey(1);
    }

    /**
     * A key that outlives its sessions keeps room for the most that it has had at once. This is that room, where their
     * number varies too little for {@link Runs#varying} to allow any.
     */
    private double spareSessions(States states) {
        if (!sessions || logged || !flow.keysRecur() || states.variance >= LEAST_VARIANCE_WITH_SLACK) {
            return 0;
        }
        return Math.min(1, Math.sqrt(2 * arrivals.ofKey(0, oldest) * states.variance));
    }

    /** Slices seal on all keys at once, so what a run gains within one of them it has only grown by. */
    private double turnover(boolean slides) {
        return sessions || slides ? 1 : arrivals.frontier() / (arrivals.frontier() + slice);
    }

    /** The slices that have an event, at the moment before the oldest goes. */
    private States countSlices(double age) {
        double slices = Math.ceil(age / slice);
        double atOnce = Math.max(1, slices / STEPS);
        double mean = 0;
        double variance = 0;
        for (int step = 0; step < Math.min(slices, STEPS); step++) {
            double end = age - step * atOnce * slice;
            double chance = -Math.expm1(-arrivals.ofKey(Math.max(0, end - slice), end));
            mean += atOnce * chance;
            variance += atOnce * chance * (1 - chance);
        }
        double any = -Math.expm1(-arrivals.ofKey(0, age));
        return any == 0
                ? new States(1, 0)
                : new States(
                        Math.max(1, mean / any), Math.max(0, (variance + mean * mean) / any - Math.pow(mean / any, 2)));
    }

    /** A session ends at each event that no other has followed within the gap, of those that have arrived. */
    private States countSessions() {
        double ends = 0;
        double from = 0;
        for (int step = STEPS; step >= 0; step--) {
            double to = oldest * Math.pow(FINEST_STEP, (double) step / STEPS);
            double middle = (from + to) / 2;
            ends += arrivals.ofKey(from, to) * Math.exp(-arrivals.ofKey(Math.max(0, middle - slice), middle));
            from = to;
        }
        double any = -Math.expm1(-arrivals.ofKey(0, oldest));
        double mean = any == 0 ? 1 : Math.max(1, ends / any);
        // Ends are at least a gap apart, which makes their number steadier than that of random events.
        return new States(mean, (mean - 1) * Math.max(0, 1 - mean * slice / oldest));
    }
}
