package io.weir.internal.timeline;

import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.KeyLayout;
import io.weir.internal.state.Workspace;

/**
 * For each key, a few of its events in no order. Each has a <em>slot</em>, which it keeps until it leaves, and a seven-bit
 * <em>tag</em> from its time. A range is compared with eight tags at once, so nothing branches on a time.
 *
 * <pre>
 *  field     slots | words of tags | words in the block | its address; with no block, the only event
 *  field+1   a bit for each slot that is in use
 *  a block   the tags, then the events
 * </pre>
 */
final class ShortLists {
    static final int MOST_ENTRIES = 56;
    static final int FULL = -1;

    /** The sizes of blocks, none of which wastes a word of its size class. */
    private static final int[] SIZES = {4, 9, 14, 18, 25, 31, 42, 63};

    private static final int USED = 1;
    private static final int TAG_WORDS_SHIFT = 48;
    private static final int SLOTS_SHIFT = 56;
    private static final int TAG_BITS = 7;
    private static final int TAG = (1 << TAG_BITS) - 1;
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = LOW_BITS << TAG_BITS;

    /** Multiplying by this gathers the high bit of each byte in the top byte. */
    private static final long GATHER = 0x0002_0408_1020_4081L;

    private final Memory memory;
    private final Blocks blocks;
    private final int field;

    /** A tag counts in units of two to the power of this. */
    private final int tagShift;

    /** @param span how far apart the ends of a range may be, unsigned */
    ShortLists(Workspace workspace, String name, long span) {
        memory = workspace.memory();
        blocks = workspace.blocks();
        // Fields that are declared in a row lie side by side.
        field = workspace.layout().addBlock(name + "List");
        workspace.layout().addWord(name + "Used", 0);
        // A range takes up to sixteen tags, and fewer if that keeps tags from recurring among the events that are held.
        long held = span | workspace.watermarks().lateness();
        tagShift = Math.max(0, Math.max(bitsOf(span) - 4, bitsOf(held) + 1 - TAG_BITS));
    }

    /** The size of the least block with this many slots. */
    static int wordsFor(int slots) {
        int size = 0;
        while (slotsIn(SIZES[size]) < slots) {
            size++;
        }
        return SIZES[size];
    }

    static int slotsIn(int words) {
        return words - (words + Long.BYTES) / (Long.BYTES + 1);
    }

    /** Whether a list should move to a smaller block, given the bits of its slots in use. */
    static boolean isSparse(int slots, long used) {
        return used >>> (slots >>> 2) == 0 && slots > Long.BYTES;
    }

    /** Adds an event, and returns its slot or {@link #FULL}. */
    int add(long key, long time, long event, boolean mayShrink) {
        long list = memory.get(key + field);
        long used = memory.get(key + field + USED);
        int slot = Long.numberOfTrailingZeros(~used);
        int slots = (int) (list >>> SLOTS_SHIFT);
        if (slot >= slots || (isSparse(slots, used) && mayShrink)) {
            if ((slots | used) == 0) {
                memory.set(key + field, event);
                memory.set(key + field + USED, 1);
                return 0;
            }
            if (slot == MOST_ENTRIES) {
                return FULL;
            }
            list = resize(key, slot >= slots ? slot + 1 : slots / 2);
        }
        memory.set(key + field + USED, used | 1L << slot);
        put(list, slot, time, event);
        return slot;
    }

    /** Frees an event's slot. */
    void remove(long key, int slot) {
        memory.words[memory.offsetToWrite(key + field + USED)] &= ~(1L << slot);
    }

    /** Makes room for events that are about to be added to an empty list. */
    void expect(long key, long events) {
        if (events > 1) {
            resize(key, (int) Math.min(events, MOST_ENTRIES));
        }
    }

    /** Copies the events in a range of time, which is not empty, and returns how many there are. */
    int collect(long key, long from, long to, long[] found) {
        long list = memory.get(key + field);
        long hits = candidates(list, memory.get(key + field + USED), from, to);
        int count = 0;
        for (long span = to - from; hits != 0; hits &= hits - 1) {
            long event = eventIn(list, Long.numberOfTrailingZeros(hits));
            long offset = memory.get(event) - from;
            found[count] = event;
            // The borrow of an unsigned span - offset. A branch would be hard to predict.
            count += (int) (~((~span & offset) | (~(span ^ offset) & (span - offset))) >>> 63);
        }
        return count;
    }

