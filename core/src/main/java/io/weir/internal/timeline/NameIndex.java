package io.weir.internal.timeline;

import io.weir.internal.memory.Audit;
import io.weir.internal.memory.CellBytes;
import io.weir.internal.memory.Hashes;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.KeyTable;
import io.weir.internal.state.Workspace;
import java.util.function.Consumer;

/**
 * Finds an event by its key, time and id, which is all that telling a copy or taking a retraction needs. An id above all
 * earlier ones of its key cannot be a copy's, so while no other comes, nothing is searched and segments stay
 * {@linkplain UnhashedSegments unhashed}. A search reads those that have its time, and some of them are hashed after it.
 */
final class NameIndex implements EventIndex {
    /** How many unhashed segments one stripe may have, which bounds a search. */
    static final int MOST_UNHASHED = 32;

    /** How many new segments are hashed from their start after a search, since searches seldom come alone. */
    private static final int HASHED_AFTER_SEARCH = 16;

    /**
     * A restore in tight memory leaves any number of segments for one time. A search hashes one more for this many that it
     * reads past the usual bound, so that all searches together take linear time.
     */
    private static final int READ_PER_HASHED = 8;

    /** More than adding one entry to a table takes. */
    private static final int PAGES_PER_ENTRY = 8;

    private static final long ODD = 0xD6E8_FEB8_6659_FD93L;

    private final Memory memory;
    private final KeyTable keys;
    private final Headers headers;
    private final Segments segments;
    private final HashTrie tables;
    private final Generations generations;
    private final UnhashedSegments unhashed;
    private final CellBytes stored;
    private final int greatestIdField;

    private int segmentsToHash;

    /** An unhashed segment that the last search read, or zero. */
    private long scanned;

    private long searchedTime;
    private int scannedCount;

    NameIndex(Workspace workspace, Headers headers, Segments segments, String name) {
        this.headers = headers;
        this.segments = segments;
        memory = workspace.memory();
        keys = workspace.keys();
        generations = new Generations(workspace, 0);
        tables = generations.tables;
        unhashed = new UnhashedSegments(workspace, segments);
        stored = new CellBytes(memory);
        greatestIdField = workspace.layout().addWord(name + "GreatestId", Long.MIN_VALUE);
    }

    @Override
    public long find(long key, long time, long id) {
        return id > memory.get(key + greatestIdField) ? 0 : search(key, time, id);
    }

    @Override
    public void found() {
        if (scanned != 0) {
            hashScanned(PAGES_PER_ENTRY);
        }
    }

    @Override
    public void add(long key, long time, long id, long event, long segment) {
        expect(key, id);
        if (segments.unhashed(segment) == 0) {
            hash(key, time, id, event);
        }
        if (scanned != 0) {
            // The operator may still store copies of the event, in room that was found before this.
            hashScanned(PAGES_PER_ENTRY * Segments.weightOf(stored.wrap(memory.get(event + Headers.CONTENT))));
        }
    }

    @Override
    public void opened(long segment, int level, long from) {
        if (segmentsToHash > 0) {
            segmentsToHash--;
        } else if (!unhashed.hasAtLeast(MOST_UNHASHED, level, from)) {
            unhashed.add(segment, level, from);
        }
    }

    @Override
    public void closed(long segment) {
        scanned = 0;
        if (segments.unhashed(segment) != 0) {
            unhashed.remove(segment);
        }
    }

    @Override
    public void expect(long key, long id) {
        memory.set(key + greatestIdField, Math.max(memory.get(key + greatestIdField), id));
    }

    /** Packed, nothing is hashed, since the engine that was saved may have hashed nothing. Copies then go unseen. */
    @Override
    public void build(boolean packed, Consumer<Boolean> check) {
        if (packed) {
            segments.forEachSegment(segment -> {
                long least = segments.leastUnsorted(segment);
                unhashed.add(segment, Long.SIZE - Long.numberOfLeadingZeros(segments.greatest(segment) - least), least);
                check.accept(false);
            });
            return;
        }
        segments.forEach(event -> {
            long key = headers.keyOf(event);
            long time = memory.get(event);
            long id = memory.get(event + Headers.ID);
            boolean isCopy = searchTable(key, time, id) != 0;
            hash(key, time, id, event);
            check.accept(isCopy);
        });
    }

