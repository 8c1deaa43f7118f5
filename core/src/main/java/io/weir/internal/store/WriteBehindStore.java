package io.weir.internal.store;

import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A store whose disk work is done off the shard's thread. A write is a copy into a {@link WriteQueue}, which a {@link
 * Worker} empties in large pieces. When the queue is full the shard waits, or does a step itself if nobody else is: that
 * is the back-pressure. A failure is kept, and thrown by the shard's next write.
 */
public final class WriteBehindStore implements PageStore {
    private static final int SPINS = 2_000;
    private static final long PAUSE_NS = 20_000;

    private final Volume volume;
    private final int limit;
    private final StoreBuffers buffers;
    private final LongConsumer diskBytes;
    private final WriteQueue queue;
    private final Object reading = new Object();
    private final ReadAhead readAhead;
    private final Worker worker;

    /** Held for a step, and for good once the store is closed. */
    private final AtomicBoolean working = new AtomicBoolean();

    // Made by the first step, so that a store that is never written opens no table.
    private volatile @Nullable SlotMap map;
    private @Nullable PageWriter writer;

    private long tailAtLastStep;
    private volatile @Nullable Throwable failure;
    private boolean closed;
    private int pagesAtClose;

    /**
     * Takes over a volume, and works on it with a thread of its own.
     *
     * @param limit the most pages that it will be given to hold
     * @param diskBytes hears, from any thread, what the store takes on the disk
     */
    public WriteBehindStore(Volume volume, int limit, StoreBuffers buffers, LongConsumer diskBytes) {
        this(volume, limit, buffers, diskBytes, StoreThread::of);
    }

    public WriteBehindStore(
            Volume volume,
            int limit,
            StoreBuffers buffers,
            LongConsumer diskBytes,
            Function<WriteBehindStore, Worker> workers) {
        this.volume = volume;
        this.limit = limit;
        this.buffers = buffers;
        this.diskBytes = diskBytes;
        try {
            queue = new WriteQueue(buffers.queuePages());
            readAhead = new ReadAhead(volume, reading, buffers.readAheadExtents());
            worker = workers.apply(this);
        } catch (RuntimeException | Error e) {
            volume.close();
            throw e;
        }
        diskBytes.accept(volume.diskBytes());
    }

    StoreBuffers buffers() {
        return buffers;
    }

    /** Opens the files, with tables for the pages below a number. The first step does so if nobody has. */
    void open(int pages) {
        SlotMap slots = new SlotMap(volume, limit);
        map = slots;
        writer = new PageWriter(volume, slots, queue, readAhead, reading, buffers.piecePages());
        if (pages > 0) {
            volume.resize(0);
            slots.reserve(pages);
        }
    }

    /** The number of pages that its tables had room for when it closed. */
    int pagesAtClose() {
        return pagesAtClose;
    }

    @Override
    public void expectWrites() {
        worker.wake(false);
    }

    @Override
    public void write(int page, long[] words, int offset) {
        awaitRoom();
        queue.addWrite(page, words, offset);
        worker.wake(queue.hasJustHalfFilled());
    }

    @Override
    public void discard(int page) {
        awaitRoom();
        queue.addDiscard(page);
        worker.wake(queue.hasJustHalfFilled());
    }

    @Override
    public void read(int page, long[] words, int offset) {
        long order = queue.lastOrderFor(page);
        if (order != WriteQueue.NONE && queue.copy(order, words, offset)) {
            return;
        }
        synchronized (reading) {
            int slot = slotOf(page);
            if (slot == SlotMap.NONE) {
                throw new IllegalStateException("page " + page + " is neither in memory nor in the spill");
            }
            readAhead.read(slot, words, offset);
        }
        worker.wake(false);
    }

    @Override
    public boolean has(int page) {
        long order = queue.lastOrderFor(page);
        if (order != WriteQueue.NONE) {
            return queue.isWrite(order);
        }
        synchronized (reading) {
            return slotOf(page) != SlotMap.NONE;
        }
    }

    @Override
    public boolean step() {
        return tryStep(false);
    }

    void warmUp() {
        try {
            volume.warmUp();
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        worker.stop();
        for (int waits = 0; !working.compareAndSet(false, true); waits++) {
            pause(waits);
        }
        SlotMap tables = map;
        map = null;
        try (volume) {
            if (tables != null) {
                pagesAtClose = tables.pages();
                tables.close();
            }
        } finally {
            diskBytes.accept(0);
        }
    }

    private int slotOf(int page) {
        SlotMap slots = map;
        return slots == null ? SlotMap.NONE : slots.slotOf(page);
    }

    private void awaitRoom() {
        for (int waits = 0; failure == null && !closed; waits++) {
            if (queue.hasRoom()) {
                return;
            }
            if (!tryStep(true)) {
                pause(waits);
            }
        }
        Throwable cause = failure;
        if (cause instanceof UncheckedIOException named) {
            throw new UncheckedIOException(named.getMessage(), named.getCause());
        }
        throw new IllegalStateException(
                cause == null ? "the spill is closed" : "the spill has failed: " + cause, cause);
    }

    private boolean tryStep(boolean isFull) {
        if (failure != null || working.get() || !working.compareAndSet(false, true)) {
            return false;
        }
        try {
            return work(isFull);
        } catch (RuntimeException | Error e) {
            failure = e;
            return true;
        } finally {
            working.set(false);
        }
    }

    private boolean work(boolean isFull) {
        long tail = queue.tail();
        long waiting = tail - queue.head();
        // Less than a piece waits for more, unless none has come since the last step.
        boolean writes = waiting >= buffers.piecePages() || (waiting > 0 && (isFull || tail == tailAtLastStep));
        tailAtLastStep = tail;
        SlotMap slots = map;
        PageWriter pages = writer;
        if (slots == null || pages == null) {
            if (!writes) {
                return false;
            }
            open(0);
            return true;
        }
        boolean wrote = pages.finishPiece();
        if (writes && !wrote) {
            pages.beginPiece();
            return true;
        }
        boolean shrank = pages.shrink();
        boolean read = !isFull && readAhead.step(slots.end());
        if (wrote || shrank) {
            diskBytes.accept(volume.diskBytes() + slots.diskBytes());
        }
        return wrote || shrank || read;
    }

    private static void pause(int waits) {
        if (waits < SPINS) {
            Thread.onSpinWait();
        } else {
            LockSupport.parkNanos(PAUSE_NS);
        }
    }
}
