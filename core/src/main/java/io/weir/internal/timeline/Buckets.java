package io.weir.internal.timeline;

import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.KeyLayout;
import io.weir.internal.state.KeyTable;
import io.weir.internal.state.Workspace;

/**
 * Finds a busy key's events in a range of time. Time is cut into buckets at least twice as wide as the range, so a range meets two at most, however many events are held. The table has each bucket's newest event, and the others are chained from it in
 * falling order of time, id and arrival. A link has the next event's place in the bucket beside its address, since an
 * event that is before the line must not be read.
 *
 * <p>A bucket with too many events for a chain is <em>crowded</em>, and they move to a sorted run of their key.
 */
final class Buckets {
    private static final long ODD = 0xD6E8_FEB8_6659_FD93L;
    static final int LONGEST_CHAIN = 24;
    private static final int PLACE_BITS = Long.SIZE - Memory.ADDRESS_BITS - 1;
    private static final int RUN_EVENT = 2;
    static final int RUN_STRIDE = 3;

    final Generations generations;

    private final Memory memory;
    private final KeyTable keys;
    private final Headers headers;
    private final HashTrie tables;
    private final long inBucket;

    /** A place counts in units of two to the power of this. */
    private final int placeShift;

    private final int runField;
    private final Cursor run;

    // From the last search: the bucket's generation and entry, and the event after which the sought one belongs in its
    // chain.
    private long generation;
    private long entry;
    private long newer;

    // The range that is being read, a bucket at a time: from a stack with the oldest event on top, or from the run.
    private final long[] stack = new long[LONGEST_CHAIN];
    private int stacked;
    private boolean inRun;
    private long scannedKey;
    private long scannedUntil;
    private long scannedTo;

    /** @param span how far apart the ends of a range may be, unsigned */
    Buckets(Workspace workspace, Headers headers, String name, long span) {
        this.headers = headers;
        memory = workspace.memory();
        keys = workspace.keys();
        generations = new Generations(workspace, shiftFor(span));
        tables = generations.tables;
        inBucket = (1L << shiftFor(span)) - 1;
        placeShift = Math.max(0, shiftFor(span) - PLACE_BITS);
        runField = workspace.layout().addRun(name + "Crowded", KeyLayout.Kind.INDEX_RUN, RUN_STRIDE);
        run = new Cursor(workspace.blocks(), RUN_STRIDE);
    }

    static int shiftFor(long span) {
        return Math.min(Long.SIZE - 1, Long.SIZE - Long.numberOfLeadingZeros(span == 0 ? 0 : span - 1) + 1);
    }

    /** The line must lie just after a time whose low bits, these, are all ones. */
    long lineMask() {
        return (1L << placeShift) - 1;
    }

    long find(long key, long time, long id) {
        newer = 0;
        long event = newestOf(key, time);
        if (event != 0 && headers.is(event, Headers.CROWDED)) {
            return run.find(key + runField, time, id) ? memory.get(run.entry() + RUN_EVENT) : 0;
        }
        long floor = floorFor(time);
        for (; event != 0; event = older(event, time, floor)) {
            long found = memory.get(event);
            if (found < time) {
                return 0;
            }
            if (found == time && memory.get(event + Headers.ID) <= id) {
                return memory.get(event + Headers.ID) == id ? event : 0;
            }
            newer = event;
        }
        return 0;
    }

    void add(long key, long time, long id, long event) {
        find(key, time, id);
        if (entry == 0) {
            generation = generation == 0 ? generations.open(time) : generation;
            headers.setChainLength(event, 1);
            tables.add(generation + Generations.TABLE, time, fingerprintOf(key), event);
            generations.added(generation, time);
            return;
        }
        long newest = Memory.addressIn(memory.get(entry + HashTrie.EVENT));
        int length = headers.chainLength(newest);
        if (length == LONGEST_CHAIN || headers.is(newest, Headers.CROWDED)) {
            addToRun(key, newest, event);
        } else if (newer == 0) {
            memory.set(event + headers.linkWord, linkTo(newest, memory.get(entry)));
            headers.setChainLength(event, length + 1);
            makeNewest(event, time);
        } else {
            memory.set(event + headers.linkWord, memory.get(newer + headers.linkWord));
            memory.set(newer + headers.linkWord, linkTo(event, time));
            headers.setChainLength(newest, length + 1);
        }
    }

    /** Returns the oldest live event of a key in a range, or zero. */
    long first(long key, long from, long to) {
        scannedKey = key;
        scannedTo = to;
        stacked = 0;
        inRun = false;
        enterBucket(from);
        return next();
    }

