package io.weir.sql.internal.plan;

import io.weir.sql.type.SqlType;
import io.weir.tuple.ColumnType;
import io.weir.tuple.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The tables that a query may read, by names that ignore case. */
public final class Catalog {
    private final Map<String, Entry> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /**
     * One table.
     *
     * @param typed false if only the time's type is known, and the others are stand-ins
     */
    public record Entry(String name, Schema schema, String time, List<SqlType> types, boolean typed) {
        public boolean isUntyped(int column) {
            return !typed && column != schema.indexOf(time);
        }

        public String describe() {
            return name + "(" + String.join(", ", schema.names()) + ")";
        }
    }

    public void add(String name, Schema schema, String time, Map<String, SqlType> declared) {
        add(name, schema, time, declared, true);
    }

    /** Adds a table of which only the names are known. */
    public void addUntyped(String name, Collection<String> columns, String time) {
        add(name, Schema.empty().withLong(columns.toArray(String[]::new)), time, Map.of(), false);
    }

    private void add(String name, Schema schema, String time, Map<String, SqlType> declared, boolean typed) {
        schema.longColumn(time);
        declared.keySet().forEach(schema::indexOf);
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<SqlType> types = new ArrayList<>();
        for (String column : schema.names()) {
            ColumnType held = schema.types().get(types.size());
            SqlType plain = switch (held) {
                case LONG -> column.equals(time) ? SqlType.TIMESTAMP : SqlType.BIGINT;
                case DOUBLE -> SqlType.DOUBLE;
                case DECIMAL -> SqlType.DECIMAL;
                case TEXT -> SqlType.VARCHAR;
                case BYTES -> SqlType.VARBINARY;
            };
            SqlType type = declared.getOrDefault(column, plain);
            if (type.columnType() != held || (column.equals(time) && type != plain)) {
                throw new IllegalArgumentException("the column " + column + " of " + name + " cannot be a " + type);
            } else if (!seen.add(column)) {
                throw new IllegalArgumentException(
                        "two columns of " + name + " are named " + column + ", if case is ignored");
            }
            types.add(type);
        }
        if (tables.putIfAbsent(name, new Entry(name, schema, time, List.copyOf(types), typed)) != null) {
            throw new IllegalArgumentException("two tables are named " + name);
        }
    }

    public @Nullable Entry find(String name) {
        return tables.get(name);
    }

    public Collection<Entry> tables() {
        return tables.values();
    }
}
