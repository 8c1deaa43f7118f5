package io.weir.conformance.simulation;

import io.weir.Spill;
import io.weir.internal.store.PageStore;
import io.weir.internal.store.PageStoreFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A spill on the heap, which holds the engine to the contract of a page store. */
final class HeapSpill implements PageStoreFactory {
    private final long limitBytes;
    private final Runnable beforeTransfer;
    private int openStores;

    HeapSpill(long limitBytes, Runnable beforeTransfer) {
        this.limitBytes = limitBytes;
        this.beforeTransfer = beforeTransfer;
    }

    int openStores() {
        return openStores;
    }

    @Override
    public Spill limit(long bytes) {
        return new HeapSpill(bytes, beforeTransfer);
    }

    @Override
    public long limitBytes() {
        return limitBytes;
    }

    @Override
    public PageStore open(long slots) {
        openStores++;
        return new Store(slots);
    }

    private final class Store implements PageStore {
        private final long slots;
        private final Map<Long, long[]> pages = new HashMap<>();
        private boolean closed;

        Store(long slots) {
            this.slots = slots;
        }

        @Override
        public void write(long slot, long[] words, int offset) {
            begin(slot);
            long[] page = pages.get(slot);
            if (page == null) {
                pages.put(slot, Arrays.copyOfRange(words, offset, offset + PAGE_WORDS));
            } else {
                System.arraycopy(words, offset, page, 0, PAGE_WORDS);
            }
        }

        @Override
        public void read(long slot, long[] words, int offset) {
            begin(slot);
            long[] page = pages.get(slot);
            if (page == null) {
                throw new AssertionError("a slot was read that was never written: " + slot);
            }
            System.arraycopy(page, 0, words, offset, PAGE_WORDS);
        }

        @Override
        public void close() {
            openStores -= closed ? 0 : 1;
            closed = true;
        }

        private void begin(long slot) {
            if (closed || slot < 0 || slot >= slots) {
                throw new AssertionError("a slot was used that the store does not have: " + slot);
            }
            beforeTransfer.run();
        }
    }
}
