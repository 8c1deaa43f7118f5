package io.weir.internal.pipeline;

import io.weir.Bytes;
import io.weir.Key;
import io.weir.Message;
import io.weir.Op;
import io.weir.ValueType;
import io.weir.Values;
import io.weir.internal.bytes.Digits;
import io.weir.internal.bytes.Utf8;
import io.weir.tuple.ColumnType;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A row in an array of its own, as a {@link RowLayout} has it. Its key is only referred to. */
public final class RowBuffer implements MutableTuple {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final RowLayout layout;
    private final @Nullable InputShape input;
    private final RowSlice[] slices;
    private final RowSlice whole = new RowSlice(this);

    /** The row as a message, and a place for a key that it owns. */
    private final Message message = new Message();

    private byte[] array;
    private byte[] scratch = {};
    private int length;
    private Key key = message.key();
    private long time;
    private long id;
    private int diff = 1;
    private String output = "";

    public RowBuffer(RowLayout layout) {
        this(layout, null);
    }

    RowBuffer(RowLayout layout, @Nullable InputShape input) {
        this.layout = layout;
        this.input = input;
        length = layout.fixedBytes;
        array = new byte[length + 64];
        slices = new RowSlice[layout.ends.length];
        Arrays.setAll(slices, unused -> new RowSlice(this));
    }

    public RowBuffer head(int diff, Key key, long time, long id) {
        this.diff = diff;
        this.time = time;
        this.id = id;
        // Storing a reference costs a collector's write barrier, and this one seldom changes.
        if (this.key != key) {
            this.key = key;
        }
        return this;
    }

    RowBuffer headOf(Tuple row) {
        return head(row.diff(), row.key(), row.time(), row.id());
    }

    @SuppressWarnings("ReferenceEquality")
    public void setOutput(String name) {
        if (output != name) {
            output = name;
        }
    }

    /** Takes on bytes that are known to be a row's. */
    public RowBuffer fill(Bytes bytes) {
        resize(bytes.length());
        bytes.copyTo(array, 0);
        return this;
    }

    public void fill(byte[] bytes, int offset, int count) {
        resize(count);
        System.arraycopy(bytes, offset, array, 0, count);
    }

    /** Takes on the columns of two rows, which together have this one's types. */
    void concat(RowBuffer left, RowBuffer right) {
        concat(left.bytes(), left.layout, right.bytes());
    }

    /** As the other form, from two rows' bytes. Each is copied once, and then the parts in the middle change places. */
    void concat(Bytes left, RowLayout leftLayout, Bytes right) {
        int leftFixed = leftLayout.fixedBytes;
        int leftContents = left.length() - leftFixed;
        int total = left.length() + right.length();
        resize(total + leftContents);
        left.copyTo(array, 0);
        right.copyTo(array, left.length());
        if (leftContents > 0) {
            System.arraycopy(array, leftFixed, array, total, leftContents);
            System.arraycopy(array, left.length(), array, leftFixed, layout.fixedBytes - leftFixed);
            System.arraycopy(array, total, array, layout.fixedBytes, leftContents);
            moveEnds(leftLayout.ends.length, leftContents);
        }
        length = total;
    }

    byte[] array() {
        return array;
    }

    int length() {
        return length;
    }

    /** The column must be text or bytes, and present. */
    void textAsKey(int index, Message message) {
        int start = startOf(layout.ranks[index]);
        message.key(array, layout.fixedBytes + start, intAt(layout.offsets[index] + 1) - start);
    }

    /** Sets one of a message's values to a column's. */
    void copyValue(int index, Message message, int column) {
        int at = layout.offsets[index];
        ColumnType type = layout.types[index];
        if (array[at] == 0) {
            message.absent(column);
        } else if (type == ColumnType.LONG) {
            message.value(column, longAt(at + 1));
        } else if (type == ColumnType.DECIMAL) {
            message.decimal(column, longAt(at + 1 + Long.BYTES), longAt(at + 1), array[at] - 1);
        } else {
            message.value(column, this, index);
        }
    }

