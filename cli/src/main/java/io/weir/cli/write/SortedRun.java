package io.weir.cli.write;

import io.weir.cli.state.SavedState;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Rows in order in a scratch file, read back one at a time. */
final class SortedRun implements Comparable<SortedRun> {
    private static final int BUFFER_BYTES = 32 << 10;

    /** How many merges its rows have been through. */
    final int level;

    private final DataInputStream in;
    private final FileChannel file;
    private long headOffset;
    private long remaining;
    private SortedRow head;

    /** Gives rows in order, and then null. */
    interface Rows {
        @Nullable
        SortedRow next() throws IOException;
    }

    /** Writes at least one row to a file, and stands on the first. */
    SortedRun(FileChannel file, int level, Rows rows) throws IOException {
        this.level = level;
        this.file = file;
        DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
        for (SortedRow row = rows.next(); row != null; row = rows.next()) {
            row.write(out);
            remaining++;
        }
        out.flush();
        in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
        head = SortedRow.read(in);
    }

    SortedRow head() {
        return head;
    }

    /** Moves to the next row, or closes the file and returns false. */
    boolean advance() throws IOException {
        if (--remaining == 0) {
            close();
            return false;
        }
        headOffset += head.fileBytes();
        head = SortedRow.read(in);
        return true;
    }

    long remaining() {
        return remaining;
    }

    /** Saves the rows that are left, and stays where it is. */
    void save(SavedState state) throws IOException {
        long position = file.position();
        try {
            DataInputStream rest = new DataInputStream(
                    new BufferedInputStream(Channels.newInputStream(file.position(headOffset)), BUFFER_BYTES));
            for (long i = 0; i < remaining; i++) {
                SortedRow.read(rest).keep(state);
            }
        } finally {
            file.position(position);
        }
    }

    void close() throws IOException {
        in.close();
    }

    @Override
    public int compareTo(SortedRun other) {
        return head.compareTo(other.head);
    }
}
