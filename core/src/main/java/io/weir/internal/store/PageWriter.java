package io.weir.internal.store;

import static io.weir.internal.store.PageStore.PAGE_WORDS;
import static io.weir.internal.store.SlotMap.EXTENT_SLOTS;

/** The store's work on its volume: it carries out the queue's orders, and moves pages down so that the volume can shrink. */
final class PageWriter {
    private final Volume volume;
    private final SlotMap map;
    private final WriteQueue queue;
    private final ReadAhead readAhead;

    /** The lock that a reader holds from looking a page up until it has read it. */
    private final Object reading;

    private final int piecePages;
    private final long[] moving;
    private int volumeSlots;

    // The piece in flight: the order that it ends before, if there is one, and where its pages are and go.
    private long pieceEnd = WriteQueue.NONE;
    private int pieceOffset;
    private int pieceSize;
    private final int[] pieceSlots;

    PageWriter(Volume volume, SlotMap map, WriteQueue queue, ReadAhead readAhead, Object reading, int piecePages) {
        this.volume = volume;
        this.map = map;
        this.queue = queue;
        this.readAhead = readAhead;
        this.reading = reading;
        this.piecePages = piecePages;
        moving = new long[piecePages * PAGE_WORDS];
        pieceSlots = new int[piecePages];
    }

    /**
     * Finds slots for the next pages that lie side by side in the queue. A page has its slot before its content is there,
     * and the reader finds it in the queue until then.
     */
    void beginPiece() {
        long order = queue.head();
        int most = piecePages;
        pieceSize = 0;
        for (long tail = queue.tail(); order < tail && pieceSize < most; order++) {
            if (!queue.isWrite(order)) {
                map.release(queue.page(order));
                continue;
            }
            if (pieceSize == 0) {
                pieceOffset = queue.offsetOf(order);
                most = Math.min(most, (queue.words.length - pieceOffset) / PAGE_WORDS);
                map.growFor(piecePages);
                resizeVolume();
            }
            pieceSlots[pieceSize++] = map.place(queue.page(order));
        }
        pieceEnd = order;
    }

    /** Writes the piece that was begun, and returns whether there was one. */
    boolean finishPiece() {
        if (pieceEnd == WriteQueue.NONE) {
            return false;
        }
        for (int done = 0; done < pieceSize; ) {
            done += writeRisingSlots(done);
        }
        queue.done(pieceEnd, pieceSize);
        pieceEnd = WriteQueue.NONE;
        return true;
    }

    /** Writes pages of the piece for as long as their slots rise within one extent, and returns how many. */
    private int writeRisingSlots(int first) {
        int extent = pieceSlots[first] / EXTENT_SLOTS;
        long slots = 0;
        int at = first;
        do {
            slots |= 1L << pieceSlots[at++] % EXTENT_SLOTS;
        } while (at < pieceSize && pieceSlots[at] > pieceSlots[at - 1] && pieceSlots[at] / EXTENT_SLOTS == extent);
        write(extent, slots, queue.words, pieceOffset + first * PAGE_WORDS);
        return at - first;
    }

    /** Gives up the last extent if the volume is too large, and returns whether it was. */
    boolean shrink() {
        if (!map.isTooLarge()) {
            return false;
        }
        int last = map.retireLastExtent();
        for (long used = map.usedIn(last); used != 0; used = map.usedIn(last)) {
            moveDown(last, used);
        }
        // A reader that found a page up there has left once the lock is free.
        synchronized (reading) {
            map.trimTables();
        }
        resizeVolume();
        return true;
    }

    /** Moves some of an extent's pages. Their slots change only once their content is in the new ones. */
    private void moveDown(int from, long used) {
        int first = Long.numberOfTrailingZeros(used);
        int span = Math.min(piecePages, Long.SIZE - Long.numberOfLeadingZeros(used) - first);
        volume.readRun((long) from * EXTENT_SLOTS + first, span, moving, 0);
        int to = map.nextExtent();
        long free = map.freeIn(to);
        long taken = 0;
        for (long rest = used >>> first & -1L >>> -span; rest != 0 && taken != free; rest &= rest - 1) {
            int at = Long.numberOfTrailingZeros(rest) * PAGE_WORDS;
            System.arraycopy(moving, at, moving, Long.bitCount(taken) * PAGE_WORDS, PAGE_WORDS);
            taken |= Long.lowestOneBit(free ^ taken);
        }
        write(to, taken, moving, 0);
        for (long rest = used; taken != 0; rest &= rest - 1, taken &= taken - 1) {
            int page = map.pageIn(from * EXTENT_SLOTS + Long.numberOfTrailingZeros(rest));
            map.assign(page, to * EXTENT_SLOTS + Long.numberOfTrailingZeros(taken));
        }
    }

    private void write(int extent, long slots, long[] words, int offset) {
        volume.write((long) extent * EXTENT_SLOTS, slots, words, offset);
        readAhead.forget(extent);
    }

    private void resizeVolume() {
        if (volumeSlots != map.end()) {
            volume.resize(map.end());
            volumeSlots = map.end();
        }
    }
}
