package io.weir.internal.gate;

import io.weir.Message;
import io.weir.Side;
import io.weir.Source;
import io.weir.Tap;
import io.weir.internal.engine.BareEngine;
import java.util.List;

/** An engine's taps. Where several threads send, each holds this object's monitor, which makes their order the ring's. */
final class Taps {
    private final BareEngine engine;
    private final Tap[] taps;
    private boolean failed;

    Taps(BareEngine engine, List<Tap> taps) {
        this.engine = engine;
        this.taps = taps.toArray(Tap[]::new);
    }

    long offer(Source source, Side side, int index, Message message) {
        long result = source.offer(message);
        // With no queue, the first failure is this very message's doing, and a recording is the way to reproduce it.
        boolean isCulprit =
                result == Source.FAILED && !failed && engine.backlog().slots() == 0;
        if (result > 0 || isCulprit) {
            failed = isCulprit;
            try {
                for (Tap tap : taps) {
                    tap.onMessage(side, index, message);
                }
            } catch (Throwable cause) {
                fail(cause);
                return Source.FAILED;
            }
        }
        return result;
    }

    synchronized void onFlush() {
        try {
            for (Tap tap : taps) {
                tap.onFlush();
            }
        } catch (Throwable cause) {
            fail(cause);
        }
    }

    private void fail(Throwable cause) {
        failed = true;
        engine.abort(cause);
    }
}
