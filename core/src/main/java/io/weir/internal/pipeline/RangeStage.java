package io.weir.internal.pipeline;

import io.weir.Bytes;
import io.weir.Event;
import io.weir.Message;
import io.weir.Plan;
import io.weir.RangePlan;
import io.weir.RangeRow;
import io.weir.Rolling;
import io.weir.Side;
import io.weir.WindowJoin;
import io.weir.internal.time.Times;
import io.weir.tuple.Schema;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A window join or a rolling window as a stage. Its rows have the first table's columns, then those of the previous
 * row under the stage's name if they are asked for, then the measures.
 */
public final class RangeStage implements StageKind<RangeRow> {
    private final RangePlan asked;
    private final TableAggregates measures;
    private final Rebuilder rebuilder;
    private final boolean showsPrevious;
    private final Schema key;
    private final RowLayout own;

    private final RowLayout layout;
    private final long shift;
    private final long delay;

    public RangeStage(String name, WindowJoin asked, List<NamedAggregate> aggregates, Vertex subjects, Vertex terms) {
        this(
                name,
                asked,
                (shift, settings) -> with(asked.toBuilder(), settings)
                        .between(Shifts.bound(asked.lower(), shift), Shifts.bound(asked.upper(), shift))
                        .build(),
                false,
                aggregates,
                subjects,
                terms);
    }

    public RangeStage(String name, Rolling asked, List<NamedAggregate> aggregates, Vertex subjects, Vertex terms) {
        this(
                name,
                asked,
                (shift, settings) -> with(asked.toBuilder(), settings).build(),
                asked.previous(),
                aggregates,
                subjects,
                terms);
    }

    /** In a rolling window, both tables are the same. */
    private RangeStage(
            String name,
            RangePlan asked,
            Rebuilder rebuilder,
            boolean showsPrevious,
            List<NamedAggregate> aggregates,
            Vertex subjects,
            Vertex terms) {
        if (!asked.columns().isEmpty() || !asked.aggregates().isEmpty()) {
            throw new IllegalArgumentException("a stage takes its columns and aggregates from Aggregates, by name");
        }
        this.asked = asked;
        measures = new TableAggregates(aggregates, terms.schema());
        this.rebuilder = rebuilder;
        this.showsPrevious = showsPrevious;
        key = subjects.key;
        own = subjects.layout;
        RowLayout events = showsPrevious ? new RowLayout(Types.joined(own.schema, name, own.schema)) : own;
        layout = new RowLayout(measures.after(events.schema));
        // Key watermarks move with the times.
        shift = asked.keyLateness().isEmpty() ? Shifts.of(asked.upper(), asked.upper(), subjects, terms) : 0;
        delay = Shifts.delay(asked.upper(), shift, subjects, terms);
    }

    @Override
    public RangePlan asked() {
        return asked;
    }

    @Override
    public RangePlan plan(Consumer<Plan.Builder<?>> decided) {
        return rebuilder.build(
                shift,
                builder -> decided.accept(builder.columns(measures.columns()).aggregate(measures.aggregates())));
    }

    @Override
    public RowLayout layout() {
        return layout;
    }

    @Override
    public long delay() {
        return delay;
    }

    @Override
    public long shift(int input) {
        return input == 0 ? shift : 0;
    }

    @Override
    public boolean takesBytes(int input) {
        return input == 0 && asked.sources(Side.RIGHT) > 0;
    }

    @Override
    public List<String> reads() {
        return measures.names();
    }

    @Override
    public long progressAt(long time) {
        return Times.due(time, -shift);
    }

    @Override
    public Translator<RangeRow> newTranslator() {
        return new Reader();
    }

    private static <B extends RangePlan.Builder<B>> B with(B builder, Consumer<RangePlan.Builder<?>> settings) {
        settings.accept(builder);
        return builder;
    }

    /** Builds the plan that was asked for again, with its subjects shifted and some more settings. */
    private interface Rebuilder {
        RangePlan build(long shift, Consumer<RangePlan.Builder<?>> settings);
    }

    private final class Reader implements Translator<RangeRow> {
        private final Bytes noPrevious = new RowBuffer(own).bytes();
        private final RowBuffer results = new RowBuffer(new RowLayout(measures.after(Schema.empty())));
        private final RowView made = showsPrevious
                ? new RowView(layout, own, own, results.layout)
                : new RowView(layout, own, results.layout);

        private final Function<RowBuffer, String> name = this::nameOf;

        private String nameOf(RowBuffer row) {
            return "the row" + RowNames.key(key, row.key()) + " at " + RowNames.time(asked, row.time());
        }

        @Override
        public TableRow read(RangeRow row) {
            Event subject = row.event();
            long time = row.time() - shift;
            results.head(row.diff(), row.key(), time, subject.id());
            measures.read(row, results, 0, name);
            made.show(0, subject.payload());
            if (showsPrevious) {
                made.show(1, row.hasPrevious() ? row.previous().payload() : noPrevious);
            }
            return made.show(showsPrevious ? 2 : 1, results.bytes()).head(row.diff(), row.key(), time, subject.id());
        }

        @Override
        public void write(int input, TableRow row, Message message) {
            if (!takesBytes(input)) {
                measures.write(row, message);
            }
            if (input == 0) {
                row.asPayload(message);
            }
        }
    }
}
