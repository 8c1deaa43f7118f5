package io.weir.internal.timeline;

import io.weir.internal.memory.Cells;
import io.weir.internal.memory.Memory;
import io.weir.internal.time.Times;

/**
 * The fixed part of a timeline's events. An event is the address of its header, which never moves.
 *
 * <pre>
 *  word 0    time
 *  word 1    id
 *  word 2    a cell with the content
 *  word 3+   the operator's own state, zero at first
 *  then      flags | its slot, or the length of its chain | the high bits of its sibling in the heap | its key
 *  then      the low bits of its sibling | its first child, if the timeline is ordered
 *  then      a link, if the index needs one
 * </pre>
 */
final class Headers {
    static final int ID = 1;
    static final int CONTENT = 2;
    static final int STATE = 3;

    /** The event has been taken back. It stays, so that its copies can be told from conflicts. */
    static final long RETRACTED = 1L << 63;

    /** The event has had its turn or is no longer needed, and no longer holds its key. */
    static final long TAKEN = 1L << 62;

    /** The event is in its key's run of crowded buckets. */
    static final long CROWDED = 1L << 61;

    /** The event has a slot in its key's short list. */
    static final long LISTED = 1L << 60;

    private static final int LOW_SIBLING_BITS = Long.SIZE - Memory.ADDRESS_BITS;
    private static final long HIGH_SIBLING = 0xFFL << Memory.ADDRESS_BITS;

    private static final int CHAIN_LENGTH_SHIFT = 48;
    private static final long CHAIN_LENGTH = 0xFFL << CHAIN_LENGTH_SHIFT;

    final int words;
    final int keyWord;
    final int linkWord;
    private final int heapWord;
    private final Memory memory;

    Headers(Memory memory, int stateWords, boolean ordered, boolean linked) {
        this.memory = memory;
        keyWord = STATE + stateWords;
        heapWord = keyWord + 1;
        linkWord = heapWord + (ordered ? 1 : 0);
        words = wordsFor(stateWords, ordered, linked);
    }

    static int wordsFor(int stateWords, boolean ordered, boolean linked) {
        return STATE + stateWords + 1 + (ordered ? 1 : 0) + (linked ? 1 : 0);
    }

    /** The order of events: by time, id and arrival. */
    boolean precedes(long event, long other) {
        long time = memory.get(event);
        long otherTime = memory.get(other);
        return time == otherTime ? precedesInTie(event, other) : time < otherTime;
    }

    /** Whether an event comes after another by time and id alone. It does not branch on whether the times are equal. */
    boolean clearlyFollows(long event, long other) {
        long time = memory.get(event);
        long otherTime = memory.get(other);
        long laterId = Times.maskIfBefore(memory.get(other + ID), memory.get(event + ID));
        return time > otherTime + laterId;
    }

    /** Loads an event's header or, through that, its content, and returns a sum that means nothing. */
    long touch(long event, boolean content) {
        return content
                ? Cells.touch(memory, memory.get(event + CONTENT))
                : memory.get(event) + memory.get(event + keyWord);
    }

    void list(long event, int slot) {
        flag(event, LISTED | (long) slot << CHAIN_LENGTH_SHIFT);
    }

    /** The slot in the key's word of a listed event. */
    static int slotIn(long flags) {
        return (int) (flags >>> CHAIN_LENGTH_SHIFT) & 0xFF;
    }

    long keyOf(long event) {
        return Memory.addressIn(memory.get(event + keyWord));
    }

    /** Whether the event has any of these flags. */
    boolean is(long event, long flags) {
        return (memory.get(event + keyWord) & flags) != 0;
    }

    void flag(long event, long flag) {
        memory.words[memory.offsetToWrite(event + keyWord)] |= flag;
    }

    /** Means something only in the newest event of a chain. */
    int chainLength(long event) {
        return (int) ((memory.get(event + keyWord) & CHAIN_LENGTH) >>> CHAIN_LENGTH_SHIFT);
    }

    void setChainLength(long event, int length) {
        memory.set(
                event + keyWord, (memory.get(event + keyWord) & ~CHAIN_LENGTH) | (long) length << CHAIN_LENGTH_SHIFT);
    }

    long child(long event) {
        return Memory.addressIn(memory.get(event + heapWord));
    }

    void setChild(long event, long child) {
        long word = memory.get(event + heapWord);
        memory.set(event + heapWord, (word ^ Memory.addressIn(word)) | child);
    }

    long sibling(long event) {
        long high = (memory.get(event + keyWord) & HIGH_SIBLING) >>> Memory.ADDRESS_BITS;
        return high << LOW_SIBLING_BITS | memory.get(event + heapWord) >>> Memory.ADDRESS_BITS;
    }

    void setSibling(long event, long sibling) {
        long high = sibling >>> LOW_SIBLING_BITS << Memory.ADDRESS_BITS;
        memory.set(event + keyWord, (memory.get(event + keyWord) & ~HIGH_SIBLING) | high);
        memory.set(event + heapWord, sibling << Memory.ADDRESS_BITS | child(event));
    }

    private boolean precedesInTie(long event, long other) {
        long id = memory.get(event + ID);
        long otherId = memory.get(other + ID);
        if (id != otherId) {
            return id < otherId;
        }
        long page = memory.get(Segments.pageOf(event) + Segments.PAGE_NUMBER);
        long otherPage = memory.get(Segments.pageOf(other) + Segments.PAGE_NUMBER);
        return page == otherPage ? event < other : page < otherPage;
    }
}
