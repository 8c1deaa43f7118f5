package io.weir.cli.write;

import io.weir.cli.state.SavedState;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** A row of output that waits for its turn. */
final class SortedRow implements Comparable<SortedRow> {
    private static final int OVERHEAD_BYTES = 80;

    final long time;
    final byte[] bytes;

    private final long second;
    private final long third;
    private final long fourth;

    SortedRow(long time, long second, long third, long fourth, byte[] bytes) {
        this.time = time;
        this.second = second;
        this.third = third;
        this.fourth = fourth;
        this.bytes = bytes;
    }

    static SortedRow read(DataInput in) throws IOException {
        SortedRow row =
                new SortedRow(in.readLong(), in.readLong(), in.readLong(), in.readLong(), new byte[in.readInt()]);
        in.readFully(row.bytes);
        return row;
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(time);
        out.writeLong(second);
        out.writeLong(third);
        out.writeLong(fourth);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    int heapBytes() {
        return OVERHEAD_BYTES + bytes.length;
    }

    @Override
    public int compareTo(SortedRow other) {
        int order = Long.compare(time, other.time);
        order = order != 0 ? order : Long.compare(second, other.second);
        order = order != 0 ? order : Long.compare(third, other.third);
        order = order != 0 ? order : Long.compare(fourth, other.fourth);
        return order != 0 ? order : Arrays.compareUnsigned(bytes, other.bytes);
    }

    /** {@return this row, or the restored one in its place} */
    SortedRow keep(SavedState state) {
        return new SortedRow(
                state.keep(time), state.keep(second), state.keep(third), state.keep(fourth), state.keep(bytes));
    }

    int fileBytes() {
        return 4 * Long.BYTES + Integer.BYTES + bytes.length;
    }
}
