package io.weir.internal.engine;

import io.weir.Plan;
import io.weir.internal.snapshot.SnapshotFile;
import io.weir.internal.snapshot.SnapshotWriter;
import io.weir.internal.store.Background;
import io.weir.internal.store.CopyStores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One engine's snapshots that are written while its stream runs: one at a time, on another thread. */
public final class BackgroundSnapshots {
    /** Runs an action on every shard's thread at one point in the stream, and waits until all have. */
    @FunctionalInterface
    public interface Barrier {
        void pass(Consumer<Partition> action) throws InterruptedException;
    }

    private final Plan<?> plan;
    private final CopyStores copies = new CopyStores();

    /** Starting a thread takes the caller a millisecond or more, so one is kept. A callback may need a second. */
    private final ExecutorService writers = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.HOURS,
            new SynchronousQueue<>(),
            task -> Background.daemon(task, "weir-snapshot"));

    private volatile @Nullable Job latest;
    private boolean closed;

    public BackgroundSnapshots(Plan<?> plan) {
        this.plan = plan;
    }

    public CompletableFuture<Void> start(Path file, Map<String, String> offsets, Barrier barrier)
            throws InterruptedException {
        Job job = new Job(file, SnapshotWriter.checkOffsets(offsets));
        do {
            await();
        } while (!tryBegin(job));
        try {
            barrier.pass(job.shards::add);
            job.whole = true;
        } finally {
            job.handOver();
        }
        return job.written;
    }

    /** Waits for the snapshot that is being written, and for what its completion runs. */
    public void await() throws InterruptedException {
        Job job = running();
        if (job != null) {
            job.ended.await();
        }
    }

    /** Waits for a snapshot, and throws what it failed with. A plan of several stages has no other way to save. */
    public static void finish(CompletableFuture<Void> written) throws IOException {
        try {
            written.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw e;
        }
    }

    public void awaitUninterruptibly() {
        boolean interrupted = false;
        while (running() != null) {
            try {
                await();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Refuses more snapshots before it waits, since the completion of each could start the next for ever. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        awaitUninterruptibly();
        writers.shutdown();
        copies.close();
    }

    /** The writer itself calls only from the completion of its future, when its work is done. */
    private @Nullable Job running() {
        Job job = latest;
        return job != null
                        && job.ended.getCount() > 0
                        && !Thread.currentThread().equals(job.writer)
                ? job
                : null;
    }

    private synchronized boolean tryBegin(Job job) {
        if (closed) {
            throw new IllegalStateException("the engine is closed");
        }
        if (running() != null) {
            return false;
        }
        latest = job;
        return true;
    }

    private final class Job implements Runnable {
        final FrozenShards shards;
        final CompletableFuture<Void> written = new CompletableFuture<>();
        final CountDownLatch ended = new CountDownLatch(1);
        volatile @Nullable Thread writer;

        /** Whether every shard passed the barrier. */
        boolean whole;

        private final Path file;
        private final Path directory;
        private final Map<String, String> offsets;

        Job(Path file, Map<String, String> offsets) {
            this.file = file;
            this.offsets = offsets;
            Path beside = file.toAbsolutePath().resolveSibling("");
            directory = beside;
            shards = new FrozenShards(offsets, buffers -> copies.take(beside, buffers));
        }

        void handOver() {
            try {
                writers.execute(this);
            } catch (RuntimeException | Error noThread) {
                ended.countDown();
                shards.close();
                throw noThread;
            }
        }

        @Override
        public void run() {
            writer = Thread.currentThread();
            Background.giveWay();
            try {
                write();
                written.complete(null);
            } catch (UncheckedIOException e) {
                written.completeExceptionally(new IOException(e.getMessage(), e.getCause()));
            } catch (IOException | RuntimeException | Error e) {
                written.completeExceptionally(e);
            } finally {
                ended.countDown();
            }
        }

        private void write() throws IOException {
            try (shards) {
                if (whole) {
                    try (SnapshotFile snapshot = new SnapshotFile(file, plan, offsets, Background::giveWay)) {
                        shards.addTo(snapshot.writer());
                        snapshot.commit();
                    }
                }
            } finally {
                copies.restock(directory);
            }
        }
    }
}
