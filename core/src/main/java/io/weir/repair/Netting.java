package io.weir.repair;

import io.weir.Engine;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Op;
import io.weir.Refusal;
import io.weir.ReorderRow;
import io.weir.Source;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Adds up the weights of equal rows, which a reorder releases one after another. A surplus of published rows is
 * retracted at once; a lack waits in a second reorder until every retraction of its time has gone out.
 *
 * <pre>
 *  byte 0  weight: 1 if the row should be there, -1 if it was published
 *  byte 1  whether it is a session that crosses an edge of the range
 *  rest    the row
 * </pre>
 */
final class Netting implements Listener<ReorderRow> {
    static final int HEADER_BYTES = 2;

    private final Message message = new Message();
    private final Engine insertions;
    private final Repair.Patch patch;
    private final ByteBuffer current;
    private final byte[] next;
    private long time = Long.MIN_VALUE;
    private long weight;
    private boolean holdsInsertions;

    Netting(Engine insertions, Repair.Patch patch, int maxPayloadBytes) {
        this.insertions = insertions;
        this.patch = patch;
        current = ByteBuffer.allocate(maxPayloadBytes).limit(0);
        next = new byte[maxPayloadBytes];
    }

    @Override
    public void onRow(ReorderRow row) {
        int length = row.payload().length();
        row.payload().copyTo(next, 0);
        if (row.time() != time || !Arrays.equals(next, 1, length, current.array(), 1, current.limit())) {
            settle();
            current.clear().put(next, 0, length).flip();
        }
        if (row.time() != time && holdsInsertions) {
            send(insertions, message.op(Op.ADVANCE).time(row.time()));
            flush(insertions);
            holdsInsertions = false;
        }
        time = row.time();
        weight += next[0];
    }

    @Override
    public void onRefusal(Refusal refusal) {
        throw noRoom();
    }

    /** Sends what the rows that were equal to the last one add up to. */
    void settle() {
        if (weight != 0 && current.get(1) != 0) {
            throw new IllegalArgumentException("a session that must change crosses an edge of the range, so a patch"
                    + " could count its events twice or drop some: widen the range");
        }
        message.op(Op.INSERT).key(0).time(time);
        for (; weight < 0; weight++) {
            patch.change(-1, time, withRow().payload());
        }
        for (; weight > 0; weight--) {
            send(insertions, withRow());
            holdsInsertions = true;
        }
    }

    static void send(Engine engine, Message message) {
        if (engine.source(0).offer(message) == Source.FAILED) {
            flush(engine); // It throws the cause.
        }
    }

    static IllegalStateException noRoom() {
        return new IllegalStateException("the rows of the range do not fit the repair's memory and spill");
    }

    private Message withRow() {
        return message.payload(current.array(), HEADER_BYTES, current.limit() - HEADER_BYTES);
    }

    private static void flush(Engine engine) {
        try {
            engine.flush();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted during a repair", e);
        }
    }
}
