package io.weir.pipeline;

import io.weir.CompositePlan;
import io.weir.Counters;
import io.weir.Plan;
import io.weir.Refusal;
import io.weir.Reorder;
import io.weir.WatermarkMode;
import io.weir.internal.pipeline.Graph;
import io.weir.internal.pipeline.InputShape;
import io.weir.internal.pipeline.InputSpec;
import io.weir.internal.pipeline.KeyColumns;
import io.weir.internal.pipeline.PipelineDefinition;
import io.weir.internal.pipeline.RowLayout;
import io.weir.internal.pipeline.Vertex;
import io.weir.internal.snapshot.Header;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A whole job as one plan: named inputs and outputs, and between them any graph of operators, filters, maps, unions and
 * changes of key. It starts on any engine, with one cap, one spill and one snapshot. Immutable.
 *
 * <pre>{@code
 * Pipeline.Builder job = Pipeline.builder().lateness(2_000);
 * InputTable trades = job.input("trades", tradeColumns, "time", "sym");
 * InputTable quotes = job.input("quotes", quoteColumns, "time", "sym");
 * trades.join("quote", quotes, join -> join.match(Match.LATEST))
 *         .window("bars", window -> window.tumbling(60_000), Aggregates.none().add("bid", Aggregate::mean, "quote.bid"))
 *         .output("bars");
 * Engine engine = LocalEngine.builder(job.build()).start(System.out::println);
 * }</pre>
 *
 * <p>Reach an engine's sources through each {@link InputTable}. The plan's own {@link #sources} counts those of all inputs,
 * with the ones that they may gain.
 */
public final class Pipeline extends CompositePlan<Tuple> {
    static {
        PipelineDefinition.findGraphsBy(plan -> Pipeline.class.cast(plan).graph);
    }

    private final Graph graph;
    private final List<InputTable> inputs;

    private Pipeline(Reorder shared, Graph graph, List<InputTable> inputs) {
        super(shared, graph.settings());
        this.graph = graph;
        this.inputs = List.copyOf(inputs);
    }

    /** An input or a stage, for a person to read. Not for implementing. */
    public interface Stage {
        /** {@return its name, as {@link Counters#stages()} and {@link Refusal#stage()} have it} */
        String name();

        /** {@return the nearest inputs and stages before it} */
        List<String> from();

        /** {@return the settings of its operator, or the operator {@code input}} */
        Map<String, String> settings();

        /** {@return how long after the inputs' frontiers pass a row's time the row is final; empty if only the end tells} */
        OptionalLong delay();

        /** {@return the outputs that it feeds with no stage between} */
        List<String> outputs();
    }

    private record Described(
            String name, List<String> from, Map<String, String> settings, OptionalLong delay, List<String> outputs)
            implements Stage {}

    /** {@return a builder of one pipeline} */
    public static Builder builder() {
        return new Builder();
    }

    /** {@return its inputs, in the order in which they were added} */
    public List<InputTable> inputs() {
        return inputs;
    }

    /** {@return the input of a name} */
    public InputTable input(String name) {
        return inputs.stream()
                .filter(input -> input.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no input " + name + " among "
                        + inputs.stream().map(InputTable::name).toList()));
    }

    /** {@return the columns of each output, by name} */
    public Map<String, Schema> outputs() {
        Map<String, Schema> outputs = new LinkedHashMap<>();
        graph.outputs().forEach(output -> outputs.put(output.name, output.schema()));
        return Collections.unmodifiableMap(outputs);
    }

    /** {@return its inputs and stages, each after those that feed it} */
    public List<Stage> stages() {
        List<Stage> stages = new ArrayList<>();
        for (Vertex node : graph.nodes()) {
            if (node instanceof Vertex.Input input) {
                stages.add(describe(input.name, node, graph.input(node).settings()));
            } else if (node instanceof Vertex.Stage stage) {
                Map<String, String> settings =
                        new LinkedHashMap<>(stage.kind.asked().settings());
                settings.keySet()
                        .removeAll(Set.of("watermarks", "dedup", "sources", "timeUnit", "columns", "aggregates"));
                stages.add(describe(stage.name, node, settings));
            }
        }
        return List.copyOf(stages);
    }

    @Override
    public boolean canRetract() {
        return graph.outputs().stream().anyMatch(graph::retracts);
    }

    private Stage describe(String name, Vertex node, Map<String, String> settings) {
        List<String> fed = graph.outputs().stream()
                .filter(output -> graph.from(output).contains(name))
                .map(output -> output.name)
                .toList();
        return new Described(
                name,
                graph.from(node),
                Collections.unmodifiableMap(settings),
                node.delay == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(node.delay),
                fed);
    }

    /** Builds one {@link Pipeline}, on one thread. Its settings hold for every input, and mean what a {@link Plan.Builder}'s do. */
    public static final class Builder {
        private static final int MOST_INPUTS = 64;
        private static final int MOST_TABLES = 512;
        private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_-]{1,64}");

        private final Reorder.Builder shared = Reorder.builder();
        private final List<Vertex> nodes = new ArrayList<>();
        private final List<InputTable> inputs = new ArrayList<>();
        private final Set<String> names = new HashSet<>();
        private final Set<String> outputs = new HashSet<>();
        private boolean built;

        private Builder() {}

        /** Declares the unit of event time, so that the settings which follow, in stages too, may be {@link Duration}s. */
        public Builder timeUnit(TimeUnit unit) {
            shared.timeUnit(unit);
            return this;
        }

        /** Sets how far behind its watermark each input's frontier lies. Without it, nothing is final before the end. */
        public Builder lateness(long span) {
            shared.lateness(span);
            return this;
        }

        /** As {@link #lateness(long)}, in the declared unit. */
        public Builder lateness(Duration span) {
            shared.lateness(span);
            return this;
        }

        /** Sets how far one insert may move its source's watermark. */
        public Builder maxJump(long span) {
            shared.maxJump(span);
            return this;
        }

        /** As {@link #maxJump(long)}, in the declared unit. */
        public Builder maxJump(Duration span) {
            shared.maxJump(span);
            return this;
        }

        /** Sets what moves the watermarks. */
        public Builder watermarks(WatermarkMode mode) {
            shared.watermarks(mode);
            return this;
        }

        /** Sets the length of an input's longest row: 64 KiB by default. */
        public Builder maxPayloadBytes(int bytes) {
            shared.maxPayloadBytes(bytes);
            return this;
        }

        /**
         * Adds an input. There may be 64.
         *
         * @param time the long column that is an event's time
         * @param key the columns that are its key; with none, all events have one key
         */
        public InputTable input(String name, Schema schema, String time, String... key) {
            if (inputs.size() == MOST_INPUTS) {
                throw new IllegalArgumentException("a pipeline may have at most " + MOST_INPUTS + " inputs");
            }
            schema.longColumn(time);
            InputShape shape = new InputShape(new RowLayout(schema), schema.indexOf(time), KeyColumns.of(schema, key));
            claim(name);
            InputTable input = new InputTable(this, new Vertex.Input(name, shape));
            inputs.add(input);
            return input;
        }

        /** {@return the pipeline} Every input and stage must lead to an output. The builder takes nothing more. */
        public Pipeline build() {
            checkOpen();
            if (outputs.isEmpty()) {
                throw new IllegalArgumentException("a pipeline needs an output");
            }
            Reorder settings = shared.build();
            List<InputSpec> specs = new ArrayList<>();
            int sources = 0;
            for (InputTable input : inputs) {
                InputSpec spec = input.build(settings, sources);
                specs.add(spec);
                sources += spec.numbers();
            }
            Pipeline pipeline =
                    new Pipeline(settings.toBuilder().sources(sources).build(), new Graph(nodes, specs), inputs);
            built = true;
            return pipeline;
        }

        /** Applies a user's settings to an operator's builder. */
        <B extends Plan.Builder<B>> B set(B plan, Consumer<B> settings) {
            shared.build().timeUnit().ifPresent(plan::timeUnit);
            settings.accept(plan);
            return plan;
        }

        void add(Vertex node) {
            checkOpen();
            if (nodes.size() == MOST_TABLES) {
                throw new IllegalArgumentException("a pipeline may have at most " + MOST_TABLES + " tables");
            }
            nodes.add(node);
        }

        void claim(String name) {
            if (name.equals(Header.MAIN_STAGE)) {
                throw new IllegalArgumentException(
                        "the name " + name + " stands for the whole pipeline in a snapshot: choose another");
            }
            claim(name, names, "inputs or stages");
        }

        void claimOutput(String name) {
            claim(name, outputs, "outputs");
        }

        void checkOpen() {
            if (built) {
                throw new IllegalStateException("the pipeline has been built, and cannot change");
            }
        }

        private void claim(String name, Set<String> taken, String what) {
            checkOpen();
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "a name must be 1 to 64 letters, digits, _ or -, not \"" + name + "\"");
            }
            if (!taken.add(name)) {
                throw new IllegalArgumentException("two " + what + " are named " + name);
            }
        }
    }
}
