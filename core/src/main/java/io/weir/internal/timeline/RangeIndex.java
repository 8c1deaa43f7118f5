package io.weir.internal.timeline;

import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.KeyTable;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import java.util.function.Consumer;

/**
 * Finds a key's events in a range of time. A key with few events has them in its {@linkplain ShortLists short list}. Once
 * that overflows, and for as long as the key stays busy, they go to {@link Buckets} instead. A search reads both.
 */
final class RangeIndex implements EventIndex {
    final ShortLists lists;
    final Buckets buckets;

    private final Memory memory;
    private final KeyTable keys;
    private final Headers headers;
    private final Segments segments;

    /** The field of the greatest time that a key has sent to the buckets. Before {@link #build}, it counts events. */
    private final int bucketedField;

    /** The same over all keys. */
    private long bucketedUntil = Times.START;

    /** No event before this is needed. */
    private long floor = Times.START;

    private long greatestId = Long.MIN_VALUE;

    // The range that is being read: what the list has of it, in order, and the next event from the buckets.
    private final long[] listed = new long[ShortLists.MOST_ENTRIES + 1];
    private int nextListed;
    private int endOfListed;
    private long nextBucketed;

    /** @param span how far apart the ends of a range may be, unsigned */
    RangeIndex(Workspace workspace, Headers headers, Segments segments, String name, long span) {
        this.headers = headers;
        this.segments = segments;
        memory = workspace.memory();
        keys = workspace.keys();
        lists = new ShortLists(workspace, name, span);
        bucketedField = workspace.layout().addWord(name + "Bucketed", Times.START);
        buckets = new Buckets(workspace, headers, name, span);
    }

    void raiseFloor(long time) {
        floor = time;
    }

    @Override
    public Generations generations() {
        return buckets.generations;
    }

    @Override
    public long find(long key, long time, long id) {
        return id > greatestId ? 0 : search(key, time, id);
    }

    @Override
    public void add(long key, long time, long id, long event, long segment) {
        greatestId = Math.max(greatestId, id);
        // A list stays as large as a restore would make it while the buckets have events.
        boolean wasBusy = hasBucketed(key, floor);
        boolean isBusy = wasBusy && keys.holds(key) > ShortLists.MOST_ENTRIES;
        place(key, time, id, event, isBusy ? ShortLists.FULL : lists.add(key, time, event, !wasBusy));
    }

    @Override
    public void expect(long key, long id) {
        greatestId = Math.max(greatestId, id);
        memory.set(key + bucketedField, memory.get(key + bucketedField) + 1);
    }

    @Override
    public void build(boolean packed, Consumer<Boolean> check) {
        segments.forEach(event -> {
            long key = headers.keyOf(event);
            if (memory.get(key + bucketedField) != Times.START) {
                lists.expect(key, memory.get(key + bucketedField) - Times.START);
                memory.set(key + bucketedField, Times.START);
                check.accept(false);
            }
        });
        buckets.generations.setPacking(packed);
        segments.forEach(event -> {
            long key = headers.keyOf(event);
            long time = memory.get(event);
            long id = memory.get(event + Headers.ID);
            boolean isCopy = search(key, time, id) != 0;
            place(key, time, id, event, lists.add(key, time, event, false));
            check.accept(isCopy);
        });
        buckets.generations.setPacking(false);
    }

    /** Returns the oldest live event of a key in a range, or zero. */
    long first(long key, long from, long to) {
        long start = Math.max(from, floor);
        if (start > to) {
            return 0;
        }
        nextListed = 0;
        endOfListed = lists.collect(key, start, to, listed);
        if (endOfListed > 1) {
            sortListed();
        }
        nextBucketed = hasBucketed(key, start) ? buckets.first(key, start, to) : 0;
        return next();
    }

    long next() {
        while (nextListed < endOfListed) {
            long event = listed[nextListed];
            if (nextBucketed != 0 && headers.precedes(nextBucketed, event)) {
                break;
            }
            nextListed++;
            if (!headers.is(event, Headers.RETRACTED)) {
                return event;
            }
        }
        long event = nextBucketed;
        if (event != 0) {
            nextBucketed = buckets.next();
        }
        return event;
    }

    @Override
    public long touch(long key, long time, long id, int depth) {
        long loaded = hasBucketed(key, time) ? buckets.touch(key, time, depth) : 0;
        return depth == 0 ? loaded + lists.touch(key) : loaded;
    }

    /** As {@link #touch}, for a range. */
    long touchRange(long key, long from, long to, int depth) {
        long loaded = touch(key, from, 0, depth) + (hasBucketed(key, to) ? buckets.touch(key, to, depth) : 0);
        return depth > 0 && from <= to ? loaded + lists.touchRange(key, from, to, headers, depth > 1) : loaded;
    }

    @Override
    public void audit(Audit audit, long from) {
        buckets.generations.audit(audit);
        segments.forEach(event -> {
            long key = headers.keyOf(event);
            long time = memory.get(event);
            long flags = memory.get(event + headers.keyWord);
            boolean hasSlot = (flags & Headers.LISTED) == 0 || lists.has(key, Headers.slotIn(flags), event);
            Audit.check(
                    (flags & Headers.TAKEN) != 0
                            || (hasSlot && (time < from || search(key, time, memory.get(event + Headers.ID)) != 0)),
                    "an event is not in its index");
        });
    }

    private long search(long key, long time, long id) {
        for (int at = lists.collect(key, time, time, listed) - 1; at >= 0; at--) {
            if (memory.get(listed[at] + Headers.ID) == id) {
                return listed[at];
            }
        }
        return hasBucketed(key, time) ? buckets.find(key, time, id) : 0;
    }

    private void place(long key, long time, long id, long event, int slot) {
        if (slot != ShortLists.FULL) {
            headers.list(event, slot);
            return;
        }
        buckets.add(key, time, id, event);
        memory.set(key + bucketedField, Math.max(memory.get(key + bucketedField), time));
        bucketedUntil = Math.max(bucketedUntil, time);
    }

    /** Whether the buckets may have events of a key from a time on. */
    private boolean hasBucketed(long key, long from) {
        return from <= bucketedUntil && Math.max(from, Times.START + 1) <= memory.get(key + bucketedField);
    }

    private void sortListed() {
        for (int i = 1; i < endOfListed; i++) {
            long event = listed[i];
            int at = i;
            for (; at > 0 && headers.precedes(event, listed[at - 1]); at--) {
                listed[at] = listed[at - 1];
            }
            listed[at] = event;
        }
    }
}
