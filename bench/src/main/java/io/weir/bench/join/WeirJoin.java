package io.weir.bench.join;

import io.weir.Engine;
import io.weir.Event;
import io.weir.JoinRow;
import io.weir.Message;
import io.weir.Side;
import io.weir.Source;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.EngineContender;
import io.weir.bench.workload.Sink;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Supplier;

/** Weir's join, through the public API. */
public final class WeirJoin extends EngineContender {
    private final Source leftSource;
    private final Source rightSource;
    private final Message message = new Message();
    private final ByteBuffer longPayload;

    /** Feeds an engine that runs a join. */
    public WeirJoin(Engine engine, int payloadBytes) {
        super(engine);
        leftSource = engine.source(Side.LEFT, 0);
        rightSource = engine.source(Side.RIGHT, 0);
        longPayload = ByteBuffer.allocate(payloadBytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static WeirJoin start(JoinWorkload workload, Deployment deployment, Supplier<? extends Sink> sinks) {
        Engine engine = deployment.start(workload.plan(), () -> {
            Sink sink = sinks.get();
            return row -> deliver(row, sink);
        });
        return new WeirJoin(engine, workload.payloadBytes());
    }

    /** Reads both ids and both payloads of a row. */
    public static void deliver(JoinRow row, Sink sink) {
        Event left = row.left();
        if (row.hasRight()) {
            Event right = row.right();
            sink.row(
                    left.id(),
                    right.id(),
                    left.payload().getLong(0),
                    right.payload().getLong(0));
        } else {
            sink.unmatched(left.id(), left.payload().getLong(0));
        }
    }

    @Override
    public void accept(boolean left, long key, long time, long id, long payload) {
        message.key(key).time(time).id(id);
        if (longPayload.capacity() == Long.BYTES) {
            message.payload(payload);
        } else {
            message.payload(longPayload.putLong(0, payload));
        }
        put(left ? leftSource : rightSource, message);
    }
}
