package io.weir.flink;

import io.weir.Row;
import java.util.List;
import org.apache.flink.streaming.api.operators.BoundedMultiInput;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperatorFactory;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** A join. It hears each input's watermark apart, because a row may be overdue by the other side's alone. */
final class TwoInputOperator<K, A, B, R extends Row, O> extends EngineOperator<K, R, O>
        implements TwoInputStreamOperator<A, B, O>, BoundedMultiInput {
    private static final long serialVersionUID = 1;

    private final Inlet<K, A> left;
    private final Inlet<K, B> right;

    private TwoInputOperator(
            StreamOperatorParameters<O> parameters, Setup<K, R, O> setup, Inlet<K, A> left, Inlet<K, B> right) {
        super(parameters, setup, List.of(left, right));
        this.left = left;
        this.right = right;
    }

    @Override
    public void processElement1(StreamRecord<A> element) throws Exception {
        accept(0, left, element);
    }

    @Override
    public void processElement2(StreamRecord<B> element) throws Exception {
        accept(1, right, element);
    }

    @Override
    public void processWatermark1(Watermark watermark) {
        advance(0, watermark);
    }

    @Override
    public void processWatermark2(Watermark watermark) {
        advance(1, watermark);
    }

    @Override
    public void endInput(int inputFromOne) {
        end(inputFromOne - 1);
    }

    static final class Factory<K, A, B, R extends Row, O> extends OperatorFactory<O>
            implements TwoInputStreamOperatorFactory<A, B, O> {
        private static final long serialVersionUID = 1;

        Factory(Setup<K, R, O> setup, Inlet<K, A> left, Inlet<K, B> right) {
            super(TwoInputOperator.class, parameters -> new TwoInputOperator<>(parameters, setup, left, right));
        }
    }
}
