package io.weir.model;

/** A binary heap of slots: the least rank first, and among equals the one that was ranked first. */
final class SlotHeap {
    private final int[] heap;
    private final int[] places;
    private final long[] ranks;
    private final long[] stamps;
    private long stamp;
    private int size;

    SlotHeap(int slots) {
        heap = new int[slots];
        places = new int[slots];
        ranks = new long[slots];
        stamps = new long[slots];
    }

    int size() {
        return size;
    }

    /** {@return the slot at a place below the size; the least is at zero} */
    int at(int place) {
        return heap[place];
    }

    long rank(int slot) {
        return ranks[slot];
    }

    void add(int slot, long rank) {
        places[slot] = size++;
        rerank(slot, rank);
    }

    void rerank(int slot, long rank) {
        ranks[slot] = rank;
        stamps[slot] = stamp++;
        sift(slot, places[slot]);
    }

    void remove(int slot) {
        int last = heap[--size];
        if (last != slot) {
            sift(last, places[slot]);
        }
    }

    void clear() {
        size = 0;
    }

    private void sift(int slot, int from) {
        int place = from;
        while (place > 0 && precedes(slot, heap[(place - 1) / 2])) {
            put(heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
            int least = child + 1 < size && precedes(heap[child + 1], heap[child]) ? child + 1 : child;
            if (!precedes(heap[least], slot)) {
                break;
            }
            put(heap[least], place);
            place = least;
        }
        put(slot, place);
    }

    private void put(int slot, int place) {
        heap[place] = slot;
        places[slot] = place;
    }

    private boolean precedes(int a, int b) {
        return ranks[a] != ranks[b] ? ranks[a] < ranks[b] : stamps[a] < stamps[b];
    }
}
