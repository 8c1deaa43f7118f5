package io.weir.internal.pipeline;

import io.weir.Bytes;
import io.weir.Message;
import io.weir.Op;
import io.weir.Values;
import io.weir.internal.bytes.Utf8;
import io.weir.tuple.ColumnType;
import io.weir.tuple.MutableTuple;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row in an array of its own, as a {@link RowLayout} has it. */
public final class RowBuffer extends TableRow implements MutableTuple {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final @Nullable InputShape input;
    private final RowSlice[] slices;
    private final RowSlice whole = new RowSlice(this);

    private byte[] array;
    private byte[] scratch = {};
    private int length;

    public RowBuffer(RowLayout layout) {
        this(layout, null);
    }

    RowBuffer(RowLayout layout, @Nullable InputShape input) {
        super(layout);
        this.input = input;
        length = layout.fixedBytes;
        array = new byte[length + 64];
        slices = new RowSlice[layout.ends.length];
        Arrays.setAll(slices, unused -> new RowSlice(this));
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

    /** Takes on the columns of some rows, which together have this one's types. */
    void concat(RowBuffer[] parts) {
        int total = 0;
        for (RowBuffer part : parts) {
            total += part.length;
        }
        resize(total);
        int fixed = 0;
        int contents = 0;
        for (RowBuffer part : parts) {
            int partFixed = part.layout.fixedBytes;
            System.arraycopy(part.array, 0, array, fixed, partFixed);
            System.arraycopy(part.array, partFixed, array, layout.fixedBytes + contents, part.length - partFixed);
            for (int end : part.layout.ends) {
                INT.set(array, fixed + end, contents + part.intAt(end));
            }
            fixed += partFixed;
            contents += part.length - partFixed;
        }
    }

    Bytes whole() {
        return whole.at(0, length);
    }

    byte[] array() {
        return array;
    }

    int length() {
        return length;
    }

    /** The column must be text or bytes, and present. */
    void textAsKey(int index, Message target) {
        int start = startOf(layout.ranks[index]);
        target.key(array, layout.fixedBytes + start, intAt(layout.offsets[index] + 1) - start);
    }

    int intAt(int offset) {
        return (int) INT.get(array, offset);
    }

    long longAt(int offset) {
        return (long) LONG.get(array, offset);
    }

    @Override
    int markOf(int index) {
        return array[layout.offsets[index]];
    }

    @Override
    long wordOf(int index, int offset) {
        return longAt(layout.offsets[index] + 1 + offset);
    }

    @Override
    Bytes contentsOf(int index) {
        int rank = layout.ranks[index];
        int start = startOf(rank);
        return slices[rank].at(layout.fixedBytes + start, intAt(layout.ends[rank]) - start);
    }

    @Override
    RowBuffer flat() {
        return this;
    }

    @Override
    public MutableTuple copy() {
        return copyInto(new RowBuffer(layout, input));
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
        int start = makeRoom(index, text.length());
        // Nearly all text is ASCII, and is done in that one pass.
        if (!Utf8.copyAscii(text, array, start)) {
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
        head(diff(), key(), longValue(input.timeColumn()), id);
        input.key().encode(this, message);
        return message.op(Op.INSERT).time(time()).id(id).payload(array, 0, length);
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
}
