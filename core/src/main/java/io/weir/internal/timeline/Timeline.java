package io.weir.internal.timeline;

import io.weir.Bytes;
import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Budget;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import io.weir.internal.memory.TournamentTree;
import io.weir.internal.state.KeyTable;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One input's events, of all keys, laid out by time. An event is appended to the open {@linkplain Segments segment} for
 * its time and stays there until the whole segment is freed. If the timeline is <em>ordered</em>, a segment is sorted
 * when its oldest event is due, and its events are taken one by one; otherwise nobody looks at it again.
 *
 * <p>Each segment has a seat in a tournament, at or before the time when it next needs work. Appending seldom has to
 * change that: a segment that comes up early is just seated again.
 */
public final class Timeline {
    /**
     * What a timeline must be able to do.
     *
     * @param stateWords zero or one word for the operator in each event
     * @param ordered whether events are taken in order
     * @param named whether an event is looked for by its name
     * @param span if a key's events are read by range of time, how far apart its ends may be, unsigned
     */
    public record Uses(int stateWords, boolean ordered, boolean named, OptionalLong span) {}

    /** How far a snapshot's segment may go past full to use up its last page: as many events as a page can have. */
    private static final int OVERWEIGHT = 32;

    private static final int UNITS_PER_PAGED_KEY = 4;

    private final Memory memory;
    private final KeyTable keys;
    private final Tally tally;
    private final Budget budget;
    private final Headers headers;
    private final Segments segments;
    private final OpenSegments open;
    private final TournamentTree due;
    private final @Nullable EventHeap heap;
    private final @Nullable RangeIndex ranges;
    private final @Nullable EventIndex index;
    private final long lineMask;

    /** Every event before this has been taken, or is no longer needed. */
    private long doneBefore = Times.START;

    /** How long a segment stays once its newest event has had its turn. */
    private long linger;

    private boolean indexHasGarbage;

    /** The segment that takes the events of a snapshot. */
    private long loading;

    public Timeline(Workspace workspace, String name, Uses uses) {
        memory = workspace.memory();
        keys = workspace.keys();
        tally = workspace.tally();
        budget = workspace.budget();
        headers = new Headers(
                memory, uses.stateWords(), uses.ordered(), uses.span().isPresent());
        segments = new Segments(workspace, headers);
        open = new OpenSegments(segments, memory.size());
        due = new TournamentTree(memory);
        memory.addRegister(this::doneBefore, time -> doneBefore = time);
        heap = uses.ordered() ? new EventHeap(memory, headers, segments, open.fullWeight + OVERWEIGHT) : null;
        ranges = uses.span().isPresent()
                ? new RangeIndex(workspace, headers, segments, name, uses.span().getAsLong())
                : null;
        index = ranges == null && uses.named() ? new NameIndex(workspace, headers, segments, name) : ranges;
        lineMask = ranges == null ? 0 : ranges.buckets.lineMask();
    }

    /** Returns the event with this name, which must not be late, whether it is live or not; or zero. */
    public long find(long key, long time, long id) {
        long event = index == null ? 0 : index.find(key, time, id);
        if (event != 0 && index != null) {
            index.found();
        }
        return event;
    }

    /** Adds an event and returns it. If events are named, a {@link #find} of its name must come straight before. */
    public long add(long key, long time, long id, Bytes content) {
        assert time >= doneBefore;
        long segment = open.find(time);
        if (segment == 0) {
            segment = openFor(time);
        } else if (heap != null && time < segments.leastUnsorted(segment)) {
            bringForward(segment, time - 1);
        }
        long event = segments.append(segment, key, time, id, content);
        open.appended(segment, Segments.weightOf(content));
        keys.hold(key);
        tally.add(Count.HELD_EVENTS, 1);
        if (index != null) {
            index.add(key, time, id, event, segment);
        }
        return event;
    }

    /** Adds an event of a snapshot and returns it. Segments are filled one by one, and {@link #buildIndex} must follow. */
    public long load(long key, long time, long id, Bytes content) {
        if (loading == 0
                || segments.weight(loading)
                        >= open.fullWeight + (segments.isPageFull(loading, content) ? 0 : OVERWEIGHT)) {
            loading = seat(segments.open(0), time);
        } else if (heap != null) {
            bringForward(loading, time - 1);
        }
        keys.hold(key);
        tally.add(Count.HELD_EVENTS, 1);
        if (index != null) {
            index.expect(key, id);
        }
        return segments.append(loading, key, time, id, content);
    }

