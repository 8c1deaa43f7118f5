package io.weir.examples.costs;

import io.weir.Engine;
import io.weir.Source;
import io.weir.pipeline.InputTable;
import io.weir.ring.DirectBufferBytes;
import io.weir.tuple.Column;
import io.weir.tuple.MutableTuple;
import org.agrona.DirectBuffer;

/** Turns messages into the rows of one input, with no garbage. */
final class TickSender {
    private static final Column.OfText SYM = CostJob.TICK.textColumn("sym");
    private static final Column.OfLong TIME = CostJob.TICK.longColumn("time");
    private static final Column.OfLong KIND = CostJob.TICK.longColumn("kind");
    private static final Column.OfLong SIZE = CostJob.TICK.longColumn("size");
    private static final Column.OfDecimal PRICE = CostJob.TICK.decimalColumn("price");
    private static final Column.OfBytes MESSAGE = CostJob.TICK.bytesColumn("message");

    private final DirectBufferBytes bytes = new DirectBufferBytes();
    private final DirectBuffer buffer;
    private final Wire tick;
    private final Engine engine;
    private final Source source;
    private final MutableTuple row;

    /** The buffer is pointed at each message in turn. */
    TickSender(DirectBuffer buffer, InputTable input, Engine engine) {
        this.buffer = buffer;
        this.engine = engine;
        tick = new Wire(buffer);
        source = input.source(engine);
        row = input.newRow();
    }

    void send() throws InterruptedException {
        SYM.set(row, bytes.wrap(buffer, Wire.SYMBOL, tick.symbolLength()));
        TIME.set(row, tick.time());
        KIND.set(row, tick.kind());
        SIZE.set(row, tick.size());
        PRICE.set(row, tick.price(), Wire.PRICE_SCALE);
        MESSAGE.set(row, bytes.wrap(buffer, 0, buffer.capacity()));
        check(source.put(row.toMessage(tick.sequence())));
    }

    /** Moves this input on by a tick of the other: one feed carries both, so a quiet one need hold nothing back. */
    void advance() throws InterruptedException {
        check(source.advance(tick.time()));
    }

    private void check(long position) throws InterruptedException {
        if (position < 0) {
            engine.flush(); // throws why the engine has stopped
        }
    }
}
