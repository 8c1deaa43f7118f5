package io.weir.internal.engine;

import io.weir.Dedup;
import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.Reorder;
import io.weir.Window;
import io.weir.internal.time.Times;
import io.weir.internal.window.WindowChecks;
import org.jspecify.annotations.Nullable;

/** Throws for a message that a plan does not allow. */
final class MessageChecks {
    private final int maxPayloadBytes;
    private final boolean takesRetractions;
    private final boolean takesDependencies;
    private final @Nullable WindowChecks windowChecks;

    MessageChecks(Plan<?> plan) {
        maxPayloadBytes = plan.maxPayloadBytes();
        takesRetractions = plan.dedup() != Dedup.NONE;
        takesDependencies = plan instanceof Reorder reorder && reorder.horizon().isPresent();
        windowChecks = plan instanceof Window window ? new WindowChecks(window) : null;
    }

    void check(Message message) {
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
}
