package io.weir.internal.range;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Listener;
import io.weir.RangePlan;
import io.weir.RangeRow;
import io.weir.Rolling;
import io.weir.Side;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.WindowJoin;
import io.weir.internal.memory.Hashes;
import io.weir.internal.operator.Operator;
import io.weir.internal.operator.Output;
import io.weir.internal.plan.AggregateSettings;
import io.weir.internal.plan.Code;
import io.weir.internal.plan.Definition;
import io.weir.internal.plan.MessageCheck;
import io.weir.internal.plan.Settings;
import io.weir.internal.sizing.StateModel;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import io.weir.internal.window.WindowChecks;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The window join and the rolling window. */
public record RangeDefinition(RangePlan plan) implements Definition<RangeRow> {
    public static WindowJoin readWindowJoin(Settings settings) {
        long[] bounds = settings.bounds("between");
        int[] sources = settings.sources(2);
        return readShared(settings, WindowJoin.builder())
                .between(bounds[0], bounds[1])
                .prevailing(settings.flag("prevailing"))
                .sources(sources[0], sources[1])
                .build();
    }

    public static Rolling readRolling(Settings settings) {
        return readShared(settings, Rolling.builder())
                .range(settings.number("range"))
                .previous(settings.flag("previous"))
                .sources(settings.sources(1)[0])
                .build();
    }

    private static <B extends RangePlan.Builder<B>> B readShared(Settings settings, B builder) {
        settings.optionalChoice("emit", Emit.class).ifPresent(builder::emit);
        return settings.readShared(builder)
                .columns(AggregateSettings.columns(settings))
                .aggregate(AggregateSettings.aggregates(settings));
    }

    /** A window with a plan's columns and aggregates, whose stored events and states are laid out as the plan's. */
    static Window valuesOf(RangePlan plan) {
        return Window.builder()
                .tumbling(1)
                .dedup(plan.dedup() == Dedup.LAST ? Dedup.LAST : Dedup.EXACT)
                .columns(plan.columns().toArray(ValueType[]::new))
                .aggregate(plan.aggregates().toArray(Aggregate[]::new))
                .build();
    }

    @Override
    public Operator create(Workspace workspace, Listener<RangeRow> listener) {
        return RangeOperator.create(workspace, plan, new Output<>(listener, workspace.tally()));
    }

    @Override
    public List<Code> code() {
        return AggregateSettings.code(plan.aggregates());
    }

    @Override
    public @Nullable String separator(String setting) {
        return setting.equals("between") ? "," : AggregateSettings.separator(setting);
    }

    @Override
    public Emit emit() {
        return plan.emit();
    }

    @Override
    public List<ValueType> columns() {
        return plan.columns();
    }

    @Override
    public List<Aggregate> aggregates() {
        return plan.aggregates();
    }

    @Override
    public boolean takesValues(Side side) {
        return side == Side.RIGHT || plan instanceof Rolling;
    }

    @Override
    public MessageCheck messageCheck() {
        return new WindowChecks(valuesOf(plan));
    }

    @Override
    public OptionalLong reach(Side side) {
        if (plan instanceof Rolling) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(side == Side.LEFT ? plan.upper() : -Math.max(plan.lower(), -Long.MAX_VALUE));
    }

    @Override
    public long rowId(RangeRow row, long keyHash) {
        return Hashes.of(row.event().id(), Hashes.of(row.time(), keyHash));
    }

    @Override
    public void checkRowsAreDistinct() {
        if (plan.canRetract() && plan.dedup() == Dedup.NONE) {
            throw new IllegalArgumentException("an upstream plan that can retract an event's row needs a dedup other"
                    + " than NONE: equal events would give rows that a retraction cannot tell apart");
        }
    }

    @Override
    public long retention() {
        return Times.plus(Math.max(plan.upper(), 0), Math.max(-Math.max(plan.lower(), -Long.MAX_VALUE), 0));
    }

    @Override
    public boolean keepsKeys() {
        return Ranges.keepsLast(plan);
    }

    @Override
    public StateModel stateModel() {
        return new RangeStateModel(plan);
    }
}
