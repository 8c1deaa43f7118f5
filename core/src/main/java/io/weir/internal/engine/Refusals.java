package io.weir.internal.engine;

import io.weir.Listener;
import io.weir.Message;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.Side;
import io.weir.internal.memory.Tally;
import io.weir.internal.time.Watermarks;
import java.util.EnumSet;
import java.util.Set;

/** Hands a shard's refusals to its listener, and is the view of the one being handed over. */
final class Refusals implements Refusal {
    private final Listener<?> listener;
    private final Tally tally;
    private final Watermarks watermarks;
    private final Set<Reason> logged = EnumSet.noneOf(Reason.class);

    private Reason reason = Reason.LATE;
    private Message message = new Message();
    private int source;
    private long frontier;

    Refusals(Listener<?> listener, Tally tally, Watermarks watermarks) {
        this.listener = listener;
        this.tally = tally;
        this.watermarks = watermarks;
    }

    void send(Reason reason, int source, Message message, long frontier) {
        this.reason = reason;
        this.source = source;
        this.message = message;
        this.frontier = frontier;
        tally.addRefused(reason, 1);
        listener.onRefusal(this);
    }

    @Override
    public Reason reason() {
        return reason;
    }

    @Override
    public Message message() {
        return message;
    }

    @Override
    public Side side() {
        return watermarks.inputOf(source) == 0 ? Side.LEFT : Side.RIGHT;
    }

    @Override
    public int source() {
        return watermarks.indexInInput(source);
    }

    @Override
    public long frontier() {
        return frontier;
    }

    @Override
    public void reportUnhandled() {
        if (logged.add(reason)) {
            System.getLogger("io.weir")
                    .log(
                            System.Logger.Level.WARNING,
                            "A message at time " + message.time() + " with id " + message.id() + " was refused as "
                                    + reason
                                    + ". Further ones are only counted; Listener.onRefusal receives them all.");
        }
    }
}