    /**
     * Indexes the events that were {@linkplain #load loaded}.
     *
     * @param packed whether to take the least room, rather than give the quickest searches
     * @param check hears after each step whether two events were found to have one name
     */
    public void buildIndex(boolean packed, Consumer<Boolean> check) {
        if (index != null) {
            index.build(packed, check);
        }
    }

    public long keyOf(long event) {
        return headers.keyOf(event);
    }

    public boolean isLive(long event) {
        return !headers.is(event, Headers.RETRACTED);
    }

    public void retract(long event) {
        headers.flag(event, Headers.RETRACTED);
        tally.add(Count.HELD_EVENTS, -1);
    }

    /** Whether an event is in a bucket that has no bound on its length. */
    public boolean isCrowded(long event) {
        return headers.is(event, Headers.CROWDED);
    }

    /** Lets go of a crowded event that has been retracted, ahead of its segment. It is not found again. */
    public void forgetCrowded(long event) {
        long key = keyOf(event);
        headers.flag(event, Headers.TAKEN);
        Objects.requireNonNull(ranges).buckets.forgetCrowded(key, event);
        keys.release(key);
    }

    /** Returns a key's oldest live event in a range, or zero. Adding an event ends the reading. */
    public long firstIn(long key, long from, long to) {
        return Objects.requireNonNull(ranges).first(key, from, to);
    }

    public long nextIn() {
        return Objects.requireNonNull(ranges).next();
    }

    /** Returns the oldest event, unless it is not before a time or the budget runs out first; then zero. */
    public long oldestBefore(long time) {
        EventHeap order = Objects.requireNonNull(heap);
        return workBefore(time) && order.topTime() < time ? order.top() : 0;
    }

    /** Takes the event that {@link #oldestBefore} returned. Its key may be forgotten. */
    public void takeOldest() {
        EventHeap order = Objects.requireNonNull(heap);
        long event = order.top();
        order.pop();
        release(event);
    }

    /**
     * As {@link #takeOldest}, but the event stays until it is {@linkplain #release released}, which must be before the
     * timeline is asked about a time more than its {@linkplain #setLinger linger} later.
     *
     * @param previous the event that was passed last, or zero if that has been released
     */
    public void passOldest(long previous) {
        EventHeap order = Objects.requireNonNull(heap);
        long event = order.top();
        order.pop();
        headers.setChild(event, 0);
        if (previous != 0) {
            headers.setChild(previous, event);
        }
    }

    /** The event that was passed after this one, or zero. */
    public long nextPassed(long event) {
        return headers.child(event);
    }

    /** Takes an event that was passed. Its key may be forgotten. */
    public void release(long event) {
        long flags = memory.get(event + headers.keyWord);
        memory.set(event + headers.keyWord, flags | Headers.TAKEN);
        tally.add(Count.HELD_EVENTS, -letGo(flags));
    }

    /** Declares, before any event is added, for how long events may be {@linkplain #passOldest passed}. */
    public void setLinger(long span) {
        linger = span;
    }

    /** No event before this is still needed. */
    public long neededFrom() {
        return Times.behind(doneBefore, linger);
    }

    /** Frees the segments whose events are all before a time, and all taken if they are to be, while the budget remains. */
    public void freeBefore(long time) {
        workBefore(time);
    }

    public long doneBefore() {
        return doneBefore;
    }

    /** Loads cache lines that a search would read, and returns a sum that means nothing. */
    public long touch(long key, long time, long id, int depth) {
        return index == null ? 0 : index.touch(key, time, id, depth);
    }

    /** As {@link #touch}, for {@link #firstIn}. */
    public long touchRange(long key, long from, long to, int depth) {
        return Objects.requireNonNull(ranges).touchRange(key, from, to, depth);
    }

    /** Passes on every event that has not been taken. Those of one time come in order of arrival. */
    public void forEach(LongConsumer action) {
        segments.forEach(event -> {
            if (!headers.is(event, Headers.TAKEN)) {
                action.accept(event);
            }
        });
    }

    public void audit(Audit audit) {
        due.audit(audit);
        segments.audit(audit, segment -> {
            long seat = segments.seat(segment);
            Audit.check(
                    due.holderOf(seat) == segment && memory.get(seat) <= dueOf(segment), "a segment is seated late");
        });
        if (index != null) {
            index.audit(audit, doneBefore);
        }
    }

