package io.weir.internal.memory;

import io.weir.internal.store.PageStore;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A memory whose store is on the heap, with a count of the pages in use. */
final class TestMemory implements PageStore {
    private final Map<Integer, long[]> pages = new HashMap<>();
    final Tally tally = new Tally();
    final Memory memory;
    final Blocks blocks;

    TestMemory(long capBytes) {
        memory = new Memory(MemorySize.of(capBytes, Long.MAX_VALUE), this, tally);
        blocks = new Blocks(memory);
    }

    long usedPages() {
        return memory.usedPages();
    }

    int storedPages() {
        return pages.size();
    }

    @Override
    public void write(int page, long[] words, int offset) {
        pages.put(page, Arrays.copyOfRange(words, offset, offset + PAGE_WORDS));
    }

    @Override
    public void read(int page, long[] words, int offset) {
        System.arraycopy(pages.get(page), 0, words, offset, PAGE_WORDS);
    }

    @Override
    public boolean has(int page) {
        return pages.containsKey(page);
    }

    @Override
    public void discard(int page) {
        pages.remove(page);
    }

    @Override
    public void close() {}
}
