package io.weir.flink;

import io.weir.Key;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Orphan;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.Row;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.TimestampedCollector;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Passes what the engine says on to Flink: rows, refusals, progress and idleness. */
final class Downstream<K, R extends Row, O> implements Listener<R> {
    private final Output<StreamRecord<O>> output;
    private final TimestampedCollector<O> collector;
    private final RowFunction<K, R, O> rows;
    private final KeyCodec<K> keys;
    private final Timescale timescale;

    // The last element's key, which most rows share and so need not decode.
    private final Message message;
    private @Nullable K key;

    private @Nullable Reason refused;
    private boolean readsRefusals;
    private long watermark = Long.MIN_VALUE;
    private boolean idle;

    Downstream(
            Output<StreamRecord<O>> output,
            RowFunction<K, R, O> rows,
            KeyCodec<K> keys,
            Timescale timescale,
            Message message) {
        this.output = output;
        this.rows = rows;
        this.keys = keys;
        this.timescale = timescale;
        this.message = message;
        collector = new TimestampedCollector<>(output);
    }

    /** Notes the key that is now in the message, and whether the job would read the element's refusal. */
    void beginElement(K elementKey, boolean refusalIsRead) {
        key = elementKey;
        readsRefusals = refusalIsRead;
    }

    /** Hands the element back if it was refused. */
    <T> void endElement(StreamRecord<T> element, OutputTag<Tuple2<Reason, T>> refusals) {
        if (refused != null) {
            output.collect(refusals, element.copy(element.getValue()).replace(Tuple2.of(refused, element.getValue())));
            refused = null;
        }
    }

    void setIdle(boolean now) {
        if (idle != now) {
            idle = now;
            output.emitWatermarkStatus(now ? WatermarkStatus.IDLE : WatermarkStatus.ACTIVE);
        }
    }

    @Override
    public void onRow(R row) {
        collector.setAbsoluteTimestamp(timescale.timestamp(row.time()));
        rows.onRow(keyOf(row.key()), row, collector);
    }

    @Override
    public void onOrphan(Orphan orphan) {
        collector.setAbsoluteTimestamp(timescale.timestamp(orphan.time()));
        rows.onOrphan(keyOf(orphan.key()), orphan, collector);
    }

    @Override
    public void onRefusal(Refusal refusal) {
        if (readsRefusals) {
            refused = refusal.reason();
        } else {
            refusal.reportUnhandled();
        }
    }

    @Override
    public void onProgress(long time) {
        long reached = timescale.watermark(time);
        if (reached > watermark) {
            watermark = reached;
            // Flink drops the watermarks of an idle stream.
            setIdle(false);
            output.emitWatermark(new Watermark(reached));
        }
    }

    private K keyOf(Key encoded) {
        return key != null && KeyCodec.same(encoded, message.key()) ? key : keys.decode(encoded);
    }
}
