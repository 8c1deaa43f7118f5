package io.weir.internal.operator;

import io.weir.Bytes;
import io.weir.Dedup;
import io.weir.internal.memory.Audit;
import io.weir.internal.memory.CellBytes;
import io.weir.internal.memory.Cells;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import io.weir.internal.timeline.Timeline;
import java.util.function.LongUnaryOperator;

/** Events laid out by time, in a {@link Timeline}. They never move, and need no timers. */
public final class TimedLog extends EventLog {
    final Timeline timeline;
    final Timeline.Uses uses;
    private final CellBytes stored;
    private long current;

    TimedLog(Workspace workspace, String name, Dedup dedup, LongUnaryOperator lateAfter, Timeline.Uses uses) {
        super(workspace, name, dedup, lateAfter);
        this.uses = uses;
        stored = new CellBytes(memory);
        timeline = new Timeline(workspace, name, uses);
    }

    public Timeline timeline() {
        return timeline;
    }

    @Override
    public long current() {
        return current;
    }

    @Override
    public boolean isLive(long event) {
        return timeline.isLive(event);
    }

    @Override
    public long add(long key, long time, long id, Bytes content) {
        current = timeline.add(key, time, id, content);
        return current;
    }

    /** Readers of a crowded bucket would pass over the event again and again, so it moves to the key's retractions. */
    @Override
    public void retract(long key, boolean hasRoom) {
        timeline.retract(current);
        if (!hasRoom || !timeline.isCrowded(current)) {
            return;
        }
        stored.wrap(memory.get(current + EventRun.CONTENT));
        if (memory.hasRoom(Cells.extraPagesFor(stored.length()))) {
            long time = memory.get(current);
            long cell = cells.store(stored);
            long name = names.insert(key + namesField, time, memory.get(current + EventRun.ID));
            memory.set(name + EventRun.CONTENT, cell);
            // Without a timer, the key might go with its last event.
            agenda.sealBy(key, lateAfter.applyAsLong(time));
            timeline.forgetCrowded(current);
        }
    }

    /** It goes where a restore would put it, so that it takes no more room then. */
    @Override
    public void addCancelled(long key, Bytes content) {
        long time = names.major();
        long id = names.minor();
        names.remove();
        add(key, time, id, content);
        retract(key, true);
    }

    @Override
    public void removeReplaced() {
        throw new IllegalStateException("an event that is named by its time has no corrections");
    }

    @Override
    public long firstIn(long key, long from, long to) {
        return timeline.firstIn(key, from, to);
    }

    @Override
    public long nextIn() {
        return timeline.nextIn();
    }

    @Override
    public long oldestTime(long scope, long limit) {
        current = scope == ALL_KEYS ? timeline.oldestBefore(limit) : 0;
        return current == 0 ? Times.END : memory.get(current);
    }

    @Override
    public long keyOf(long scope) {
        return timeline.keyOf(current);
    }

    @Override
    public void remove(long scope) {
        timeline.takeOldest();
    }

    @Override
    public void removeBefore(long scope, long time) {
        if (scope == ALL_KEYS) {
            timeline.freeBefore(time);
        }
    }

    @Override
    public long floor(long key) {
        return timeline.doneBefore();
    }

    @Override
    public boolean hasEvents(long key) {
        return false;
    }

    /** Every move of the frontier visits all keys at once. */
    @Override
    public void sealBy(long key, long due) {}

    @Override
    public long touch(long key, long time, long id, int depth) {
        return timeline.touch(key, time, id, depth);
    }

    @Override
    public long touchRange(long key, long from, long to, int depth) {
        return timeline.touchRange(key, from, to, depth);
    }

    @Override
    public void audit(Audit audit, Holds holds) {
        timeline.audit(audit);
        timeline.forEach(event -> holds.add(timeline.keyOf(event), timeline.isLive(event)));
    }

    @Override
    long find(long key, long time, long id) {
        current = timeline.find(key, time, id);
        return current;
    }
}
