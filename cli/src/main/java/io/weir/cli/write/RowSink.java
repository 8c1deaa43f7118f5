package io.weir.cli.write;

import io.weir.cli.text.ByteBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Takes one shard's rows on that shard's thread, and passes them on in blocks or to the sorter. */
public final class RowSink {
    static final int BUFFER_BYTES = 64 << 10;

    private final ByteBuilder buffer = new ByteBuilder();
    private final OutputFile file;
    private final @Nullable Sorter sorter;
    private final int shard;
    private long rows;
    private long retractions;

    public RowSink(OutputFile file, @Nullable Sorter sorter, int shard) {
        this.file = file;
        this.sorter = sorter;
        this.shard = shard;
    }

    /** {@return where to add the bytes of the next row, without its line end} */
    public ByteBuilder row() {
        return buffer;
    }

    /** Ends a row. If rows are sorted, it is by time, then by the three further numbers, then by their bytes. */
    public void endRow(int diff, long time, long second, long third, long fourth) {
        buffer.add('\n');
        rows += diff > 0 ? 1 : 0;
        retractions += diff < 0 ? 1 : 0;
        if (sorter != null) {
            sorter.add(new SortedRow(time, second, third, fourth, Arrays.copyOf(buffer.bytes(), buffer.length())));
            buffer.clear();
        } else if (buffer.length() >= BUFFER_BYTES) {
            flush();
        }
    }

    /** Takes the shard's promise that no later row is before a time. */
    public void progress(long time) {
        if (sorter != null) {
            sorter.progress(shard, time);
        }
    }

    /** Writes out the rows so far. Another thread may call it after the engine's flush, when the shard is quiet. */
    public void flush() {
        file.drain(buffer);
    }

    public long rows() {
        return rows;
    }

    public long retractions() {
        return retractions;
    }
}
