package io.weir.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.function.SerializableFunction;

/** What Flink ships to each subtask in an operator's place. */
@SuppressWarnings("rawtypes") // Flink's signature for an operator's class is raw.
abstract class OperatorFactory<O> extends AbstractStreamOperatorFactory<O> {
    private static final long serialVersionUID = 1;

    private final Class<? extends StreamOperator> type;
    private final SerializableFunction<StreamOperatorParameters<O>, StreamOperator<O>> create;

    OperatorFactory(
            Class<? extends StreamOperator> type,
            SerializableFunction<StreamOperatorParameters<O>, StreamOperator<O>> create) {
        this.type = type;
        this.create = create;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
    public <T extends StreamOperator<O>> T createStreamOperator(StreamOperatorParameters<O> parameters) {
        return (T) create.apply(parameters);
    }

    @Override
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
        return type;
    }
}
