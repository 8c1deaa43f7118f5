package io.weir.pipeline;

import io.weir.Join;
import io.weir.PairCondition;
import io.weir.Reason;
import io.weir.Reorder;
import io.weir.Rolling;
import io.weir.Window;
import io.weir.WindowJoin;
import io.weir.internal.pipeline.JoinStage;
import io.weir.internal.pipeline.KeyColumns;
import io.weir.internal.pipeline.RangeStage;
import io.weir.internal.pipeline.ReorderStage;
import io.weir.internal.pipeline.RowCondition;
import io.weir.internal.pipeline.StageKind;
import io.weir.internal.pipeline.Vertex;
import io.weir.internal.pipeline.WindowStage;
import io.weir.tuple.Mapper;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Rows on their way through a pipeline that is being built. Each has columns, and a key, a time and an id. A method
 * returns a new table and leaves this one as it is, so a table may feed any number of others. A wrong name or type
 * throws {@link IllegalArgumentException} at once. Not for extending.
 *
 * <p>An operator is set through its usual builder, which already has the pipeline's time unit. Lateness, dedup and
 * sources belong to the inputs.
 */
public sealed class Table permits InputTable {
    final Pipeline.Builder builder;
    final Vertex node;

    Table(Pipeline.Builder builder, Vertex node) {
        this.builder = builder;
        this.node = node;
        builder.add(node);
    }

    /** {@return its columns} */
    public final Schema schema() {
        return node.schema();
    }

    /** {@return the columns that its key was made of} */
    public final Schema key() {
        return node.key;
    }

    /** {@return the rows that pass a test} Every shard calls it, for a retraction as for its row. */
    public final Table filter(Predicate<? super Tuple> test) {
        return new Table(builder, Vertex.Stepped.filter(node, Objects.requireNonNull(test, "test")));
    }

    /** {@return rows with other columns, and the same key, time and id} */
    public final Table map(Schema schema, Mapper mapper) {
        return new Table(builder, Vertex.Stepped.map(node, schema, Objects.requireNonNull(mapper, "mapper")));
    }

    /** {@return rows with only some columns} */
    public final Table select(String... columns) {
        Schema selected = KeyColumns.of(schema(), columns).schema();
        int[] positions = Arrays.stream(columns).mapToInt(schema()::indexOf).toArray();
        return map(selected, (from, to) -> {
            for (int i = 0; i < positions.length; i++) {
                to.set(i, from, positions[i]);
            }
            return true;
        });
    }

    /**
     * {@return these rows with more columns after their own}
     *
     * @param mappers is given the new table's schema. Its handles fit the mapper's second row, which already has the old
     *     columns, and not the first
     */
    public final Table extend(Schema added, Function<Schema, Mapper> mappers) {
        Schema longer = schema();
        for (int i = 0; i < added.names().size(); i++) {
            longer = longer.with(added.types().get(i), added.names().get(i));
        }
        return map(longer, new Extending(mappers.apply(longer)));
    }

    /** {@return the rows of this table and of others with the same columns, and keys of the same types} */
    public final Table union(Table... others) {
        List<Vertex> all = new ArrayList<>(List.of(node));
        for (Table other : others) {
            if (!other.schema().equals(schema())) {
                throw new IllegalArgumentException(
                        "a union needs the same columns, not (" + schema() + ") and (" + other.schema() + ")");
            }
            all.add(partner("a union", other));
        }
        return new Table(builder, new Vertex.Union(all));
    }

    /**
     * {@return these rows under another key} They move to the shard that owns it. With no columns, all rows have one key.
     * Absent values are equal to each other. A key of more than 255 bytes fails the engine.
     */
    public final Table keyBy(String... columns) {
        return new Table(builder, Vertex.Stepped.keyBy(node, KeyColumns.of(schema(), columns)));
    }

    /**
     * {@return these rows with a long column as their time} A row whose column is absent, or earlier than promised, is
     * refused as {@link Reason#LATE}.
     *
     * @param slack how far the column may be before the time that a row has now; negative if it is always after it
     */
    public final Table withTime(String column, long slack) {
        schema().longColumn(column);
        if (slack == Long.MIN_VALUE) {
            throw new IllegalArgumentException("slack must be above the least long");
        }
        return new Table(builder, Vertex.Stepped.withTime(node, schema().indexOf(column), slack));
    }

