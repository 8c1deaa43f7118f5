package io.weir.internal.window;

import io.weir.Message;
import io.weir.internal.aggregate.Aggregation;

/** The event that a message adds, or the one that it takes away, as a state of its own. It may be neither. */
final class Change {
    final long[] state;
    long time;
    long id;

    private final Aggregation aggregation;

    Change(Aggregation aggregation) {
        this.aggregation = aggregation;
        state = aggregation.newState();
    }

    void set(Message event) {
        clear();
        aggregation.add(state, event);
        time = event.time();
        id = event.id();
    }

    void clear() {
        Aggregation.clear(state);
    }

    boolean isPresent() {
        return !Aggregation.isEmpty(state);
    }
}
