package io.weir.internal.reorder;

import io.weir.Bytes;
import io.weir.Event;
import io.weir.Key;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Orphan;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import java.util.Objects;

/** Hands a shard's orphans to its listener, and is the view of the one being handed over. */
final class Orphans implements Orphan {
    private final Event event;
    private final Listener<?> listener;
    private final Tally tally;

    /** Indexes into the event's dependencies. */
    private final short[] missing = new short[Message.MAX_DEPENDENCIES];

    private int missingCount;
    private boolean logged;

    /** Each orphan is what the view shows when it is sent. */
    Orphans(Event view, Listener<?> listener, Tally tally) {
        this.event = view;
        this.listener = listener;
        this.tally = tally;
    }

    void noteMissing(int dependencyIndex) {
        missing[missingCount++] = (short) dependencyIndex;
    }

    void send() {
        tally.add(Count.ORPHANS, 1);
        listener.onOrphan(this);
        missingCount = 0;
    }

    @Override
    public Key key() {
        return event.key();
    }

    @Override
    public long time() {
        return event.time();
    }

    @Override
    public long id() {
        return event.id();
    }

    @Override
    public Bytes payload() {
        return event.payload();
    }

    @Override
    public int dependencyCount() {
        return event.dependencyCount();
    }

    @Override
    public long dependency(int index) {
        return event.dependency(index);
    }

    @Override
    public int missingCount() {
        return missingCount;
    }

    @Override
    public long missing(int index) {
        return event.dependency(missing[Objects.checkIndex(index, missingCount)]);
    }

    @Override
    public void reportUnhandled() {
        if (!logged) {
            logged = true;
            System.getLogger("io.weir")
                    .log(
                            System.Logger.Level.WARNING,
                            "The event at time " + time() + " with id " + id() + " is an orphan: id " + missing(0)
                                    + " was not released within the horizon. Further ones are only counted;"
                                    + " Listener.onOrphan receives them all.");
        }
    }
}
