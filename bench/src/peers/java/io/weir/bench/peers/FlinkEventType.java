package io.weir.bench.peers;

import io.weir.bench.join.HeapEvent;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;

/** Has a job use {@link FlinkEventSerializer} for events with payloads of eight bytes. */
final class FlinkEventType extends GenericTypeInfo<HeapEvent> {
    private static final long serialVersionUID = 1;

    FlinkEventType() {
        super(HeapEvent.class);
    }

    @Override
    public TypeSerializer<HeapEvent> createSerializer(SerializerConfig config) {
        return new FlinkEventSerializer(Long.BYTES);
    }
}
