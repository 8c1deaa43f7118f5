package io.weir.internal.pipeline;

import io.weir.Aggregate;
import io.weir.Message;
import io.weir.ValueType;
import io.weir.Values;
import io.weir.Window;
import io.weir.internal.aggregate.AggregateFunction;
import io.weir.tuple.ColumnType;
import io.weir.tuple.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Some {@link NamedAggregate}s of one table, as an operator's value columns and aggregates. Immutable. */
public final class TableAggregates {
    private final List<NamedAggregate> measures;
    private final List<Aggregate> aggregates = new ArrayList<>();
    private final Schema table;

    /** By value column, the table's column. */
    private final int[] read;

    private final boolean reduces;

    public TableAggregates(List<NamedAggregate> measures, Schema table) {
        this.measures = List.copyOf(measures);
        this.table = table;
        List<String> used = measures.stream()
                .flatMap(measure -> measure.columns().stream())
                .distinct()
                .toList();
        read = used.stream().mapToInt(table::indexOf).toArray();
        for (NamedAggregate measure : measures) {
            aggregates.add(measure.of()
                    .apply(measure.columns().stream().mapToInt(used::indexOf).toArray()));
        }
        reduces = aggregates.stream().anyMatch(aggregate -> aggregate.reducer().isPresent());
    }

    public ValueType[] columns() {
        return Arrays.stream(read)
                .mapToObj(column -> Types.valueType(table.types().get(column)))
                .toArray(ValueType[]::new);
    }

    public Aggregate[] aggregates() {
        return aggregates.toArray(Aggregate[]::new);
    }

    /** The names of the columns that are read. */
    public List<String> names() {
        return Arrays.stream(read).mapToObj(table.names()::get).toList();
    }

    /** A schema with a column more for each measure. */
    public Schema after(Schema first) {
        Schema schema = first;
        for (int i = 0; i < measures.size(); i++) {
            schema = schema.with(
                    typeOf(measures.get(i), aggregates.get(i)), measures.get(i).name());
        }
        return schema;
    }

    /** Sets an event's values, and its payload if a reducer may read it. */
    public void write(TableRow row, Message event) {
        for (int i = 0; i < read.length; i++) {
            row.copyValue(read[i], event, i);
        }
        if (reduces) {
            row.asPayload(event);
        }
    }

    /**
     * Sets a row's columns from a position on.
     *
     * @param name says which row it is, if a sum overflows
     */
    public void read(Values results, RowBuffer row, int first, Function<RowBuffer, String> name) {
        for (int i = 0; i < aggregates.size(); i++) {
            try {
                row.set(first + i, results, i);
            } catch (ArithmeticException e) {
                boolean isLong = row.schema().types().get(first + i) == ColumnType.LONG;
                ArithmeticException named = new ArithmeticException(measures.get(i)
                                .name() + " overflows in "
                        + name.apply(row) + ": "
                        + (isLong ? "it passes 64 bits, so sum the column as a decimal" : "it passes 38 digits"));
                named.initCause(e);
                throw named;
            }
        }
    }

    private ColumnType typeOf(NamedAggregate measure, Aggregate aggregate) {
        try {
            // Any plan checks that its aggregates can read its columns, but knows them only by number.
            Window.builder().tumbling(1).columns(columns()).aggregate(aggregate).build();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    measure.name() + " cannot be worked out from " + measure.columns() + " of (" + table + "): "
                            + e.getMessage(),
                    e);
        }
        return switch (AggregateFunction.valueOf(aggregate.kind().name()).result()) {
            case LONG -> ColumnType.LONG;
            case DOUBLE -> ColumnType.DOUBLE;
            case AS_COLUMN -> table.types().get(read[aggregate.columns().get(0)]);
        };
    }
}
