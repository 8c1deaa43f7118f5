package io.weir.bench.peers;

import io.weir.bench.join.HeapEvent;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Writes an event's fields as they are, which spares Flink its reflective serializers. */
final class FlinkEventSerializer extends TypeSerializerSingleton<HeapEvent> {
    private static final long serialVersionUID = 1;

    private final int payloadBytes;

    FlinkEventSerializer(int payloadBytes) {
        this.payloadBytes = payloadBytes;
    }

    @Override
    public void serialize(HeapEvent event, DataOutputView out) throws IOException {
        out.writeLong(event.key);
        out.writeLong(event.time);
        out.writeLong(event.id);
        out.writeLong(event.payload);
        if (event.rest != null) {
            out.write(event.rest);
        }
    }

    @Override
    public HeapEvent deserialize(DataInputView in) throws IOException {
        HeapEvent event = new HeapEvent(in.readLong(), in.readLong(), in.readLong(), in.readLong(), payloadBytes);
        if (event.rest != null) {
            in.readFully(event.rest);
        }
        return event;
    }

    @Override
    public HeapEvent deserialize(HeapEvent reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public HeapEvent createInstance() {
        return new HeapEvent(0, 0, 0, 0, payloadBytes);
    }

    @Override
    public HeapEvent copy(HeapEvent event) {
        return event;
    }

    @Override
    public HeapEvent copy(HeapEvent event, HeapEvent reuse) {
        return event;
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        out.write(in, getLength());
    }

    @Override
    public int getLength() {
        return 3 * Long.BYTES + payloadBytes;
    }

    @Override
    public TypeSerializerSnapshot<HeapEvent> snapshotConfiguration() {
        return new SimpleTypeSerializerSnapshot<HeapEvent>(() -> this) {};
    }
}
