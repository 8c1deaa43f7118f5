package io.weir.internal.timeline;

import static io.weir.internal.store.PageStore.PAGE_WORDS;

import io.weir.internal.memory.Cells;
import io.weir.internal.memory.PageCosts;
import java.util.SplittableRandom;

/** What each structure of this package takes when memory is not short, in pages and parts of a page, for sizing. */
public final class TimelineCosts {
    public static final int MOST_LISTED = ShortLists.MOST_ENTRIES;

    public static final int LONGEST_CHAIN = Buckets.LONGEST_CHAIN;
    public static final int CROWDED_STRIDE = Buckets.RUN_STRIDE;

    /** Stripes do not narrow while more than this many have an open segment. */
    public static final int MOST_OPEN_STRIPES = OpenSegments.MOST_SLOTS / 4;

    /** The segments of one stripe that need no table while ids rise. */
    public static final int MOST_UNHASHED = NameIndex.MOST_UNHASHED;

    private static final int AMPLE_FRAMES = Integer.MAX_VALUE;
    private static final int USABLE_WORDS = PAGE_WORDS - Segments.PAGE_HEADER_WORDS;
    private static final int SAMPLE_WORDS = 1 << 16;

    private static final int SAMPLE_EVENTS = 1 << 12;

    private TimelineCosts() {}

    /** An event's header and content. It follows a segment as it fills, since the waste depends on where pages end. */
    public static double ofEvent(Timeline.Uses uses, int contentBytes) {
        int header =
                Headers.wordsFor(uses.stateWords(), uses.ordered(), uses.span().isPresent());
        int content = PageCosts.contentWords(contentBytes);
        int events = 1 + SAMPLE_WORDS / (header + content);
        int pages = 0;
        int gap = 0;
        for (int event = 0; event < events; event++) {
            if (gap < header + Math.min(content, Cells.LEAST_PIECE_WORDS)) {
                pages++;
                gap = USABLE_WORDS;
            }
            gap -= header;
            // Content in pieces has its length, and a header for each piece.
            int left = content <= gap ? content : content + 2;
            for (; left > gap; gap = USABLE_WORDS) {
                left -= gap - 1;
                pages++;
            }
            gap -= left;
        }
        return (pages - (double) gap / USABLE_WORDS) / events;
    }

    /** The events that fill a segment. */
    public static double eventsPerSegment(int contentBytes) {
        return Math.ceil(
                (double) OpenSegments.fullWeight(AMPLE_FRAMES) / (1 + contentBytes / Segments.BYTES_PER_WEIGHT));
    }

    /** What segments take beside their events: a record, a seat, and the empty half of a last page. */
    public static double ofSegments(double segments) {
        return segments * (0.5 + PageCosts.ofBlock(Segments.RECORD_WORDS)) + PageCosts.ofTimers(segments);
    }

    public static double entriesPerGeneration(double entries) {
        return Generations.target(AMPLE_FRAMES, (long) entries);
    }

    /** Hash tables. Leaves that split when full are ln 2 full on average, and each table has a branch and a record. */
    public static double ofTables(double entries, double generations) {
        double leaves = Math.max(generations, entries / (HashTrie.LEAF_ENTRIES * Math.log(2)));
        double branches = leaves > generations ? generations : 0;
        // A leaf that has used up the bits of its branch needs a branch of its own to split.
        double deeper = Math.min(Math.max(0, leaves - generations * PAGE_WORDS), generations * PAGE_WORDS);
        return leaves + branches + deeper + generations * PageCosts.ofBlock(Generations.RECORD_WORDS);
    }

    /** The block of a short list that has only grown. */
    public static double ofList(int events) {
        return events <= 1 ? 0 : PageCosts.ofBlock(ShortLists.wordsFor(Math.min(events, MOST_LISTED)));
    }

    /**
     * The block of a short list whose events come at random and leave in about that order, once it has one. Its size depends
     * on which slots happen to be in use, so this follows one list for a while.
     */
    public static double ofSettledList(double meanEvents) {
        SplittableRandom random = new SplittableRandom(0);
        double[] leaves = new double[MOST_LISTED];
        int slots = ShortLists.slotsIn(ShortLists.wordsFor(1));
        double now = 0;
        double pages = 0;
        for (int event = 0; event < SAMPLE_EVENTS; event++) {
            now += random.nextExponential();
            long used = 0;
            for (int slot = 0; slot < slots; slot++) {
                used |= leaves[slot] > now ? 1L << slot : 0;
            }
            int slot = Math.min(MOST_LISTED - 1, Long.numberOfTrailingZeros(~used));
            int wanted = slot >= slots ? slot + 1 : ShortLists.isSparse(slots, used) ? slots / 2 : slots;
            slots = ShortLists.slotsIn(ShortLists.wordsFor(wanted));
            leaves[slot] = now + meanEvents;
            pages += ofList(slots);
        }
        return pages / SAMPLE_EVENTS;
    }

    /** The width of the buckets for ranges whose ends are this far apart, unsigned. */
    public static double bucketWidth(long span) {
        return Math.scalb(1.0, Buckets.shiftFor(span));
    }
}
