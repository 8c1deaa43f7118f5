package io.weir.flink;

import io.weir.Row;
import java.util.List;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/** A window or a reorder. */
final class OneInputOperator<K, T, R extends Row, O> extends EngineOperator<K, R, O>
        implements OneInputStreamOperator<T, O>, BoundedOneInput {
    private static final long serialVersionUID = 1;

    private final Inlet<K, T> inlet;

    private OneInputOperator(StreamOperatorParameters<O> parameters, Setup<K, R, O> setup, Inlet<K, T> inlet) {
        super(parameters, setup, List.of(inlet));
        this.inlet = inlet;
    }

    @Override
    public void processElement(StreamRecord<T> element) throws Exception {
        accept(0, inlet, element);
    }

    @Override
    public void processWatermark(Watermark watermark) {
        advance(0, watermark);
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) {
        processWatermarkStatus(status, 0);
    }

    @Override
    public void endInput() {
        end(0);
    }

    static final class Factory<K, T, R extends Row, O> extends OperatorFactory<O>
            implements OneInputStreamOperatorFactory<T, O> {
        private static final long serialVersionUID = 1;

        Factory(Setup<K, R, O> setup, Inlet<K, T> inlet) {
            super(OneInputOperator.class, parameters -> new OneInputOperator<>(parameters, setup, inlet));
        }
    }
}
