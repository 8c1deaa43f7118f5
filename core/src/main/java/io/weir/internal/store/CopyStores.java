package io.weir.internal.store;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One engine's stores for the pages that change under its snapshots. Most of those change just after the barrier, when
 * a shard would have to wait for new files and tables, so each snapshot's thread opens the next one's. Any thread may
 * use it.
 */
public final class CopyStores implements AutoCloseable {
    private final Queue<WriteBehindStore> ready = new ArrayDeque<>();
    private final List<WriteBehindStore> taken = new ArrayList<>();
    private @Nullable Path lastDirectory;

    /** A store that opens its files at its first write. The snapshot's thread does its work, between reads. */
    public static WriteBehindStore unopened(Path directory, StoreBuffers buffers) {
        FileVolume volume = new FileVolume(ScratchDirectory.ofSnapshot(directory), buffers.piecePages());
        return new WriteBehindStore(volume, Integer.MAX_VALUE, buffers, bytes -> {}, store -> Worker.NONE);
    }

    /** A store for one shard, which the caller closes. All shards have equal buffers. */
    public synchronized PageStore take(Path directory, StoreBuffers buffers) {
        WriteBehindStore store =
                ready.isEmpty() || !directory.equals(lastDirectory) ? unopened(directory, buffers) : ready.remove();
        taken.add(store);
        return store;
    }

    /**
     * Replaces the stores that were taken and have been closed, if snapshots keep going to this directory. Otherwise an
     * open file might stop its owner from removing it.
     */
    public synchronized void restock(Path directory) {
        List<WriteBehindStore> used = directory.equals(lastDirectory) ? List.copyOf(taken) : List.of();
        close();
        lastDirectory = directory;
        try {
            for (WriteBehindStore last : used) {
                WriteBehindStore next = unopened(directory, last.buffers());
                ready.add(next);
                next.open(last.pagesAtClose());
            }
        } catch (UncheckedIOException leftToTheNextSnapshot) {
            close();
        }
    }

    @Override
    public synchronized void close() {
        taken.clear();
        while (!ready.isEmpty()) {
            ready.remove().close();
        }
    }
}
