package io.weir.internal.engine;

import io.weir.Dedup;
import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.Reorder;
import io.weir.Source;
import io.weir.Window;
import io.weir.internal.time.Times;
import io.weir.internal.window.WindowChecks;
import org.jspecify.annotations.Nullable;

/** What the sources of every engine share: the checks for the caller's bugs, and the control messages. */
public abstract class SourceBase implements Source {
    private final int number;
    private final int maxPayloadBytes;
    private final boolean takesRetractions;
    private final boolean takesDependencies;
    private final @Nullable WindowChecks windowChecks;
    private @Nullable Message control;
    private boolean finished;

    protected SourceBase(Plan<?> plan, int number) {
        this.number = number;
        maxPayloadBytes = plan.maxPayloadBytes();
        takesRetractions = plan.dedup() != Dedup.NONE;
        takesDependencies = plan instanceof Reorder reorder && reorder.horizon().isPresent();
        windowChecks = plan instanceof Window window ? new WindowChecks(window) : null;
    }

    public final int number() {
        return number;
    }

    public final boolean isFinished() {
        return finished;
    }

    /** Takes on the state in which a shard, which may have been restored, starts. */
    public final void startAs(Shard shard) {
        finished = shard.isFinished(number);
    }

    /** Throws if the plan, or this source's state, does not allow the message. */
    protected final void check(Message message) {
        if (finished) {
            throw new IllegalStateException("the source has finished, and can send nothing more");
        }
        Op op = message.op();
        if (op == Op.IDLE || op == Op.FINISH) {
            return;
        }
        if (message.time() == Times.START || message.time() == Times.END) {
            throw new IllegalArgumentException("the least and the greatest long are not times: " + message.time());
        }
        if (message.payload().length() > maxPayloadBytes) {
            throw new IllegalArgumentException("the payload has "
                    + message.payload().length() + " bytes, and the plan's maxPayloadBytes is " + maxPayloadBytes);
        }
        if (op == Op.RETRACT && !takesRetractions) {
            throw new IllegalArgumentException("a plan with dedup NONE cannot take retractions");
        }
        if (op == Op.INSERT && message.dependencyCount() > 0 && !takesDependencies) {
            throw new IllegalArgumentException("only a reorder plan with a horizon takes dependencies");
        }
        if (windowChecks != null && (op == Op.INSERT || op == Op.RETRACT)) {
            windowChecks.check(message);
        } else if (op == Op.INSERT && message.valueCount() > 0) {
            throw new IllegalArgumentException("only a window plan takes values; others carry them in the payload");
        }
    }

    /** Notes a message that the engine has taken. */
    protected final void sent(Message message) {
        if (message.op() == Op.FINISH) {
            finished = true;
        }
    }

    @Override
    public final long advance(long time) throws InterruptedException {
        return put(control(Op.ADVANCE).time(time));
    }

    @Override
    public final long idle() throws InterruptedException {
        return put(control(Op.IDLE));
    }

    @Override
    public final long finish() throws InterruptedException {
        return put(control(Op.FINISH));
    }

    /** Made on first use, because a plan may have tens of thousands of sources. */
    private Message control(Op op) {
        if (control == null) {
            control = new Message();
        }
        return control.op(op);
    }
}
