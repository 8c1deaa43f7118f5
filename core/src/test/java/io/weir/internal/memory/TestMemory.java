package io.weir.internal.memory;

import io.weir.internal.store.PageStore;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A memory whose store is on the heap, with a count of the pages in use. */
final class TestMemory implements PageStore {
    private final Map<Long, long[]> pages = new HashMap<>();
    final Tally tally = new Tally();
    final Memory memory;
    final Blocks blocks;

    TestMemory(long capBytes) {
        memory = new Memory(MemorySize.of(capBytes, Long.MAX_VALUE), this, tally);
        blocks = new Blocks(memory);
    }

    long usedPages() {
        long bytes = tally.get(Tally.Count.MEMORY_BYTES) + tally.get(Tally.Count.SPILL_BYTES);
        return (bytes - memory.size().bookkeepingBytes()) / PAGE_BYTES;
    }

    @Override
    public void write(long slot, long[] words, int offset) {
        pages.put(slot, Arrays.copyOfRange(words, offset, offset + PAGE_WORDS));
    }

    @Override
    public void read(long slot, long[] words, int offset) {
        System.arraycopy(pages.get(slot), 0, words, offset, PAGE_WORDS);
    }

    @Override
    public void close() {}
}