    /** Loads a key's list, and returns a sum that means nothing. */
    long touch(long key) {
        long list = memory.get(key + field);
        long first = Memory.addressIn(list) & -Math.min(1, list >>> SLOTS_SHIFT);
        int last = Math.max(0, KeyLayout.blockWords(list) - 1);
        return memory.get(first) + memory.get(first + last / 2) + memory.get(first + last);
    }

    /** As {@link #touch}, for the events that {@link #collect} would read. */
    long touchRange(long key, long from, long to, Headers headers, boolean content) {
        long list = memory.get(key + field);
        long loaded = 0;
        for (long hits = candidates(list, memory.get(key + field + USED), from, to); hits != 0; hits &= hits - 1) {
            loaded += headers.touch(eventIn(list, Long.numberOfTrailingZeros(hits)), content);
        }
        return loaded;
    }

    /** Whether a slot is in use, and by this event. */
    boolean has(long key, int slot, long event) {
        return (memory.get(key + field + USED) >>> slot & 1) != 0 && eventIn(memory.get(key + field), slot) == event;
    }

    /** The slots whose tags lie in a range. */
    private long candidates(long list, long used, long from, long to) {
        if (used == 0 || list >>> SLOTS_SHIFT == 0) {
            return used;
        }
        long[] words = memory.words;
        int block = memory.offsetToRead(Memory.addressIn(list));
        long firsts = (from >> tagShift & TAG) * LOW_BITS;
        assert (to >> tagShift) - (from >> tagShift) <= TAG;
        long widths = ((to >> tagShift) - (from >> tagShift)) * LOW_BITS | HIGH_BITS;
        long hits = 0;
        int slot = 0;
        // What is read past the last word of tags is an event, and has no bit in use.
        do {
            long low = match(words[block], firsts, widths);
            hits |= (low | (match(words[block + 1], firsts, widths) << Long.BYTES)) << slot;
            block += 2;
            slot += 2 * Long.BYTES;
        } while (used >>> 1 >>> (slot - 1) != 0);
        return hits & used;
    }

    /** A bit for each tag that is at most a width past the first, going round. */
    private static long match(long tags, long firsts, long widths) {
        long distances = ((tags | HIGH_BITS) - firsts) & ~HIGH_BITS;
        return (((widths - distances) & HIGH_BITS) * GATHER) >>> 56;
    }

    private long eventIn(long list, int slot) {
        long address = Memory.addressIn(list);
        return list >>> SLOTS_SHIFT == 0 ? address : memory.get(address + tagWordsOf(list) + slot);
    }

    private void put(long list, int slot, long time, long event) {
        long[] words = memory.words;
        int block = memory.offsetToWrite(Memory.addressIn(list));
        int shift = slot << 3;
        int tags = block + (slot >>> 3);
        words[tags] = (words[tags] & ~(0xFFL << shift)) | (time >> tagShift & TAG) << shift;
        words[block + tagWordsOf(list) + slot] = event;
    }

    /** Moves a list to a block with at least this many slots, which include all that are in use. */
    private long resize(long key, int wanted) {
        long old = memory.get(key + field);
        int size = wordsFor(wanted);
        int slots = slotsIn(size);
        long block = blocks.allocate(size);
        long list = (long) slots << SLOTS_SHIFT | (long) (size - slots) << TAG_WORDS_SHIFT | Memory.pack(size, block);
        long from = Memory.addressIn(old);
        if (old >>> SLOTS_SHIFT != 0) {
            memory.copy(from, block, Math.min(tagWordsOf(old), tagWordsOf(list)));
            memory.copy(from + tagWordsOf(old), block + tagWordsOf(list), Math.min(slots, (int) (old >>> SLOTS_SHIFT)));
            blocks.free(from, KeyLayout.blockWords(old));
        } else if (memory.get(key + field + USED) != 0) {
            put(list, 0, memory.get(from), from);
        }
        memory.set(key + field, list);
        return list;
    }

    private static int tagWordsOf(long list) {
        return (int) (list >>> TAG_WORDS_SHIFT) & 0xFF;
    }

    private static int bitsOf(long unsigned) {
        return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    }
}
