package io.weir.internal.pipeline;

import io.weir.Bytes;
import java.util.Arrays;

/**
 * One row, or several side by side, read where their bytes lie. A part is copied only when one of its texts is read, and the
 * whole only when it must be one run of bytes.
 */
final class RowView extends TableRow {
    private final Bytes[] parts;

    // By column: its part, its position in that part, and where its first byte is there.
    private final int[] partOf;
    private final int[] positions;
    private final int[] offsets;

    private final RowBuffer[] copies;
    private final RowBuffer joined;

    /** A bit for each part whose copy is current, and above them one for the whole. */
    private int copied;

    /** The parts together have the layout's types. */
    RowView(RowLayout layout, RowLayout... partLayouts) {
        super(layout);
        copies = Arrays.stream(partLayouts).map(RowBuffer::new).toArray(RowBuffer[]::new);
        parts = Arrays.stream(copies).map(RowBuffer::bytes).toArray(Bytes[]::new);
        joined = new RowBuffer(layout);
        partOf = new int[layout.types.length];
        positions = new int[partOf.length];
        offsets = new int[partOf.length];
        int index = 0;
        for (int part = 0; part < parts.length; part++) {
            for (int position = 0; position < partLayouts[part].types.length; position++, index++) {
                partOf[index] = part;
                positions[index] = position;
                offsets[index] = partLayouts[part].offsets[position];
            }
        }
    }

    /** The bytes must stay as they are while the row is in use. */
    RowView show(int part, Bytes bytes) {
        // Storing a reference costs a collector's write barrier, and this one seldom changes.
        if (parts[part] != bytes) {
            parts[part] = bytes;
        }
        copied = 0;
        return this;
    }

    @Override
    int markOf(int index) {
        return parts[partOf[index]].getByte(offsets[index]);
    }

    @Override
    long wordOf(int index, int offset) {
        return parts[partOf[index]].getLong(offsets[index] + 1 + offset);
    }

    @Override
    Bytes contentsOf(int index) {
        return copyOf(partOf[index]).contentsOf(positions[index]);
    }

    @Override
    RowBuffer flat() {
        if (parts.length == 1) {
            return copyOf(0);
        }
        if (mustCopy(parts.length)) {
            for (int part = 0; part < parts.length; part++) {
                copyOf(part);
            }
            joined.concat(copies);
        }
        return joined;
    }

    private RowBuffer copyOf(int part) {
        return mustCopy(part) ? copies[part].fill(parts[part]) : copies[part];
    }

    private boolean mustCopy(int bit) {
        int before = copied;
        copied |= 1 << bit;
        return copied != before;
    }
}