    private long openFor(long time) {
        long segment = seat(open.open(time), time);
        if (index != null) {
            index.opened(segment, open.level(), time >> open.level() << open.level());
        }
        return segment;
    }

    private long seat(long segment, long time) {
        long seat = due.addSeat(segment);
        segments.setSeat(segment, seat);
        due.set(seat, heap == null ? time : time - 1, segment);
        return segment;
    }

    private void bringForward(long segment, long time) {
        long seat = segments.seat(segment);
        if (time < memory.get(seat)) {
            due.set(seat, time, segment);
        }
    }

    /** Sorts and frees the segments that are due before a time and before the heap's top, and says if it got through. */
    private boolean workBefore(long time) {
        if ((due.least() < limitFor(time) || indexHasGarbage) && !work(time)) {
            return false;
        }
        raiseDoneBefore(limitFor(time));
        return true;
    }

    private boolean work(long time) {
        do {
            if (!budget.remains()) {
                return false;
            }
            if (indexHasGarbage) {
                indexHasGarbage = !Objects.requireNonNull(index).generations().drop(segments.isEmpty(), budget);
            } else {
                workOn(due.winner());
            }
        } while (due.least() < limitFor(time) || indexHasGarbage);
        return true;
    }

    private void raiseDoneBefore(long time) {
        doneBefore = Math.max(doneBefore, time);
        if (ranges != null) {
            ranges.raiseFloor(doneBefore);
        }
    }

    private long limitFor(long time) {
        return heap == null ? time : Math.min(time, heap.topTime());
    }

    /** A segment must be sorted before any event of its least time is taken, and can go once its greatest has passed. */
    private long dueOf(long segment) {
        return heap != null && segments.leastUnsorted(segment) != Times.END
                ? segments.leastUnsorted(segment) - 1
                : Times.due(segments.greatest(segment) | lineMask, linger);
    }

    private void workOn(long segment) {
        if (dueOf(segment) == due.least()) {
            if (heap == null || segments.leastUnsorted(segment) == Times.END) {
                free(segment);
                return;
            }
            budget.spend(heap.addUnsorted(segment) / 32);
        }
        due.set(segments.seat(segment), dueOf(segment), segment);
    }

    /** Frees a segment a page at a time, while the budget remains. */
    private void free(long segment) {
        open.close(segment);
        raiseDoneBefore(dueOf(segment) + 1);
        if (index != null) {
            index.closed(segment);
            index.generations().tables.raiseLine(dueOf(segment) + 1);
        }
        do {
            long end = heap == null ? segments.firstPageEnd(segment) : 0;
            if (!budget.remains() || (memory.isPaging() && !releaseSlowly(segments.firstEvent(segment), end))) {
                return;
            }
            int live = 0;
            for (long event = segments.firstEvent(segment); event < end; event += headers.words) {
                live += letGo(memory.get(event + headers.keyWord));
            }
            tally.add(Count.HELD_EVENTS, -live);
            budget.spend(1 + live / 2);
        } while (segments.freeFirstPage(segment));
        long seat = segments.seat(segment);
        long moved = due.removeSeat(seat);
        if (moved != 0) {
            segments.setSeat(moved, seat);
        }
        segments.remove(segment);
        indexHasGarbage = index != null;
    }

    /** Releases the events of a page while the budget remains, since each one's key may have to be read from the spill. */
    private boolean releaseSlowly(long first, long end) {
        for (long event = first; event < end; event += headers.words) {
            if (!headers.is(event, Headers.TAKEN)) {
                if (!budget.remains()) {
                    return false;
                }
                release(event);
                budget.spend(UNITS_PER_PAGED_KEY);
            }
        }
        return true;
    }

    /** Takes an event out of its key's reckoning, given the word of its header that has the key. It returns 1 if the event was live. */
    private int letGo(long flags) {
        if ((flags & Headers.TAKEN) != 0) {
            return 0;
        }
        long key = Memory.addressIn(flags);

        if ((flags & Headers.LISTED) != 0) {
            Objects.requireNonNull(ranges).lists.remove(key, Headers.slotIn(flags));
        } else if ((flags & Headers.CROWDED) != 0) {
            Objects.requireNonNull(ranges).buckets.forgetCrowded(key);
        }
        keys.release(key);
        return (flags & Headers.RETRACTED) == 0 ? 1 : 0;
    }
}
