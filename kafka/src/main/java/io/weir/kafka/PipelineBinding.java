package io.weir.kafka;

import static java.util.Objects.requireNonNull;

import io.weir.Engine;
import io.weir.Message;
import io.weir.Source;
import io.weir.internal.pipeline.InputSpec;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.tuple.MutableTuple;
import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** An input of a pipeline, which gains a source for each partition beyond those that it starts with. */
final class PipelineBinding implements Binding {
    private final InputTable input;
    private final Decoder<MutableTuple> decoder;
    private final MutableTuple row;
    private final int declaredSources;

    PipelineBinding(Pipeline pipeline, InputTable input, Decoder<MutableTuple> decoder) {
        this.input = input;
        this.decoder = decoder;
        row = input.newRow();
        Pipeline.Stage stage = pipeline.stages().stream()
                .filter(each -> each.name().equals(input.name()))
                .findFirst()
                .orElseThrow();
        declaredSources = Integer.parseInt(requireNonNull(stage.settings().get("sources")));
    }

    @Override
    public String input() {
        return input.name();
    }

    @Override
    public int declaredSources() {
        return declaredSources;
    }

    @Override
    public int maxSources() {
        return declaredSources + InputSpec.SPARE_SOURCES;
    }

    @Override
    public Source source(Engine engine, int partition) throws InterruptedException {
        return partition < declaredSources ? input.source(engine, partition) : input.addSource(engine, partition);
    }

    @Override
    public Message decode(ConsumerRecord<byte[], byte[]> record) throws IOException {
        row.clear();
        decoder.decode(record, row);
        return row.toMessage(Binding.idOf(record));
    }
}
