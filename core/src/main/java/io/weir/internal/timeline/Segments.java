package io.weir.internal.timeline;

import static io.weir.internal.store.PageStore.PAGE_WORDS;

import io.weir.Bytes;
import io.weir.internal.bytes.Words;
import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import java.util.function.LongConsumer;

/**
 * Append-only lists of pages, in the order in which they were opened. A segment is the address of its record. Headers
 * fill a page from the front and content from the back, so sorting or freeing a segment reads no content.
 *
 * <pre>
 *  word 0    where its headers end | the next page; zero in the last page
 *  word 1    its number among all pages, which orders events by arrival
 *  word 2+   headers, the gap, content
 * </pre>
 */
final class Segments implements Cells.Space {
    /** An event weighs one, and one more for this many bytes of content. */
    static final int BYTES_PER_WEIGHT = 256;

    static final int PAGE_HEADER_WORDS = 2;
    static final int RECORD_WORDS = 14;

    private static final int GAP_START = 0;
    private static final int GAP_END = 1;
    private static final int WEIGHT = 2;
    private static final int GREATEST = 3;

    /** The least time among the events that have not been sorted, or {@code END}. */
    private static final int LEAST = 4;

    private static final int UNSORTED = 5;
    private static final int FIRST_PAGE = 6;
    private static final int SEAT = 7;
    private static final int SLOT = 8;
    private static final int PREVIOUS = 9;
    private static final int NEXT = 10;

    /** Where the events that no hash table knows begin, or zero. The next two are its place among such segments. */
    private static final int UNHASHED = 11;

    private static final int LEVEL = 12;
    private static final int FROM = 13;
    static final int PAGE_NUMBER = 1;

    private final Memory memory;
    private final Blocks blocks;
    private final Cells cells;
    private final Headers headers;
    private long oldest;
    private long newest;
    private long pagesMade;

    // The gap of the segment that is being appended to.
    private long gapStart;
    private long gapEnd;

    Segments(Workspace workspace, Headers headers) {
        this.headers = headers;
        memory = workspace.memory();
        blocks = workspace.blocks();
        cells = workspace.cells();
        memory.addRegister(() -> oldest, segment -> oldest = segment);
    }

    static int weightOf(Bytes content) {
        return 1 + content.length() / BYTES_PER_WEIGHT;
    }

    boolean isEmpty() {
        return oldest == 0;
    }

    /** Opens a segment for a slot of {@link OpenSegments}. */
    long open(int slot) {
        long segment = blocks.allocate(RECORD_WORDS);
        long page = newPage();
        memory.set(segment + GAP_START, gapStart);
        memory.set(segment + GAP_END, gapEnd);
        memory.set(segment + WEIGHT, 0);
        memory.set(segment + GREATEST, Times.START);
        memory.set(segment + LEAST, Times.END);
        memory.set(segment + UNSORTED, gapStart);
        memory.set(segment + FIRST_PAGE, page);
        memory.set(segment + SEAT, 0);
        memory.set(segment + SLOT, slot);
        memory.set(segment + PREVIOUS, newest);
        memory.set(segment + NEXT, 0);
        memory.set(segment + UNHASHED, 0);
        if (newest == 0) {
            oldest = segment;
        } else {
            memory.set(newest + NEXT, segment);
        }
        newest = segment;
        return segment;
    }

    /** Returns the new event. */
    long append(long segment, long key, long time, long id, Bytes content) {
        long[] words = memory.words;
        int record = memory.offsetToWrite(segment);
        words[record + GREATEST] = Math.max(words[record + GREATEST], time);
        words[record + LEAST] = Math.min(words[record + LEAST], time);
        words[record + WEIGHT] += weightOf(content);
        gapStart = words[record + GAP_START];
        gapEnd = words[record + GAP_END];
        if (gapEnd - gapStart < headers.words + wordsBesideHeader(content)) {
            addPage();
        }
        long event = gapStart;
        gapStart += headers.words;
        long cell = Cells.inlineCell(content);
        cell = cell == Cells.NOT_INLINE ? cells.storeBlob(content, this) : cell;
        record = memory.offsetToWrite(segment);
        words[record + GAP_START] = gapStart;
        words[record + GAP_END] = gapEnd;
        int header = memory.offsetToWrite(event);
        words[header + headers.keyWord] = key;
        words[header + Headers.CONTENT] = cell;
        words[header + Headers.ID] = id;
        words[header] = time;
        return event;
    }

    /** Whether an event with this content would start a page. */
    boolean isPageFull(long segment, Bytes content) {
        long gap = memory.get(segment + GAP_END) - memory.get(segment + GAP_START);
        return gap < headers.words + wordsBesideHeader(content);
    }

    /** Short content should lie in its header's page, so that the spill reads one page for both. */
    private static int wordsBesideHeader(Bytes content) {
        return content.length() > Long.BYTES ? Math.min(Words.countFor(content.length()), Cells.LEAST_PIECE_WORDS) : 0;
    }

    @Override
    public int grant(int wanted) {
        if (gapEnd - gapStart < Math.min(wanted, Cells.LEAST_PIECE_WORDS)) {
            addPage();
        }
        return (int) Math.min(wanted, gapEnd - gapStart);
    }