    int intAt(int offset) {
        return (int) INT.get(array, offset);
    }

    long longAt(int offset) {
        return (long) LONG.get(array, offset);
    }

    @Override
    public int diff() {
        return diff;
    }

    @Override
    public Key key() {
        return key;
    }

    @Override
    public long time() {
        return time;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public String output() {
        return output;
    }

    @Override
    public Schema schema() {
        return layout.schema;
    }

    @Override
    public Bytes bytes() {
        return whole.at(0, length);
    }

    @Override
    public MutableTuple copy() {
        RowBuffer copy = new RowBuffer(layout, input).fill(bytes());
        copy.output = output;
        return copy.head(diff, copy.message.key(key).key(), time, id);
    }

    @Override
    public int valueCount() {
        return layout.types.length;
    }

    @Override
    public boolean hasValue(int index) {
        return array[layout.offsets[index]] != 0;
    }

    @Override
    public ValueType valueType(int index) {
        return hasValue(index) ? Types.valueType(layout.types[index]) : ValueType.ABSENT;
    }

    @Override
    public long longValue(int index) {
        return layout.types[index] == ColumnType.LONG ? longAt(valueAt(index)) : MutableTuple.super.longValue(index);
    }

    @Override
    public double doubleValue(int index) {
        return layout.types[index] == ColumnType.DOUBLE
                ? Double.longBitsToDouble(longAt(valueAt(index)))
                : Digits.toDouble(unscaledHigh(index), unscaledLow(index), scale(index));
    }

    @Override
    public int scale(int index) {
        return array[exactAt(index) - 1] - 1;
    }

    @Override
    public long unscaledLow(int index) {
        return longAt(exactAt(index));
    }

    @Override
    public long unscaledHigh(int index) {
        int at = exactAt(index);
        return layout.types[index] == ColumnType.LONG ? longAt(at) >> 63 : longAt(at + Long.BYTES);
    }

    @Override
    public Bytes text(int index) {
        if (!RowLayout.varies(layout.types[index])) {
            throw new IllegalStateException(mismatch(index, "text or bytes"));
        }
        int start = startOf(layout.ranks[index]);
        return slices[layout.ranks[index]].at(layout.fixedBytes + start, intAt(valueAt(index)) - start);
    }

    @Override
    public void clear() {
        length = layout.fixedBytes;
        Arrays.fill(array, 0, length, (byte) 0);
    }

    @Override
    public void setAbsent(int index) {
        int at = layout.offsets[index];
        if (RowLayout.varies(layout.types[index])) {
            makeRoom(index, 0);
            array[at] = 0;
        } else {
            Arrays.fill(array, at, at + 1 + RowLayout.widthOf(layout.types[index]), (byte) 0);
        }
    }

    @Override
    public void setLong(int index, long value) {
        LONG.set(array, mark(index, ColumnType.LONG, 0), value);
    }

    @Override
    public void setDouble(int index, double value) {
        LONG.set(array, mark(index, ColumnType.DOUBLE, 0), Double.doubleToLongBits(value));
    }

    @Override
    public void setDecimal(int index, long unscaledHigh, long unscaledLow, int scale) {
        if (scale < 0 || scale > MAX_SCALE) {
            throw new IllegalArgumentException("a decimal's scale must be from 0 to " + MAX_SCALE + ", not " + scale);
        }
        int at = mark(index, ColumnType.DECIMAL, scale);
        LONG.set(array, at, unscaledLow);
        LONG.set(array, at + Long.BYTES, unscaledHigh);
    }

    @Override
    public void setText(int index, CharSequence text) {
        int count = text.length();
        int start = makeRoom(index, count);
        int all = 0;
        for (int i = 0; i < count; i++) {
            char next = text.charAt(i);
            array[start + i] = (byte) next;
            all |= next;
        }
        // Nearly all text is ASCII, and is done in that one pass.
        if (all >= 0x80) {
            setAbsent(index);
            start = makeRoom(index, Utf8.length(text));
            Utf8.encode(text, array, start);
        }
    }

    @Override
    public void setBytes(int index, Bytes bytes) {
        int count = bytes.length();
        if (bytes instanceof RowSlice slice && slice.isOf(this)) {
            // Making room would move them.
            scratch = scratch.length < count ? new byte[2 * count] : scratch;
            bytes.copyTo(scratch, 0);
            setBytes(index, scratch, 0, count);
        } else {
            int start = makeRoom(index, count);
            bytes.copyTo(array, start);
        }
    }

    @Override
    public void setBytes(int index, byte[] bytes, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, bytes.length);
        int start = makeRoom(index, count);
        System.arraycopy(bytes, offset, array, start, count);
    }

