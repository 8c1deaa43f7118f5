package io.weir.pipeline;

import io.weir.Dedup;
import io.weir.Engine;
import io.weir.Reason;
import io.weir.Reorder;
import io.weir.Side;
import io.weir.Source;
import io.weir.internal.pipeline.InputSpec;
import io.weir.internal.pipeline.Vertex;
import io.weir.tuple.MutableTuple;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where events enter a pipeline. It has a frontier of its own, and refuses what is before it as {@link Reason#LATE}.
 * Its settings may change until the pipeline is built; after that any thread may use it to reach an engine.
 */
public final class InputTable extends Table {
    private final Vertex.Input input;
    private final List<Consumer<Reorder.Builder>> settings = new ArrayList<>();
    private volatile @Nullable InputSpec spec;

    InputTable(Pipeline.Builder builder, Vertex.Input input) {
        super(builder, input);
        this.input = input;
    }

    /** {@return its name} */
    public String name() {
        return input.name;
    }

    /** Gives it another lateness than the pipeline's. */
    public InputTable lateness(long span) {
        return set(plan -> plan.lateness(span));
    }

    /** As {@link #lateness(long)}, in the pipeline's time unit. */
    public InputTable lateness(Duration span) {
        return set(plan -> plan.lateness(span));
    }

    /** Sets how many sources it starts with; one by default. */
    public InputTable sources(int count) {
        return set(plan -> plan.sources(count));
    }

    /** Sets what names an event; {@link Dedup#EXACT} by default. {@link Dedup#NONE} is the cheapest, in every later stage too. */
    public InputTable dedup(Dedup mode) {
        return set(plan -> plan.dedup(mode));
    }

    /** {@return a row to fill in and {@linkplain MutableTuple#toMessage send}, again and again, from one thread} */
    public MutableTuple newRow() {
        return input.shape.newRow();
    }

    /** {@return its first source, in an engine that runs this pipeline} */
    public Source source(Engine engine) {
        return source(engine, 0);
    }

    /** {@return one of its sources: one that it started with, or one that was {@linkplain #addSource added}} */
    public Source source(Engine engine, int index) {
        InputSpec built = spec;
        if (built == null) {
            throw new IllegalStateException("the pipeline has not been built");
        }
        if (index < 0 || index >= built.numbers()) {
            throw new IllegalArgumentException("the input " + name() + " has no source " + index + ": it starts with "
                    + built.plan().sources(Side.LEFT) + ", and may gain " + InputSpec.SPARE_SOURCES);
        }
        return engine.source(built.firstSource() + index);
    }

    /**
     * Adds a source while the engine runs, and returns it. From now on it holds the watermark back like the others, and
     * snapshots remember it. Adding one again does no more than wake it. An input may gain 256.
     */
    public Source addSource(Engine engine, int index) throws InterruptedException {
        Source source = source(engine, index);
        if (source.advance(Long.MIN_VALUE + 1) < 0) {
            engine.flush();
            throw new IllegalStateException("the engine did not take the new source of " + name());
        }
        return source;
    }

    InputSpec build(Reorder shared, int firstSource) {
        Reorder.Builder plan = shared.toBuilder();
        settings.forEach(setting -> setting.accept(plan));
        InputSpec built = new InputSpec(input, plan.build(), firstSource);
        spec = built;
        return built;
    }

    private InputTable set(Consumer<Reorder.Builder> setting) {
        builder.checkOpen();
        // Tried now, so that a bad value throws where it was written.
        builder.set(Reorder.builder(), setting);
        settings.add(setting);
        return this;
    }
}
