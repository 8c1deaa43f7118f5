package io.weir.conformance.twin;

import static io.weir.conformance.twin.Times.UNBOUNDED;
import static io.weir.conformance.twin.Times.before;
import static io.weir.conformance.twin.Times.big;
import static io.weir.conformance.twin.Times.clamp;
import static java.math.BigInteger.ZERO;

import io.weir.Side;
import io.weir.conformance.trace.Output;
import io.weir.conformance.trace.Output.Item;
import io.weir.conformance.trace.Output.Joined;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.TracePlan;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** A nested loop. */
final class JoinTwin extends Twin {
    private final BigInteger lower;
    private final BigInteger upper;
    private final boolean leftIsOuter;
    private final boolean rightIsOuter;

    JoinTwin(TracePlan plan) {
        super(plan);
        lower = plan.lower().isPresent() ? big(plan.lower().getAsLong()) : UNBOUNDED.negate();
        upper = plan.upper().isPresent() ? big(plan.upper().getAsLong()) : UNBOUNDED;
        leftIsOuter = List.of("left", "full").contains(plan.type());
        rightIsOuter = List.of("right", "full").contains(plan.type());
    }

    @Override
    List<Output> rows(Object key, List<Step> live) {
        List<Step> lefts = live.stream().filter(e -> e.input() == Side.LEFT).toList();
        List<Step> rights = live.stream().filter(e -> e.input() == Side.RIGHT).toList();
        BigInteger frontier = watermarks.frontier(key);
        List<Output> rows = new ArrayList<>();
        for (Step left : lefts) {
            List<Step> matches = within(rights, left.time(), lower, upper);
            for (Step right : kept(matches)) {
                if (showsPair(left, right, frontier)) {
                    rows.add(new Joined(key, Item.of(left), Item.of(right)));
                }
            }
            if (leftIsOuter && matches.isEmpty() && showsUnmatched(left, frontier)) {
                rows.add(new Joined(key, Item.of(left), null));
            }
        }
        for (Step right : rights) {
            if (rightIsOuter
                    && within(lefts, right.time(), upper.negate(), lower.negate())
                            .isEmpty()
                    && showsUnmatched(right, frontier)) {
                rows.add(new Joined(key, null, Item.of(right)));
            }
        }
        return rows;
    }

    @Override
    BigInteger progressDelay() {
        return upper.max(ZERO).max(rightIsOuter ? lower.negate() : ZERO);
    }

    private static List<Step> within(List<Step> events, long time, BigInteger least, BigInteger most) {
        // Clamping loses nothing, because no event has the least or the greatest long as its time.
        long from = clamp(big(time).add(least));
        long to = clamp(big(time).add(most));
        List<Step> found = new ArrayList<>();
        for (Step event : events) {
            if (from <= event.time() && event.time() <= to) {
                found.add(event);
            }
        }
        return found;
    }

    private List<Step> kept(List<Step> matches) {
        if (matches.isEmpty() || plan.match().equals("all")) {
            return matches;
        }
        return List.of(matches.get(plan.match().equals("latest") ? matches.size() - 1 : 0));
    }

    private boolean showsPair(Step left, Step right, BigInteger frontier) {
        return !plan.emit().equals("final")
                || isSealed(left, frontier)
                || (plan.match().equals("all") && isSealed(right, frontier));
    }

    private boolean showsUnmatched(Step event, BigInteger frontier) {
        return isSealed(event, frontier) || (plan.emit().equals("speculative") && isOverdue(event));
    }

    private boolean isSealed(Step event, BigInteger frontier) {
        return before(big(event.time()).add(reach(event).max(ZERO)), frontier);
    }

    private boolean isOverdue(Step event) {
        Side other = event.input() == Side.LEFT ? Side.RIGHT : Side.LEFT;
        return before(big(event.time()).add(reach(event)), watermarks.soft(event.key(), other));
    }

    /** How much later than the event its last possible match is. */
    private BigInteger reach(Step event) {
        return event.input() == Side.LEFT ? upper : lower.negate();
    }
}
