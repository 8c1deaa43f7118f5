package io.weir.cli.write;

import io.weir.cli.engine.Scratch;
import io.weir.cli.shell.Failure;
import io.weir.cli.state.SavedState;
import io.weir.cli.text.ByteBuilder;
import java.io.IOException;
import java.util.Arrays;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of all shards in time order, each as soon as every shard's progress has passed it. What does not fit
 * its memory waits on disk in sorted runs, and runs of one level are merged before they grow many. Thread-safe.
 */
public final class Sorter implements AutoCloseable {
    private static final int RUNS_IN_A_MERGE = 32;

    private final OutputFile file;
    private final Scratch scratch;
    private final long memoryBytes;
    private final long[] progress;
    private final PriorityQueue<SortedRow> held = new PriorityQueue<>();
    private final PriorityQueue<SortedRun> runs = new PriorityQueue<>();
    private final ByteBuilder buffer = new ByteBuilder();
    private long heldBytes;

    public Sorter(OutputFile file, int shards, long memoryBytes, Scratch scratch) {
        this.file = file;
        this.scratch = scratch;
        this.memoryBytes = memoryBytes;
        progress = new long[shards];
        Arrays.fill(progress, Long.MIN_VALUE);
    }

    synchronized void add(SortedRow row) {
        held.add(row);
        heldBytes += row.heapBytes();
        if (heldBytes > memoryBytes) {
            try {
                spill();
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    synchronized void progress(int shard, long time) {
        progress[shard] = time;
        long least = time;
        for (long other : progress) {
            least = Math.min(least, other);
        }
        try {
            for (SortedRow row = takeBefore(least); row != null; row = takeBefore(least)) {
                if (buffer.add(row.bytes, 0, row.bytes.length).length() >= RowSink.BUFFER_BYTES) {
                    flush();
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Writes out the rows whose turn has come. */
    public synchronized void flush() {
        file.drain(buffer);
    }

    @Override
    public synchronized void close() {
        try {
            for (SortedRun run : runs) {
                run.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Keeps the rows whose turn has not come. The shards of a restored engine say their progress again. */
    public synchronized void keep(SavedState state) {
        long rows = state.keep(
                held.size() + runs.stream().mapToLong(SortedRun::remaining).sum());
        if (state.isRestoring()) {
            SortedRow blank = new SortedRow(0, 0, 0, 0, new byte[0]);
            for (long i = 0; i < rows; i++) {
                add(blank.keep(state));
            }
            return;
        }
        held.forEach(row -> row.keep(state));
        try {
            for (SortedRun run : runs) {
                run.save(state);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private @Nullable SortedRow takeBefore(long time) throws IOException {
        SortedRow inMemory = held.peek();
        SortedRun run = runs.peek();
        if (run != null && (inMemory == null || run.head().compareTo(inMemory) < 0)) {
            return isDue(run.head(), time) ? takeLeast(runs) : null;
        }
        if (inMemory == null || !isDue(inMemory, time)) {
            return null;
        }
        heldBytes -= inMemory.heapBytes();
        return held.remove();
    }

    private static boolean isDue(SortedRow row, long progress) {
        return row.time < progress || progress == Long.MAX_VALUE;
    }

    private void spill() throws IOException {
        runs.add(new SortedRun(scratch.open("--sorted"), 0, held::poll));
        heldBytes = 0;
        int level = 0;
        while (mergeIfMany(level)) {
            level++;
        }
    }

    private boolean mergeIfMany(int level) throws IOException {
        PriorityQueue<SortedRun> merging = new PriorityQueue<>(
                runs.stream().filter(run -> run.level == level).toList());
        if (merging.size() < RUNS_IN_A_MERGE) {
            return false;
        }
        runs.removeIf(run -> run.level == level);
        runs.add(new SortedRun(scratch.open("--sorted"), level + 1, () -> takeLeast(merging)));
        return true;
    }

    private static @Nullable SortedRow takeLeast(PriorityQueue<SortedRun> among) throws IOException {
        SortedRun run = among.poll();
        if (run == null) {
            return null;
        }
        SortedRow row = run.head();
        if (run.advance()) {
            among.add(run);
        }
        return row;
    }

    private static Failure failure(IOException e) {
        return Failure.of("cannot keep the rows of --sorted on disk", e);
    }
}
