package io.weir.sql.internal.plan;

import io.weir.pipeline.InputTable;
import io.weir.pipeline.Table;
import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Logic;
import io.weir.sql.internal.expr.Program;
import io.weir.tuple.ColumnType;
import io.weir.tuple.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Adds the steps between two stages: at most one filter or map, and one change of key. */
record Steps(Clock clock) {
    /** A window's rows have these beside their key. */
    static final Set<String> WINDOW_COLUMNS = Set.of("start", "end");

    /** So many unused numbers are cheaper to hold than to map away. */
    private static final int MOST_SPARE_COLUMNS = 2;

    private static final int LONGEST_NAME = 48;

    /**
     * {@return the rows that pass some tests, with a column for each value}
     *
     * @param held whether a stage will keep them whole, so that other columns would take its room
     */
    Rows provide(Rows rows, List<Expr> tests, List<Expr> values, boolean held) {
        if (!rows.positions().keySet().containsAll(values) || (held && isWasteful(rows, values))) {
            return map(rows, tests, values);
        }
        int[] needed = tests.stream()
                .flatMap(test -> test.argumentsOf(Logic.PRESENT).stream())
                .filter(rows.positions()::containsKey)
                .mapToInt(rows::positionOf)
                .toArray();
        if (needed.length < tests.size()) {
            return map(rows, tests, values);
        }
        return tests.isEmpty()
                ? rows
                : rows.as(rows.table().filter(row -> {
                    for (int column : needed) {
                        if (!row.hasValue(column)) {
                            return false;
                        }
                    }
                    return true;
                }));
    }

    Rows map(Rows rows, List<Expr> tests, List<Expr> values) {
        List<Expr> distinct = values.stream().distinct().toList();
        return map(rows, tests, distinct, schemaOf(distinct));
    }

    Rows map(Rows rows, List<Expr> tests, List<Expr> values, Schema schema) {
        Table table = rows.table().map(schema, new Program(source(rows.table(), rows.positions()), tests, values));
        Map<Expr, Integer> positions = new HashMap<>();
        values.forEach(value -> positions.put(value, values.indexOf(value)));
        return new Rows(table, positions, rows.key());
    }

    /** The rows must have a column for each part of the key. */
    Rows keyBy(Rows rows, List<Expr> key) {
        if (key.equals(rows.key())) {
            return rows;
        }
        List<String> names = key.stream().map(rows::nameOf).toList();
        if (names.stream().distinct().count() == key.size() && names.stream().noneMatch(WINDOW_COLUMNS::contains)) {
            return new Rows(rows.table().keyBy(names.toArray(String[]::new)), rows.positions(), key);
        }
        // A key's columns need names of their own.
        List<Expr> values = new ArrayList<>(key);
        rows.positions().entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .filter(value -> !key.contains(value))
                .forEach(values::add);
        Rows renamed = map(rows, List.of(), values, schemaOf(values));
        String[] first = renamed.table().schema().names().subList(0, key.size()).toArray(String[]::new);
        return new Rows(renamed.table().keyBy(first), renamed.positions(), key);
    }

    Program.Source source(Table first, Map<Expr, Integer> positions) {
        return new Program.Source(
                positions, first.schema().names().size(), first instanceof InputTable input ? input.name() : "", clock);
    }

    static Schema schemaOf(List<? extends Expr> values) {
        Schema schema = Schema.empty();
        for (Expr value : values) {
            schema = schema.with(value.type().columnType(), freeName(value.toString(), schema.names()));
        }
        return schema;
    }

    /** {@return a name like this one, that neither these columns nor a window has} */
    static String freeName(String wanted, List<String> taken) {
        String stem = wanted.length() > LONGEST_NAME ? wanted.substring(0, LONGEST_NAME) + "..." : wanted;
        String name = stem;
        for (int i = 1; taken.contains(name) || WINDOW_COLUMNS.contains(name); i++) {
            name = stem + "_" + i;
        }
        return name;
    }

    private static boolean isWasteful(Rows rows, List<Expr> values) {
        List<Integer> used = values.stream().map(rows::positionOf).toList();
        List<ColumnType> spare = IntStream.range(0, rows.width())
                .filter(column -> !used.contains(column))
                .mapToObj(rows.table().schema().types()::get)
                .toList();
        return spare.size() > MOST_SPARE_COLUMNS || spare.contains(ColumnType.TEXT) || spare.contains(ColumnType.BYTES);
    }
}