    @Override
    public void set(int index, Values source, int from) {
        if (!source.hasValue(from)) {
            setAbsent(index);
            return;
        }
        switch (layout.types[index]) {
            case LONG -> setLong(index, source.longValue(from));
            case DOUBLE -> setDouble(index, source.doubleValue(from));
            case DECIMAL -> setDecimal(index, source.unscaledHigh(from), source.unscaledLow(from), source.scale(from));
            case TEXT, BYTES -> setBytes(index, source.text(from));
        }
    }

    @Override
    public void load(Bytes bytes) {
        layout.check(bytes);
        fill(bytes);
    }

    @Override
    public Message toMessage(long id) {
        if (input == null) {
            throw new IllegalStateException("only a row from an input's newRow() can be sent");
        }
        time = longValue(input.timeColumn());
        this.id = id;
        input.key().encode(this, message);
        return message.op(Op.INSERT).time(time).id(id).payload(array, 0, length);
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

    private int valueAt(int index) {
        int at = layout.offsets[index];
        if (array[at] == 0) {
            throw new IllegalStateException(
                    "the column " + layout.schema.names().get(index) + " is absent in " + this);
        }
        return at + 1;
    }

    private int exactAt(int index) {
        if (layout.types[index] != ColumnType.LONG && layout.types[index] != ColumnType.DECIMAL) {
            throw new IllegalStateException(mismatch(index, "a long or a decimal"));
        }
        return valueAt(index);
    }

    /** Marks a column as present, and returns where its value goes. */
    private int mark(int index, ColumnType type, int scale) {
        if (layout.types[index] != type) {
            throw new IllegalArgumentException(mismatch(index, type.name()));
        }
        array[layout.offsets[index]] = (byte) (1 + scale);
        return layout.offsets[index] + 1;
    }

    /** Gives a text or bytes column a new length, and returns where it starts. The array may be another afterwards. */
    private int makeRoom(int index, int count) {
        if (!RowLayout.varies(layout.types[index])) {
            throw new IllegalArgumentException(mismatch(index, "text or bytes"));
        }
        int rank = layout.ranks[index];
        int start = layout.fixedBytes + startOf(rank);
        int end = layout.fixedBytes + intAt(layout.ends[rank]);
        if (start + count != end) {
            int rest = length - end;
            resize(start + count + rest);
            System.arraycopy(array, end, array, start + count, rest);
            moveEnds(rank, start + count - end);
        }
        array[layout.offsets[index]] = 1;
        return start;
    }

    private int startOf(int rank) {
        return rank == 0 ? 0 : intAt(layout.ends[rank - 1]);
    }

    private void moveEnds(int fromRank, int by) {
        for (int rank = fromRank; rank < layout.ends.length; rank++) {
            INT.set(array, layout.ends[rank], intAt(layout.ends[rank]) + by);
        }
    }

    private void resize(int bytes) {
        if (bytes > array.length) {
            array = Arrays.copyOf(array, 2 * bytes);
        }
        length = bytes;
    }

    private String mismatch(int index, String wanted) {
        return "the column " + layout.schema.names().get(index) + " is " + layout.types[index] + ", not " + wanted;
    }

    /** The row as the message that an input would take for it. It is valid as long as the row. */
    Message asMessage() {
        return message.op(diff > 0 ? Op.INSERT : Op.RETRACT)
                .key(key)
                .time(time)
                .id(id)
                .payload(array, 0, length);
    }
}
