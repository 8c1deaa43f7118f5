package io.weir.internal.pipeline;

import io.weir.ValueType;
import io.weir.tuple.ColumnType;
import io.weir.tuple.Schema;

/** Columns' types as those of an operator's values. */
final class Types {
    private Types() {}

    static ValueType valueType(ColumnType type) {
        return switch (type) {
            case LONG -> ValueType.LONG;
            case DOUBLE -> ValueType.DOUBLE;
            case DECIMAL -> ValueType.DECIMAL;
            case TEXT, BYTES -> ValueType.TEXT;
        };
    }

    /** One table's columns, then another's under a name. */
    static Schema joined(Schema left, String name, Schema right) {
        Schema both = left;
        for (int i = 0; i < right.names().size(); i++) {
            both = both.with(right.types().get(i), name + "." + right.names().get(i));
        }
        return both;
    }
}
