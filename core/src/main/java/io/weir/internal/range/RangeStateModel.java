package io.weir.internal.range;

import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Join;
import io.weir.RangePlan;
import io.weir.Rolling;
import io.weir.Window;
import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.holistic.HolisticHolding;
import io.weir.internal.memory.PageCosts;
import io.weir.internal.operator.KeyedLog;
import io.weir.internal.sizing.Arrivals;
import io.weir.internal.sizing.Flow;
import io.weir.internal.sizing.Holding;
import io.weir.internal.sizing.KeyShape;
import io.weir.internal.sizing.Records;
import io.weir.internal.sizing.Runs;
import io.weir.internal.sizing.StateModel;
import io.weir.internal.window.WindowDefinition;
import java.util.List;

/** What is held: subjects until they are sealed, terms while a subject may have them in range, and the stacks. */
record RangeStateModel(RangePlan plan) implements StateModel {
    @Override
    public Holding holding(KeyShape shape, Arrivals arrivals) {
        Holding first = holding(0, shape, arrivals);
        return plan instanceof Rolling ? first : first.plus(holding(1, shape, arrivals));
    }

    @Override
    public Holding holding(int input, KeyShape shape, Arrivals arrivals) {
        Flow flow = arrivals.flow();
        boolean keepsLast = Ranges.keepsLast(plan);
        if (plan.lower() == Join.UNBOUNDED_PAST || plan.upper() == Join.UNBOUNDED_FUTURE) {
            throw new IllegalArgumentException("with an unbounded range, state grows until the input ends");
        }
        if (keepsLast && !flow.keysRecur()) {
            throw new IllegalArgumentException("each key's last event is kept, so state grows until the input ends");
        }
        boolean rolling = plan instanceof Rolling;
        Arrivals side = rolling ? arrivals : new Arrivals(flow.times(0.5), arrivals.lateness());
        double subjectAge = side.frontier() + (double) Math.max(plan.upper(), 0);
        double termAge = Math.max(side.frontier(), subjectAge - (double) plan.lower());
        if (keepsLast) {
            termAge += 1 / side.flow().ofKey(1);
        }
        int content = contentBytes(input, flow.payloadBytes());
        if (!rolling && input == 0) {
            return Holding.ofEvents(plan.dedup(), content, shape, side, subjectAge, 0.5, 1);
        }
        Holding stacks = stacks(shape, side.flow());
        if (shape.timeline(0) == null) {
            return Holding.ofEvents(plan.dedup(), content, shape, side, termAge, rolling ? 1 : 0.5, 1)
                    .plus(stacks)
                    .plus(holistic(shape, side, termAge));
        }
        Holding terms =
                lazyTerms(shape, side, termAge, rolling ? subjectAge : 0).plus(stacks);
        return rolling ? terms.plus(Holding.ofEvents(plan.dedup(), content, shape, side, subjectAge, 1, 1)) : terms;
    }

    /**
     * Terms whose subjects lie by time. They have only their values, and some stay until an insert needs their room.
     *
     * @param copiedAge up to this age they are copies of subjects, and are neither counted nor saved
     */
    private Holding lazyTerms(KeyShape shape, Arrivals terms, double age, double copiedAge) {
        int stride = shape.eventStride(1);
        double live = terms.flow().keysRecur() ? terms.ofKey(0, age) : 0;
        boolean isTree = Runs.depth(live, stride) > 1;
        double lingering = isTree ? KeyedLog.TREE_CLEANING_PERIOD / 2.0 : Math.sqrt(live);
        double heldAge = live == 0 ? age : age + lingering / terms.flow().ofKey(1);
        Holding run = Holding.ofRun(terms, isTree ? heldAge : age, stride, 1 / (1 + live), 1);
        double held = terms.events(heldAge);
        double copies = copiedAge == 0 ? 0 : terms.events(copiedAge);
        int values = contentBytes(0);
        double pages = run.runPages() + held * PageCosts.ofBlob(values);
        double saved = (held - copies)
                * (Records.ofNameByKey(terms.flow(), age, held / Math.max(1, run.keys())) + Records.bytes(values));
        return new Holding(
                        run.keys(),
                        terms.events(age) - copies,
                        0,
                        pages,
                        saved,
                        run.settles(),
                        run.runVisits(),
                        0,
                        List.of())
                .plus(holistic(shape, terms, heldAge));
    }

    @Override
    public int contentBytes(int input, int payloadBytes) {
        return plan instanceof Rolling ? contentBytes(payloadBytes) : input == 0 ? payloadBytes : contentBytes(0);
    }

    /** In a window join, half of the events have the values and half the payload. */
    @Override
    public int contentBytes(int payloadBytes) {
        StateModel window = new WindowDefinition(RangeDefinition.valuesOf(plan)).stateModel();
        return plan instanceof Rolling || payloadBytes == 0
                ? window.contentBytes(payloadBytes)
                : (window.contentBytes(0) + payloadBytes) / 2;
    }

    /** Each time is a slice of its own. */
    private Holding holistic(KeyShape shape, Arrivals terms, double age) {
        Aggregation aggregation = new Aggregation(RangeDefinition.valuesOf(plan));
        double events = terms.events(age);
        return HolisticHolding.of(aggregation, shape, plan.dedup() != Dedup.NONE, terms.keys(age), events, events);
    }

    private Holding stacks(KeyShape shape, Flow terms) {
        double inRange = terms.keysRecur() ? terms.ofKey((double) plan.upper() - (double) plan.lower() + 1) : 0;
        boolean slides = plan.emit() == Emit.FINAL;
        if (inRange <= (slides ? SlidingStacks.FEW_EVENTS : TwoStacks.FEW_EVENTS)
                || plan.aggregates().isEmpty()) {
            return Holding.NOTHING;
        }
        Window values = RangeDefinition.valuesOf(plan);
        double states = inRange / Stacks.spacing(new Aggregation(values).words());
        int stride = shape.stride("suffixes");
        // Keys that start together move their pivots together, so all may have a full stack at once.
        double pages = slides
                ? Runs.grown(states + 1, stride, 0)
                : Runs.grown(states / 4, stride, 0) + Runs.grown(states * 3 / 4, stride, 0);
        return Holding.ofRuns(0, (double) terms.keys() * pages, 0, 0, 1);
    }
}