    @Override
    public long allocate(int words) {
        gapEnd -= words;
        return gapEnd;
    }

    long weight(long segment) {
        return memory.get(segment + WEIGHT);
    }

    long greatest(long segment) {
        return memory.get(segment + GREATEST);
    }

    /** About how far its times are apart, unsigned. */
    long span(long segment) {
        return greatest(segment) - Math.min(memory.get(firstEvent(segment)), leastUnsorted(segment));
    }

    long leastUnsorted(long segment) {
        return memory.get(segment + LEAST);
    }

    long seat(long segment) {
        return memory.get(segment + SEAT);
    }

    void setSeat(long segment, long seat) {
        memory.set(segment + SEAT, seat);
    }

    int slot(long segment) {
        return (int) memory.get(segment + SLOT);
    }

    long unhashed(long segment) {
        return memory.get(segment + UNHASHED);
    }

    void setUnhashed(long segment, long position) {
        memory.set(segment + UNHASHED, position);
    }

    void leaveUnhashed(long segment, int level, long from) {
        setUnhashed(segment, firstEvent(segment));
        memory.set(segment + LEVEL, level);
        memory.set(segment + FROM, from);
    }

    long level(long segment) {
        return memory.get(segment + LEVEL);
    }

    long from(long segment) {
        return memory.get(segment + FROM);
    }

    /** The event at a position, which is a header or the end of a page's headers, or else the next one. Zero at the end. */
    long eventFrom(long segment, long position) {
        long event = position;
        for (long page = position == 0 ? 0 : pageOf(position - 1); page != 0; event = page + PAGE_HEADER_WORDS) {
            if (event < headersEnd(segment, page)) {
                return event;
            }
            page = Memory.addressIn(memory.get(page));
        }
        return 0;
    }

    /** Lists the events that have come since the last call, in order of arrival, and returns how many there are. */
    int takeUnsorted(long segment, long[] events) {
        int count = 0;
        long event = memory.get(segment + UNSORTED);
        for (long page = pageOf(event - 1); page != 0; event = page + PAGE_HEADER_WORDS) {
            for (long end = headersEnd(segment, page); event < end; event += headers.words) {
                events[count++] = event;
            }
            page = Memory.addressIn(memory.get(page));
        }
        memory.set(segment + UNSORTED, memory.get(segment + GAP_START));
        memory.set(segment + LEAST, Times.END);
        return count;
    }

    /** The first event of a segment's first page. Those of the page end at {@link #firstPageEnd}. */
    long firstEvent(long segment) {
        return memory.get(segment + FIRST_PAGE) + PAGE_HEADER_WORDS;
    }

    long firstPageEnd(long segment) {
        return headersEnd(segment, memory.get(segment + FIRST_PAGE));
    }

    /** Frees a segment's first page, and returns whether it has more. */
    boolean freeFirstPage(long segment) {
        long page = memory.get(segment + FIRST_PAGE);
        long next = Memory.addressIn(memory.get(page));
        memory.freePage(page);
        memory.set(segment + FIRST_PAGE, next);
        return next != 0;
    }

    /** Forgets a segment that has no page left. */
    void remove(long segment) {
        long previous = memory.get(segment + PREVIOUS);
        long next = memory.get(segment + NEXT);
        if (previous == 0) {
            oldest = next;
        } else {
            memory.set(previous + NEXT, next);
        }
        if (next == 0) {
            newest = previous;
        } else {
            memory.set(next + PREVIOUS, previous);
        }
        blocks.free(segment, RECORD_WORDS);
    }

    /** Passes on every event. Those of one time come in order of arrival. */
    void forEach(LongConsumer action) {
        forEachSegment(segment -> {
            for (long event = eventFrom(segment, firstEvent(segment));
                    event != 0;
                    event = eventFrom(segment, event + headers.words)) {
                action.accept(event);
            }
        });
    }

    void forEachSegment(LongConsumer action) {
        for (long segment = oldest; segment != 0; segment = memory.get(segment + NEXT)) {
            action.accept(segment);
        }
    }

    void audit(Audit audit, LongConsumer segments) {
        for (long segment = oldest; segment != 0; segment = memory.get(segment + NEXT)) {
            audit.block(segment, RECORD_WORDS);
            for (long page = memory.get(segment + FIRST_PAGE); page != 0; page = Memory.addressIn(memory.get(page))) {
                audit.page(page);
            }
            segments.accept(segment);
        }
    }

    private long headersEnd(long segment, long page) {
        long link = memory.get(page);
        return link == 0 ? memory.get(segment + GAP_START) : page + Memory.numberIn(link);
    }

    private void addPage() {
        long full = pageOf(gapStart - 1);
        int end = (int) (gapStart - full);
        memory.set(full, Memory.pack(end, newPage()));
    }

    private long newPage() {
        long page = memory.allocateClearPage();
        memory.set(page + PAGE_NUMBER, pagesMade++);
        gapStart = page + PAGE_HEADER_WORDS;
        gapEnd = page + PAGE_WORDS;
        return page;
    }

    static long pageOf(long address) {
        return address & -PAGE_WORDS;
    }
}