    long next() {
        while (stacked == 0) {
            long event = inRun ? nextInRun() : 0;
            if (event != 0 || scannedUntil == scannedTo) {
                return event;
            }
            enterBucket(scannedUntil + 1);
        }
        return stack[--stacked];
    }

    /** The oldest entry of the run stands for the event: if it is another's, that one is before the line too. */
    void forgetCrowded(long key) {
        run.first(key + runField);
        run.remove();
    }

    /** Takes out one event, whose name no other has. */
    void forgetCrowded(long key, long event) {
        boolean found = run.find(key + runField, memory.get(event), memory.get(event + Headers.ID));
        assert found;
        run.remove();
    }

    long touch(long key, long time, int depth) {
        long root = generations.at(time);
        if (root == 0) {
            return 0;
        }
        if (depth == 0) {
            return tables.touch(root + Generations.TABLE, time, fingerprintOf(key));
        }
        long found = tables.find(root + Generations.TABLE, time, fingerprintOf(key), 0);
        long event = found == 0 ? 0 : Memory.addressIn(memory.get(found + HashTrie.EVENT));
        if (depth > 1 && event != 0) {
            event = older(event, time, tables.line());
        }
        return memory.get(event) + memory.get(event + headers.linkWord);
    }

    /** Returns the newest event in the bucket of a time, or zero. */
    private long newestOf(long key, long time) {
        generation = generations.at(time);
        entry = 0;
        for (int skip = 0; generation != 0; skip++) {
            entry = tables.find(generation + Generations.TABLE, time, fingerprintOf(key), skip);
            if (entry == 0) {
                break;
            }
            long event = Memory.addressIn(memory.get(entry + HashTrie.EVENT));
            if (headers.keyOf(event) == key) {
                return event;
            }
        }
        return 0;
    }

    private void enterBucket(long from) {
        long until = Math.min(scannedTo, from | inBucket);
        scannedUntil = until;
        long event = newestOf(scannedKey, from);
        if (event != 0 && headers.is(event, Headers.CROWDED)) {
            inRun = run.seek(scannedKey + runField, Math.max(from, tables.line()));
            return;
        }
        int count = 0;
        for (long floor = floorFor(from); event != 0; event = older(event, from, floor)) {
            long time = memory.get(event);
            stack[count] = event;
            count += time >= from && time <= until && !headers.is(event, Headers.RETRACTED | Headers.TAKEN) ? 1 : 0;
        }
        stacked = count;
    }

    private long nextInRun() {
        while (inRun && run.major() <= scannedUntil) {
            long event = memory.get(run.entry() + RUN_EVENT);
            inRun = run.next();
            if (!headers.is(event, Headers.RETRACTED)) {
                return event;
            }
        }
        inRun = false;
        return 0;
    }

    private void addToRun(long key, long newest, long event) {
        if (!headers.is(newest, Headers.CROWDED)) {
            int count = 0;
            for (long old = newest; old != 0; old = older(old, memory.get(newest), tables.line())) {
                stack[count] = old;
                count += headers.is(old, Headers.TAKEN) ? 0 : 1;
            }
            while (count > 0) {
                insertInRun(key, stack[--count]);
            }
        }
        insertInRun(key, event);
        if (memory.get(event) >= memory.get(entry)) {
            makeNewest(event, memory.get(event));
        }
    }

    private void insertInRun(long key, long event) {
        long added = run.insert(key + runField, memory.get(event), memory.get(event + Headers.ID));
        memory.set(added + RUN_EVENT, event);
        headers.flag(event, Headers.CROWDED);
    }

    private void makeNewest(long event, long time) {
        memory.set(entry, time);
        memory.set(entry + HashTrie.EVENT, Memory.pack(Memory.numberIn(memory.get(entry + HashTrie.EVENT)), event));
    }

    /** The next event of a chain in the bucket of a time, or zero if there is none whose place is at the floor or later. */
    private long older(long event, long time, long floor) {
        long link = memory.get(event + headers.linkWord);
        long place = (time & ~inBucket) + (link >>> Memory.ADDRESS_BITS << placeShift);
        return place < floor ? 0 : Memory.addressIn(link);
    }

    /** The least place at which an event of this time or later may be read. */
    private long floorFor(long time) {
        return Math.max(time & ~lineMask(), tables.line());
    }

    private long linkTo(long event, long time) {
        return Memory.pack((int) ((time & inBucket) >>> placeShift), event);
    }

    private int fingerprintOf(long key) {
        return HashTrie.fingerprint((key ^ keys.seed()) * ODD);
    }
}