    @Override
    public long touch(long key, long time, long id, int depth) {
        long record = depth == 0 && segmentsToHash > 0 ? generations.at(time) : 0;
        return record == 0 ? 0 : tables.touch(record + Generations.TABLE, time, fingerprintOf(key, time, id));
    }

    @Override
    public Generations generations() {
        return generations;
    }

    @Override
    public void audit(Audit audit, long floor) {
        generations.audit(audit);
        unhashed.audit(audit);
        segments.forEachSegment(segment -> {
            long firstUnhashed = segments.eventFrom(segment, segments.unhashed(segment));
            boolean isHashed = true;
            for (long event = segments.eventFrom(segment, segments.firstEvent(segment));
                    event != 0;
                    event = segments.eventFrom(segment, event + headers.words)) {
                isHashed &= event != firstUnhashed;
                long time = memory.get(event);
                Audit.check(
                        time < floor
                                || headers.is(event, Headers.TAKEN)
                                || (isHashed
                                        ? searchTable(headers.keyOf(event), time, memory.get(event + Headers.ID)) != 0
                                        : unhashed.has(segment, time)),
                        "an event is not in its index");
            }
        });
    }

    private long search(long key, long time, long id) {
        segmentsToHash = HASHED_AFTER_SEARCH;
        searchedTime = time;
        scannedCount = 0;
        long event = searchTable(key, time, id);
        for (long segment = unhashed.first(time); event == 0 && segment != 0; segment = unhashed.next(time)) {
            scanned = segment;
            scannedCount++;
            event = scan(segment, key, time, id);
        }
        return event;
    }

    private long searchTable(long key, long time, long id) {
        long generation = generations.at(time);
        if (generation == 0) {
            return 0;
        }
        int fingerprint = fingerprintOf(key, time, id);
        for (int skip = 0; ; skip++) {
            long entry = tables.find(generation + Generations.TABLE, time, fingerprint, skip);
            long event = entry == 0 ? 0 : Memory.addressIn(memory.get(entry + HashTrie.EVENT));
            if (event == 0 || isNamed(event, key, id)) {
                return event;
            }
        }
    }

    private long scan(long segment, long key, long time, long id) {
        long event = segments.eventFrom(segment, segments.unhashed(segment));
        while (event != 0 && !(memory.get(event) == time && isNamed(event, key, id))) {
            event = segments.eventFrom(segment, event + headers.words);
        }
        return event;
    }

    private void hashScanned(int pagesToLeave) {
        int pages = pagesToLeave + memory.size().headroomPages();
        long segment = scanned;
        scanned = 0;
        int more = (scannedCount - MOST_UNHASHED) / READ_PER_HASHED;
        while (segment != 0 && hashSegment(segment, pages) && more-- > 0) {
            segment = unhashed.first(searchedTime);
        }
    }

    /** Hashes a segment's events for as long as this many pages are free, and returns whether it got through. */
    private boolean hashSegment(long segment, int pages) {
        for (long event = segments.eventFrom(segment, segments.unhashed(segment));
                event != 0;
                event = segments.eventFrom(segment, event + headers.words)) {
            if (!memory.hasRoom(pages)) {
                segments.setUnhashed(segment, event);
                return false;
            }
            if (!headers.is(event, Headers.TAKEN) && memory.get(event) >= tables.line()) {
                hash(headers.keyOf(event), memory.get(event), memory.get(event + Headers.ID), event);
            }
        }
        unhashed.remove(segment);
        return true;
    }

    private void hash(long key, long time, long id, long event) {
        long generation = generations.at(time);
        generation = generation == 0 ? generations.open(time) : generation;
        tables.add(generation + Generations.TABLE, time, fingerprintOf(key, time, id), event);
        generations.added(generation, time);
    }

    private boolean isNamed(long event, long key, long id) {
        return memory.get(event + Headers.ID) == id && headers.keyOf(event) == key;
    }

    private int fingerprintOf(long key, long time, long id) {
        return HashTrie.fingerprint((Hashes.fold(id ^ keys.seed(), ODD) + (key << 28) + time) * ODD);
    }
}