    /**
     * {@return the join of this table with another, by their keys} Its rows have this table's columns, then the other's as
     * {@code NAME.column}, then {@code NAME.at} if there are offsets. The columns of a missing side are absent.
     */
    public final Table join(String name, Table right, Consumer<Join.Builder> settings) {
        Vertex other = partner("the join " + name, right);
        return stage(
                name,
                () -> new JoinStage(name, builder.set(Join.builder(), settings).build(), node, other),
                List.of(node, other));
    }

    /**
     * As {@link #join(String, Table, Consumer)}, where only the pairs of rows that pass a test match. Unlike a filter after
     * the join, it leaves an outer row unmatched, and an as-of join picks among the pairs that pass.
     *
     * @param version as for a {@link PairCondition}, whose rules the test must keep
     */
    public final Table join(
            String name,
            Table right,
            Consumer<Join.Builder> settings,
            int version,
            BiPredicate<? super Tuple, ? super Tuple> test) {
        Objects.requireNonNull(test, "test");
        return join(name, right, settings.andThen(join -> {
            if (join.build().condition().isPresent()) {
                throw new IllegalArgumentException("a join has one condition: give a test or a PairCondition");
            }
            join.condition(new RowCondition(name, version, test, node, right.node));
        }));
    }

    /**
     * {@return a row for each window of each key} It has the key's columns, {@code start}, {@code end} and the aggregates. Its
     * time is the window's last instant.
     */
    public final Table window(String name, Consumer<Window.Builder> settings, Aggregates aggregates) {
        return stage(
                name,
                () -> new WindowStage(builder.set(Window.builder(), settings).build(), aggregates.measures, node),
                List.of(node));
    }

    /**
     * {@return each row of this table, with aggregates of the other's rows that have its key and are in its range} Its
     * time and id stay as they were.
     */
    public final Table windowJoin(
            String name, Table right, Consumer<WindowJoin.Builder> settings, Aggregates aggregates) {
        Vertex other = partner("the window join " + name, right);
        return stage(
                name,
                () -> new RangeStage(
                        name, builder.set(WindowJoin.builder(), settings).build(), aggregates.measures, node, other),
                List.of(node, other));
    }

    /**
     * {@return each row, with aggregates of its key's rows in a range that ends at its time} If the settings ask for the
     * previous row, its columns come before the aggregates, as {@code NAME.column}; they are absent in a key's first row.
     */
    public final Table rolling(String name, Consumer<Rolling.Builder> settings, Aggregates aggregates) {

        return stage(
                name,
                () -> new RangeStage(
                        name, builder.set(Rolling.builder(), settings).build(), aggregates.measures, node, node),
                List.of(node));
    }

    /** {@return each key's rows in order of time and id, once they are final} */
    public final Table reorder(String name) {
        return reorder(name, settings -> {});
    }

    /** As {@link #reorder(String)}, with settings. */
    public final Table reorder(String name, Consumer<Reorder.Builder> settings) {
        return stage(
                name,
                () -> new ReorderStage(builder.set(Reorder.builder(), settings).build(), node),
                List.of(node));
    }

    /** Sends these rows to the listener, under a name, and returns this table. */
    public final Table output(String name) {
        builder.claimOutput(name);
        builder.add(new Vertex.Output(name, node));
        return this;
    }

    private Table stage(String name, Supplier<StageKind<?>> kinds, List<Vertex> sources) {
        StageKind<?> kind;
        try {
            kind = kinds.get();
            kind.plan(unchanged -> {});
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the stage " + name + ": " + e.getMessage(), e);
        }
        builder.claim(name);
        return new Table(builder, new Vertex.Stage(name, kind, sources));
    }

    private Vertex partner(String what, Table other) {
        if (other.builder != builder) {
            throw new IllegalArgumentException(what + " needs tables of one pipeline");
        }
        if (!other.key().types().equals(key().types())) {
            throw new IllegalArgumentException(
                    what + " needs keys of the same types, not (" + key() + ") and (" + other.key() + ")");
        }
        return other.node;
    }

    private record Extending(Mapper added) implements Mapper {
        @Override
        public boolean map(Tuple from, MutableTuple to) {
            for (int i = 0; i < from.valueCount(); i++) {
                to.set(i, from, i);
            }
            return added.map(from, to);
        }

        @Override
        public Mapper fork() {
            return new Extending(added.fork());
        }
    }
}
