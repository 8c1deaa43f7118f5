package io.weir.internal.memory;

import static io.weir.internal.memory.PageSet.NONE;
import static io.weir.internal.store.PageStore.PAGE_BYTES;
import static io.weir.internal.store.PageStore.PAGE_WORDS;

import io.weir.internal.memory.Tally.Count;
import io.weir.internal.store.PageStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One shard's address space: pages of {@code long} words, of which a fixed number are in memory.
 *
 * <p>An address stays valid until it is freed, wherever its page is, so code that uses {@link #get} and {@link #set} need
 * not know about the disk. Zero is no address. An <em>offset</em> into {@link #words} is for tight loops, and is good only
 * until two other pages have been touched, or one has been allocated.
 */
public final class Memory implements AutoCloseable {
    public static final int ADDRESS_BITS = 36;
    public static final int PAGE_SHIFT = 7;
    private static final long[] NO_WORDS = {};

    private static final int MOST_JUST_FREED = 128;

    /** The address of a later page, cut to an {@code int}, could pass for a low one's. */
    private static final int MOST_PAGES_FOR_INT = 1 << (Integer.SIZE - PAGE_SHIFT);

    private record Register(LongSupplier get, LongConsumer set) {}

    public final long[] words;
    private final MemorySize size;
    private final Tally tally;
    private final @Nullable PageStore store;
    private final PageCache cache;
    private final HighPages highPages;
    private final SpillReloader reloader;
    private final List<Register> registers = new ArrayList<>();

    private final List<Long> rootPages = new ArrayList<>(List.of(0L));

    // The words while every low page is at home, and otherwise empty. Testing an address against the length is the
    // check that any access needs, so state that fits in memory pays nothing for translation.
    private long[] readable;
    private long[] writable;

    // Below these, an address is its own offset.
    private long readLimit;
    private long writeLimit;

    private boolean paging;
    private @Nullable FrozenPages frozen;

    /** By frame, whether it may be written without a word to the store or to a snapshot. */
    private final boolean[] prepared;

    /** Pages that were freed while all were at home, and that the cache has not heard of. The last is the warmest. */
    private final int[] justFreed;

    private int justFreedCount;

    private int lastPage = NONE;
    private int lastFrame;

    /** Free pages, less those reserved and owed. */
    private long sparePages;

    private int usedPages;
    private long owedWords;
    private int reservedPages;
    private long nextRootWord = 1;

    public Memory(MemorySize size, @Nullable PageStore store, Tally tally) {
        this.size = size;
        this.store = store;
        this.tally = tally;
        words = new long[size.frames() * PAGE_WORDS];
        readable = words;
        writable = words;
        prepared = new boolean[size.frames()];
        justFreed = new int[Math.min(MOST_JUST_FREED, size.frames() / 16)];
        cache = new PageCache(words, size, store, tally);
        highPages = new HighPages(this, cache, size.frames());
        reloader = new SpillReloader(cache, highPages, size.frames());
        setPaging(false);
        // Page zero has the roots.
        allocatePage();
    }

    /** One word that holds an address and a number of up to 28 bits. */
    public static long pack(int number, long address) {
        return (long) number << ADDRESS_BITS | address;
    }

    public static long addressIn(long packed) {
        return packed & ((1L << ADDRESS_BITS) - 1);
    }

    public static int numberIn(long packed) {
        return (int) (packed >>> ADDRESS_BITS);
    }

    public long get(long address) {
        long[] all = readable;
        int at = (int) address;
        return at >= 0 && at < all.length ? all[at] : getPaged(address);
    }

    public void set(long address, long value) {
        if (!trySet(writable, (int) address, value)) {
            setPaged(address, value);
        }
    }

    // Split up so that each part is small enough for the compiler to inline everywhere.
    private static boolean trySet(long[] all, int at, long value) {
        if (at < 0 || at >= all.length) {
            return false;
        }
        all[at] = value;
        return true;
    }

    private long getPaged(long address) {
        return words[offsetToRead(address)];
    }

    private void setPaged(long address, long value) {
        words[offsetToWrite(address)] = value;
    }

    /** Whether pages have had to leave, and have not all come home. */
    public boolean isPaging() {
        return paging;
    }

    /** Copies words between two places that each lie within one page. They may overlap. */
    public void copy(long from, long to, int count) {
        System.arraycopy(words, offsetToRead(from), words, offsetToWrite(to), count);
    }

    public int offsetToRead(long address) {
        return address < readLimit ? (int) address : translate(address);
    }

    public int offsetToWrite(long address) {
        return address < writeLimit ? (int) address : translateToWrite(address);
    }

    /** Returns the address of a zeroed word that lasts as long as the memory, for the root of a structure. */
    public long newRoot() {
        if (nextRootWord % PAGE_WORDS == 0) {
            nextRootWord = allocateClearPage();
            rootPages.add(nextRootWord);
        }
        return nextRootWord++;
    }

    void forEachRootPage(LongConsumer action) {
        rootPages.forEach(action::accept);
    }

    /** Declares a word that is kept in a field for speed, and that a {@linkplain #show frozen copy} needs too. */
    public void addRegister(LongSupplier get, LongConsumer set) {
        registers.add(new Register(get, set));
    }

    public MemorySize size() {
        return size;
    }

    /** Keeps back the pages that one message may need beyond its content. */
    public void reserve(int pages) {
        reservedPages = pages;
        countSparePages();
    }

    public int reservedPages() {
        return reservedPages;
    }

    /** Keeps back room for work that must not fail later, or gives it up if the count is negative. */
    public void owe(long wordCount) {
        owedWords += wordCount;
        countSparePages();
    }

    /** Whether this many pages are free, beside what is reserved and owed. */
    public boolean hasRoom(int pages) {
        return pages <= sparePages;
    }

    public int usedPages() {
        return usedPages;
    }

    public long usableBytes() {
        return (long) Math.min(size.frames(), size.capacityPages() - reservedPages) * PAGE_BYTES;
    }

    public long committedBytes() {
        return (usedPages + (owedWords >> PAGE_SHIFT)) * PAGE_BYTES;
    }

    public boolean isHalfEmpty() {
        return hasRoom((size.capacityPages() - reservedPages) / 2);
    }

    /** Returns the address of a page with arbitrary content. */
    public long allocatePage() {
        if (justFreedCount == 0) {
            return allocateFromCache();
        }
        countDirectPages(1);
        return (long) justFreed[--justFreedCount] << PAGE_SHIFT;
    }

    private long allocateFromCache() {
        if (usedPages == size.capacityPages()) {
            throw new IllegalStateException("a step took more pages than were kept back for it");
        }
        int page = cache.freeLowPage();
        if (page == NONE || cache.residentPages() == size.frames()) {
            setPaging(true);
        }
        page = page == NONE ? takeHighPage() : page;
        adopt(page);
        if (++usedPages == size.frames() - size.frames() / 4 && store != null) {
            store.expectWrites();
        }
        publishUsage();
        return (long) page << PAGE_SHIFT;
    }

    /**
     * Returns a page of zeros that is about to be filled a little at a time. Clearing it waits for all its cache lines at
     * once, where the writes would wait for each in turn.
     */
    public long allocateClearPage() {
        long page = allocatePage();
        int offset = offsetToWrite(page);
        Arrays.fill(words, offset, offset + PAGE_WORDS, 0);
        return page;
    }

    public void freePage(long address) {
        int page = (int) (address >>> PAGE_SHIFT);
        if (address < writeLimit && justFreedCount < justFreed.length) {
            justFreed[justFreedCount++] = page;
            countDirectPages(-1);
            return;
        }
        discard(page);
        if (page >= size.frames()) {
            highPages.give(page);
        }
        usedPages--;
        publishUsage();
    }

    /** Whether {@link #tidy} may have something to do. */
    public boolean isUntidy() {
        return writeLimit == 0;
    }

    /**
     * Works towards direct addresses again, after a snapshot or a spill, and returns whether more can be done at once. No
     * offset may be held.
     */
    public boolean tidy(int moves) {
        if (frozen != null && !frozen.isOpen()) {
            frozen = null;
            setPaging(paging);
            publishUsage();
        }
        // The margin keeps a state that hovers at the cap from moving to and fro.
        if (frozen != null || !paging || usedPages + highPages.trunks() >= size.frames() - size.frames() / 8) {
            return false;
        }
        lastPage = NONE;
        setPaging(!reloader.step(moves, usedPages));
        lastPage = NONE;
        publishUsage();
        return paging;
    }

    /**
     * Returns the pages as they are now, for another thread. Until that closes them, changed pages are first copied to a
     * store, which this takes over.
     */
    public FrozenPages freeze(PageStore copies) {
        if (frozen != null && frozen.isOpen()) {
            throw new IllegalStateException("a snapshot is still being written");
        }
        returnJustFreed();
        long[] values = registers.stream()
                .mapToLong(register -> register.get().getAsLong())
                .toArray();
        FrozenPages pages = new FrozenPages(cache, copies, values);
        frozen = pages;
        Arrays.fill(prepared, false);
        setPaging(paging);
        return pages;
    }

    /**
     * Drops its own content for the frozen pages that are its store. The same structures must have been built on it as on
     * their memory, and may then be walked, but may not allocate or free.
     */
    public void show(FrozenPages pages) {
        assert !paging : "a page of its own has gone to the frozen ones";
        cache.clear();
        setPaging(true);
        lastPage = NONE;
        for (int i = 0; i < registers.size(); i++) {
            registers.get(i).set().accept(pages.register(i));
        }
    }

    void forEachFreePage(LongConsumer action) {
        returnJustFreed();
        for (int page = 0; page < size.frames(); page++) {
            if (cache.isFree(page)) {
                action.accept((long) page << PAGE_SHIFT);
            }
        }
        highPages.forEachListed(page -> action.accept((long) page << PAGE_SHIFT));
    }

    /** Gives a frame to a free page. If a snapshot has it, it was preserved when it was freed. */
    void adopt(int page) {
        FrozenPages pages = frozen;
        int frame;
        if (pages == null) {
            frame = cache.adopt(page);
        } else {
            pages.lock.lockForShard();
            try {
                frame = cache.adopt(page);
            } finally {
                pages.lock.unlock();
            }
        }
        prepared[frame] = true;
        lastPage = NONE;
        if (page < size.frames() && frame != page) {
            setPaging(true);
        }
    }

    void discard(int page) {
        FrozenPages pages = frozen;
        lastPage = NONE;
        if (pages == null) {
            cache.discard(page);
            return;
        }
        pages.lock.lockForShard();
        try {
            int frame = cache.find(page);
            if (frame == NONE || !prepared[frame]) {
                pages.preserve(page);
            }
            cache.discard(page);
        } finally {
            pages.lock.unlock();
        }
    }

    /** A snapshot that is still being written fails. */
    @Override
    public void close() {
        if (frozen != null) {
            frozen.abandon();
        }
        if (store != null) {
            store.close();
        }
    }

    private int takeHighPage() {
        FrozenPages pages = frozen;
        if (pages == null) {
            return highPages.take();
        }
        pages.lock.lockForShard();
        try {
            return highPages.take();
        } finally {
            pages.lock.unlock();
        }
    }

    private int translate(long address) {
        int page = (int) (address >>> PAGE_SHIFT);
        if (page != lastPage) {
            touch(page);
        }
        return lastFrame << PAGE_SHIFT | ((int) address & (PAGE_WORDS - 1));
    }

    private void touch(int page) {
        int frame = cache.find(page);
        if (frame == NONE) {
            frame = load(page);
        } else {
            tally.add(Count.PAGE_HITS, 1);
            cache.use(frame);
        }
        lastPage = page;
        lastFrame = frame;
    }

    private int load(int page) {
        FrozenPages pages = frozen;
        int frame;
        lastPage = NONE;
        if (pages == null) {
            frame = cache.load(page);
        } else {
            pages.lock.lockForShard();
            try {
                frame = cache.load(page);
            } finally {
                pages.lock.unlock();
            }
        }
        prepared[frame] = false;
        return frame;
    }

    private int translateToWrite(long address) {
        int offset = offsetToRead(address);
        if (!prepared[offset >>> PAGE_SHIFT]) {
            prepare((int) (address >>> PAGE_SHIFT), offset >>> PAGE_SHIFT);
        }
        return offset;
    }

    private void prepare(int page, int frame) {
        FrozenPages pages = frozen;
        if (pages == null) {
            cache.soil(frame);
        } else {
            pages.lock.lockForShard();
            try {
                pages.preserve(page);
                cache.soil(frame);
            } finally {
                pages.lock.unlock();
            }
        }
        prepared[frame] = true;
    }

    private void setPaging(boolean on) {
        if (on) {
            returnJustFreed();
        }
        paging = on;
        readLimit = on ? 0 : words.length;
        writeLimit = frozen == null ? readLimit : 0;
        long[] direct = !on && highPages.end() <= MOST_PAGES_FOR_INT ? words : NO_WORDS;
        // Storing a reference costs a collector's write barrier, and these seldom change.
        if (readable != direct || writable != (frozen == null ? direct : NO_WORDS)) {
            readable = direct;
            writable = frozen == null ? direct : NO_WORDS;
        }
    }

    /** No peak is passed this way, since the pages were in use a moment ago. */
    private void countDirectPages(int more) {
        usedPages += more;
        sparePages -= more;
        tally.add(Count.MEMORY_BYTES, (long) more * PAGE_BYTES);
    }

    private void returnJustFreed() {
        while (justFreedCount > 0) {
            cache.discard(justFreed[--justFreedCount]);
        }
    }

    private void countSparePages() {
        sparePages = size.capacityPages() - usedPages - reservedPages - (owedWords >> PAGE_SHIFT);
    }

    private void publishUsage() {
        countSparePages();
        int resident = Math.min(usedPages, cache.residentPages());
        int buffers = (paging ? size.spillBuffers().pages() : 0) + (frozen == null ? 0 : size.snapshotPages());
        long memoryBytes = size.bookkeepingBytes() + (long) (resident + buffers) * PAGE_BYTES;
        long spillBytes = (long) (usedPages - resident) * PAGE_BYTES;
        tally.set(Count.MEMORY_BYTES, memoryBytes);
        tally.raise(Count.PEAK_MEMORY_BYTES, memoryBytes);
        tally.set(Count.SPILL_BYTES, spillBytes);
        tally.raise(Count.PEAK_SPILL_BYTES, spillBytes);
    }

    public Tally tally() {
        return tally;
    }
}
