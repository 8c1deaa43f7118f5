package io.weir.internal.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PageCacheTest {
    /** A page that is discarded loses its slot, so its next write could not go there. */
    @Test
    void aChangedPageKeepsItsCopyUntilItIsFreedOrTheSpillIsOver() {
        TestMemory store = new TestMemory(64 << 10);
        Memory memory = store.memory;
        long[] pages = LongStream.generate(memory::allocateClearPage).limit(200).toArray();
        for (int round = 0; round < 3; round++) {
            for (long page : pages) {
                memory.set(page, memory.get(page) + page);
            }
        }
        for (long page : pages) {
            assertTrue(store.has((int) (page >>> Memory.PAGE_SHIFT)), "the page at " + page);
        }

        int freed = pages.length - 20;
        for (int i = 0; i < freed; i++) {
            memory.freePage(pages[i]);
        }
        assertFalse(memory.tidy(1_000));
        assertFalse(memory.isPaging());
        assertEquals(0, store.storedPages());
        for (int i = freed; i < pages.length; i++) {
            assertEquals(3 * pages[i], memory.get(pages[i]));
        }
    }
}
