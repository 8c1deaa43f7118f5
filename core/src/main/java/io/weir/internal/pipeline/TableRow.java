package io.weir.internal.pipeline;

import io.weir.Bytes;
import io.weir.Key;
import io.weir.Message;
import io.weir.Op;
import io.weir.ValueType;
import io.weir.internal.bytes.Digits;
import io.weir.tuple.ColumnType;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Reads a row's columns by their types, wherever its bytes lie. Its key is only referred to. */
public abstract sealed class TableRow implements Tuple permits RowBuffer, RowView {
    final RowLayout layout;

    /** The row as a message, and a place for a key that it owns. */
    final Message message = new Message();

    private Key key = message.key();
    private long time;
    private long id;
    private int diff = 1;
    private String output = "";

    TableRow(RowLayout layout) {
        this.layout = layout;
    }

    /** A column's first byte: zero if it is absent, and otherwise one plus its scale. */
    abstract int markOf(int index);

    /** Eight bytes of a number, from an offset in it. */
    abstract long wordOf(int index, int offset);

    /** The column must be text or bytes, and present. */
    abstract Bytes contentsOf(int index);

    /** The columns in one array. The rest of that row is not this one's. */
    abstract RowBuffer flat();

    /** The row as the message that an input would take for it. It is valid as long as the row. */
    final Message asMessage() {
        return asPayload(message.op(diff > 0 ? Op.INSERT : Op.RETRACT)
                .key(key)
                .time(time)
                .id(id));
    }

    final Message asPayload(Message event) {
        RowBuffer flat = flat();
        return event.payload(flat.array(), 0, flat.length());
    }

    /** Sets one of a message's values to a column's. */
    final void copyValue(int index, Message event, int column) {
        int mark = markOf(index);
        ColumnType type = layout.types[index];
        if (mark == 0) {
            event.absent(column);
        } else if (type == ColumnType.LONG) {
            event.value(column, wordOf(index, 0));
        } else if (type == ColumnType.DECIMAL) {
            event.decimal(column, wordOf(index, Long.BYTES), wordOf(index, 0), mark - 1);
        } else {
            event.value(column, this, index);
        }
    }

    @Override
    public final Bytes bytes() {
        return flat().whole();
    }

    @Override
    public MutableTuple copy() {
        return copyInto(new RowBuffer(layout));
    }

    final RowBuffer copyInto(RowBuffer copy) {
        copy.fill(bytes()).head(diff, copy.message.key(key).key(), time, id).setOutput(output);
        return copy;
    }

    @Override
    public final boolean hasValue(int index) {
        return markOf(index) != 0;
    }

    @Override
    public final long longValue(int index) {
        return layout.types[index] == ColumnType.LONG ? wordOf(present(index), 0) : Tuple.super.longValue(index);
    }

    @Override
    public final double doubleValue(int index) {
        return layout.types[index] == ColumnType.DOUBLE
                ? Double.longBitsToDouble(wordOf(present(index), 0))
                : Digits.toDouble(unscaledHigh(index), unscaledLow(index), scale(index));
    }

    @Override
    public final int scale(int index) {
        return markOf(exact(index)) - 1;
    }

    @Override
    public final long unscaledLow(int index) {
        return wordOf(exact(index), 0);
    }

    @Override
    public final long unscaledHigh(int index) {
        return layout.types[exact(index)] == ColumnType.LONG ? wordOf(index, 0) >> 63 : wordOf(index, Long.BYTES);
    }

    @Override
    public final Bytes text(int index) {
        if (!RowLayout.varies(layout.types[index])) {
            throw new IllegalStateException(mismatch(index, "text or bytes"));
        }
        return contentsOf(present(index));
    }

    public final TableRow head(int diff, Key key, long time, long id) {
        this.diff = diff;
        this.time = time;
        this.id = id;
        // Storing a reference costs a collector's write barrier, and this one seldom changes.
        if (this.key != key) {
            this.key = key;
        }
        return this;
    }

    @SuppressWarnings("ReferenceEquality")
    public final void setOutput(String name) {
        if (output != name) {
            output = name;
        }
    }

    @Override
    public final int diff() {
        return diff;
    }

    @Override
    public final Key key() {
        return key;
    }

    @Override
    public final long time() {
        return time;
    }

    @Override
    public final long id() {
        return id;
    }

    @Override
    public final String output() {
        return output;
    }

    @Override
    public final Schema schema() {
        return layout.schema;
    }

    @Override
    public final int valueCount() {
        return layout.types.length;
    }

    @Override
    public final ValueType valueType(int index) {
        return hasValue(index) ? Types.valueType(layout.types[index]) : ValueType.ABSENT;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", diff > 0 ? "+(" : "-(", ")");
        for (int i = 0; i < layout.types.length; i++) {
            text.add(layout.schema.names().get(i) + "=" + (hasValue(i) ? describe(i) : "absent"));
        }
        return text.toString();
    }

    private String describe(int index) {
        return switch (layout.types[index]) {
            case LONG, DECIMAL -> decimalValue(index).toPlainString();
            case DOUBLE -> Double.toString(doubleValue(index));
            case TEXT -> text(index).toText();
            case BYTES -> HexFormat.of().formatHex(text(index).toByteArray());
        };
    }

    String mismatch(int index, String wanted) {
        return "the column " + layout.schema.names().get(index) + " is " + layout.types[index] + ", not " + wanted;
    }

    private int present(int index) {
        if (markOf(index) == 0) {
            throw new IllegalStateException(
                    "the column " + layout.schema.names().get(index) + " is absent in " + this);
        }
        return index;
    }

    private int exact(int index) {
        if (layout.types[index] != ColumnType.LONG && layout.types[index] != ColumnType.DECIMAL) {
            throw new IllegalStateException(mismatch(index, "a long or a decimal"));
        }
        return present(index);
    }
}
