package io.weir.internal.engine;

import io.weir.Listener;
import io.weir.Message;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.Side;
import io.weir.internal.memory.Tally;
import java.util.EnumSet;
import java.util.Set;

/** Counts a shard's refusals and hands them to its listener, and is the view of the one being handed over. */
public final class Refusals implements Refusal {
    private final Listener<?> listener;
    private final Tally tally;

    private final Set<Reason> logged = EnumSet.noneOf(Reason.class);

    private Reason reason = Reason.LATE;
    private Message message = new Message();
    private String stage = "";
    private int input;
    private int source;
    private long frontier;

    public Refusals(Listener<?> listener, Tally tally) {
        this.listener = listener;
        this.tally = tally;
    }

    /** The stage is empty outside a pipeline, and the source is counted within its input. */
    public void send(Reason reason, String stage, int input, int source, Message message, long frontier) {
        this.stage = stage;
        this.input = input;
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
        return input == 0 ? Side.LEFT : Side.RIGHT;
    }

    @Override
    public int source() {
        return source;
    }

    @Override
    public String stage() {
        return stage;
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
                            "A message at time " + message.time() + " with id " + message.id() + " was refused"
                                    + (stage.isEmpty() ? "" : " by " + stage) + " as "
                                    + reason
                                    + ". Further ones are only counted; Listener.onRefusal receives them all.");
        }
    }
}
