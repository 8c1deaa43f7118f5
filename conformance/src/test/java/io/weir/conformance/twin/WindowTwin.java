package io.weir.conformance.twin;

import static io.weir.conformance.twin.Times.before;
import static io.weir.conformance.twin.Times.big;

import io.weir.Side;
import io.weir.conformance.trace.Output;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.TracePlan;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;

/** Puts each event into every window that holds it, and aggregates each window on its own. */
final class WindowTwin extends Twin {
    private final boolean sessions;
    private final BigInteger gap;
    private final BigInteger size;
    private final BigInteger slide;
    private final BigInteger offset;

    WindowTwin(TracePlan plan) {
        super(plan);
        sessions = plan.word("kind", "").equals("session");
        gap = big(plan.number("gap").orElse(0));
        size = big(plan.number("size").orElse(0));
        slide = big(plan.number("slide").orElse(size.longValueExact()));
        offset = big(plan.number("offset").orElse(0));
    }

    @Override
    boolean isLate(Step step) {
        if (sessions) {
            return super.isLate(step);
        }
        BigInteger earliestEnd = startsOfWindows(step.time()).get(0).add(size);
        return !before(watermarks.frontier(step.key()), earliestEnd);
    }

    @Override
    public boolean allows(long time) {
        if (sessions) {
            return super.allows(time) && fitsLong(big(time).add(gap));
        }
        return super.allows(time)
                && startsOfWindows(time).stream().allMatch(start -> fitsLong(start) && fitsLong(start.add(size)));
    }

    @Override
    List<Output> rows(Object key, List<Step> live) {
        Map<BigInteger, List<Step>> windows = new TreeMap<>();
        BigInteger sessionStart = null;
        Step previous = null;
        for (Step event : live) {
            if (previous == null || before(big(previous.time()).add(gap), big(event.time()))) {
                sessionStart = big(event.time());
            }
            previous = event;
            for (BigInteger start : sessions ? List.of(sessionStart) : startsOfWindows(event.time())) {
                windows.computeIfAbsent(start, unused -> new ArrayList<>()).add(event);
            }
        }
        List<Output> rows = new ArrayList<>();
        windows.forEach((start, events) -> {
            BigInteger end = sessions ? big(last(events).time()).add(gap) : start.add(size);
            if (isVisible(key, end)) {
                rows.add(aggregate(key, start, end, events));
            }
        });
        return rows;
    }

    @Override
    BigInteger progressDelay() {
        return BigInteger.ZERO;
    }

    /** Ascending. */
    private List<BigInteger> startsOfWindows(long time) {
        List<BigInteger> starts = new ArrayList<>();
        BigInteger start = big(time).subtract(big(time).subtract(offset).mod(slide));
        while (before(big(time), start.add(size))) {
            starts.add(0, start);
            start = start.subtract(slide);
        }
        return starts;
    }

    private boolean isVisible(Object key, BigInteger end) {
        if (plan.emit().equals("eager")) {
            return true;
        }
        BigInteger reached = watermarks.frontier(key);
        if (plan.emit().equals("speculative")) {
            reached = reached.max(watermarks.soft(key, Side.LEFT));
        }
        return before(end, reached) || (!sessions && end.equals(reached));
    }

    private static Output aggregate(Object key, BigInteger start, BigInteger end, List<Step> events) {
        LongSummaryStatistics values = events.stream().mapToLong(Step::value).summaryStatistics();
        return new Output.Aggregate(
                key,
                start.longValueExact(),
                end.longValueExact(),
                events.size(),
                events.stream().map(event -> big(event.value())).reduce(BigInteger.ZERO, BigInteger::add),
                values.getMin(),
                values.getMax(),
                events.get(0).value(),
                last(events).value());
    }

    private static Step last(List<Step> events) {
        return events.get(events.size() - 1);
    }

    private static boolean fitsLong(BigInteger time) {
        return time.bitLength() < Long.SIZE;
    }
}
