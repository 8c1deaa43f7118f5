package io.weir.internal.pipeline;

import io.weir.Bytes;
import io.weir.Event;
import io.weir.Key;
import io.weir.Message;
import io.weir.PairCondition;

/** Shows a condition the left event at its own time, in a stage that {@linkplain Shifts shifts} it. For one thread. */
final class ShiftedCondition implements PairCondition, Event {
    private final PairCondition condition;
    private final long shift;
    private Event shifted = new Message();

    ShiftedCondition(PairCondition condition, long shift) {
        this.condition = condition;
        this.shift = shift;
    }

    @Override
    public String name() {
        return condition.name();
    }

    @Override
    public int version() {
        return condition.version();
    }

    @Override
    public boolean test(Event left, Event right) {
        shifted = left;
        return condition.test(this, right);
    }

    @Override
    public Key key() {
        return shifted.key();
    }

    @Override
    public long time() {
        return shifted.time() - shift;
    }

    @Override
    public long id() {
        return shifted.id();
    }

    @Override
    public Bytes payload() {
        return shifted.payload();
    }
}
