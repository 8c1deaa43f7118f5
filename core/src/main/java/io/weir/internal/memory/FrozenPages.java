package io.weir.internal.memory;

import static io.weir.internal.store.PageStore.PAGE_WORDS;

import io.weir.internal.store.PageStore;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * A memory's pages as they were at one moment, for another thread to read as a store. Before the shard first changes or
 * frees a page, it {@linkplain #preserve preserves} a copy; the others are read where they are. The shard holds the {@link #lock} whenever it moves a page.
 */
public final class FrozenPages implements PageStore {
    final PageLock lock = new PageLock();

    private final PageCache cache;
    private final PageStore copies;
    private final long[] registers;
    private final long[] passing = new long[PAGE_WORDS];
    private volatile boolean open = true;
    private @Nullable RuntimeException failure;

    FrozenPages(PageCache cache, PageStore copies, long[] registers) {
        this.cache = cache;
        this.copies = copies;
        this.registers = registers;
    }

    long register(int index) {
        return registers[index];
    }

    boolean isOpen() {
        return open;
    }

    /** A copy that cannot be kept fails the reader, and not the shard. The caller holds the lock. */
    void preserve(int page) {
        if (open && failure == null && !copies.has(page)) {
            cache.peek(page, passing, 0);
            try {
                copies.write(page, passing, 0);
            } catch (RuntimeException e) {
                failure = e;
            }
        }
    }

    /** Makes every later read fail, because the memory is about to close. */
    void abandon() {
        lock.lockForShard();
        try {
            failure = new IllegalStateException("the engine was closed before its snapshot was written");
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void read(int page, long[] words, int offset) {
        // Outside the lock, so that the shard does not wait for the disk.
        while (copies.step()) {
            Thread.onSpinWait();
        }
        lock.lockForReader();
        try {
            boolean changed = copies.has(page);
            checkSound();
            if (changed) {
                copies.read(page, words, offset);
            } else {
                cache.peek(page, words, offset);
            }
        } finally {
            lock.unlock();
        }
    }

    /** The reader's changes are its own. */
    @Override
    public void write(int page, long[] words, int offset) {
        lock.lockForReader();
        try {
            checkSound();
            copies.write(page, words, offset);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public boolean has(int page) {
        throw new UnsupportedOperationException("a frozen memory allocates nothing");
    }

    /** The reader writes a page that it has changed before it reads it again. */
    @Override
    public void discard(int page) {}

    /** Lets the shard write freely again. */
    @Override
    public void close() {
        lock.lockForReader();
        try {
            if (!open) {
                return;
            }
            open = false;
        } finally {
            lock.unlock();
        }
        copies.close();
    }

    private void checkSound() {
        if (failure instanceof UncheckedIOException named) {
            throw new UncheckedIOException(named.getMessage(), named.getCause());
        }
        if (failure != null || !open) {
            throw new IllegalStateException(failure == null ? "the snapshot has ended" : failure.getMessage(), failure);
        }
    }
}
