package io.weir.internal.join;

import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.PageCosts;
import io.weir.internal.operator.KeyedLog;
import io.weir.internal.sizing.Arrivals;
import io.weir.internal.sizing.Flow;
import io.weir.internal.sizing.Holding;
import io.weir.internal.sizing.KeyShape;
import io.weir.internal.sizing.Records;
import io.weir.internal.sizing.Runs;
import io.weir.internal.sizing.StateModel;
import io.weir.internal.sizing.TimelineHolding;
import io.weir.internal.timeline.Timeline;
import java.util.Collections;
import java.util.List;

/** What a join holds: each side's events until they are sealed. */
record JoinStateModel(Join join) implements StateModel {
    @Override
    public Holding holding(KeyShape shape, Arrivals arrivals) {
        Flow flow = arrivals.flow();
        // An event has used up its own delay by the time it arrives.
        double wait = Math.max(0, arrivals.lateness() - (double) flow.meanDelay());
        Holding sides = ofInput(0, shape, flow, wait).plus(ofInput(1, shape, flow, wait));
        return withIds(sides, flow, arrivals);
    }

    @Override
    public Holding holding(int input, KeyShape shape, Arrivals arrivals) {
        Flow flow = arrivals.flow();
        double wait = Math.max(0, arrivals.lateness() - (double) flow.meanDelay());
        return withIds(ofInput(input, shape, flow, wait), flow.times(0.5), arrivals);
    }

    private Holding withIds(Holding sides, Flow flow, Arrivals arrivals) {
        if (!Holding.namesById(join.dedup())) {
            return sides;
        }
        Arrivals steady = new Arrivals(flow.stalled(0), arrivals.lateness());
        double age = sides.events() / flow.rate() + (double) flow.meanDelay();
        return sides.plus(Holding.ofRun(steady, age, PageCosts.BRANCH_STRIDE, 0, 1));
    }

    private Holding ofInput(int input, KeyShape shape, Flow flow, double wait) {
        boolean picksFreely = flow.keysRecur() && join.condition().isEmpty();
        boolean prevailing = picksFreely && (join.match() == Match.LATEST || join.match() == Match.NEAREST);
        boolean sealsOnMatch = picksFreely && (join.match() == Match.EARLIEST || join.match() == Match.NEAREST);
        if ((join.upper() == Join.UNBOUNDED_FUTURE && !sealsOnMatch)
                || (join.lower() == Join.UNBOUNDED_PAST && !prevailing)) {
            throw new IllegalArgumentException("with an unbounded join, state grows until the input ends");
        }
        double leastOffset =
                join.offsets().isEmpty() ? 0 : (double) join.offsets().get(0);
        double greatestOffset = join.offsets().isEmpty() ? 0 : (double) Collections.max(join.offsets());
        double ahead = (double) join.upper();
        if (sealsOnMatch) {
            // A left event waits only for its key's next right event.
            double from = join.match() == Match.EARLIEST ? (double) join.lower() : Math.max(0, (double) join.lower());
            ahead = Math.min(ahead, from + 1 / flow.ofKey(0.5));
        }
        double leftStay = wait + Math.max(ahead + greatestOffset, 0) + (double) flow.stall();
        double rightStay = wait + Math.max(-(double) join.lower() - leastOffset, 0);
        if (shape.timeline(0) != null && join.match() != Match.ALL) {
            // With no visit by key, a right event stays for the left events of every key.
            rightStay += Math.max(ahead + leastOffset, 0);
        }
        if (prevailing) {
            // Each key also keeps the newest right event behind the frontier, and the next until it is cleaned.
            rightStay = Math.min(rightStay, wait + Math.max(-leastOffset, 0) + 2 / flow.ofKey(0.5));
        }
        double left = flow.rate() / 2 * leftStay;
        double right = flow.rate() / 2 * rightStay;
        double keys = flow.keysRecur()
                ? (double) flow.keys() * -Math.expm1(-(left + right) / (double) flow.keys())
                : flow.rate() / flow.eventsPerKey() * Math.max(leftStay, rightStay);
        return ofSide(shape, flow, input, input == 0 ? left : right, keys);
    }

    private Holding ofSide(KeyShape shape, Flow flow, int input, double events, double keys) {
        int content = flow.payloadBytes();
        Timeline.Uses uses = shape.timeline(input);
        if (uses != null) {
            double width = (double) join.upper() - (double) join.lower() + 1;
            double partners =
                    uses.span().isEmpty() ? 0 : flow.keysRecur() ? flow.ofKey(width) / 2 : flow.eventsPerKey() / 4;
            return new TimelineHolding(uses, flow, content, flow.rate() / 2, events, keys, partners).holding();
        }
        int stride = shape.eventStride(input);
        double mean = flow.keysRecur() ? events / (double) flow.keys() : flow.eventsPerKey() / 2;
        double saved = events * (Records.ofNameByKey(flow, 2 * events / flow.rate(), mean) + Records.bytes(content));
        if (!flow.keysRecur()) {
            double pages = keys * Runs.grown(mean, stride, 0);
            return new Holding(keys, events, events, pages, saved, 0.5 / flow.eventsPerKey(), 1, 0, List.of());
        }
        double disorder = flow.disorder() / 2;
        // An as-of join cleans a tree only now and then, so as many needless events as came meanwhile are still in it.
        boolean lingers = input == 1 && join.match() != Match.ALL && Runs.depth(mean, stride) > 1;
        double needless = lingers ? KeyedLog.TREE_CLEANING_PERIOD - 1 : 0;
        double pages = (double) flow.keys()
                * (input == 0 && flow.stall() > 0
                        ? Runs.grown(mean, stride, disorder)
                        : Runs.flowing(mean + needless, stride, disorder));
        boolean outer = join.type() == JoinType.FULL || join.type() == (input == 0 ? JoinType.LEFT : JoinType.RIGHT);
        boolean lazy = join.emit() != Emit.FINAL && !outer && join.match() == Match.ALL;
        // A lazy run is cleaned only when it is full, so some of its spare room holds sealed events.
        double spare = Math.max(0, pages * Blocks.MOST_WORDS / stride - events);
        double lingering =
                lazy ? Math.min(0.6 * spare, Math.min(events, keys * Blocks.MOST_WORDS / stride)) : keys * needless;
        return new Holding(
                keys, events, events + lingering, pages, saved, lazy ? 0 : 0.5, Runs.depth(mean, stride), 0, List.of());
    }
}
