package io.weir.internal.pipeline;

import io.weir.Emit;
import io.weir.internal.plan.Definition;
import io.weir.internal.plan.Definitions;
import io.weir.internal.sizing.Arrivals;
import io.weir.internal.sizing.Flow;
import io.weir.internal.sizing.Footprint;
import io.weir.internal.sizing.Load;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** Follows the inputs' traffic through a graph, and sizes each stage by its operator's own formulas. */
public final class PipelineSizing {
    private final Graph graph;
    private final Map<String, Load> given;
    private final long stall;
    private final double inputRate;
    private final Map<Vertex, Rows> tables = new HashMap<>();
    private final Map<String, Footprint> stages = new LinkedHashMap<>();

    /**
     * The rows of a table. An <em>age</em> is how far a time is behind the newest at the inputs.
     *
     * @param load its mean delay is only the rows' disorder, and its payload the length of one text or bytes value
     * @param age that of the average row as it comes
     * @param frontier the age of the table's progress
     */
    private record Rows(Load load, double age, double frontier) {
        Flow flow() {
            return load.flow();
        }
    }

    private PipelineSizing(Graph graph, Map<String, Load> given, long stall) {
        this.graph = graph;
        this.given = given;
        this.stall = stall;
        Set<String> unknown = new HashSet<>(given.keySet());
        graph.inputs().forEach(input -> unknown.remove(input.name()));
        graph.stages().forEach(stage -> unknown.remove(stage.name()));
        if (!unknown.isEmpty()) {
            throw new IllegalArgumentException("there is traffic for " + unknown + ", but no such input or stage");
        }
        inputRate = graph.inputs().stream()
                .mapToDouble(input -> loadOf(input.name()).flow().rate())
                .sum();
    }

    /** The state of each stage, by its name, with page visits counted per event of the inputs. */
    public static Map<String, Footprint> of(Graph graph, Map<String, Load> given, long stall) {
        PipelineSizing sizing = new PipelineSizing(graph, given, stall);
        graph.nodes().forEach(node -> sizing.tables.put(node, sizing.follow(node)));
        return sizing.stages;
    }

    private Rows follow(Vertex node) {
        if (node instanceof Vertex.Input) {
            return enter(graph.input(node));
        }
        List<Rows> before = new ArrayList<>(node.sources.stream()
                .map(source -> Objects.requireNonNull(tables.get(source)))
                .toList());
        if (node instanceof Vertex.Stage stage) {
            try {
                return size(stage, before);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("the stage " + stage.name + ": " + e.getMessage(), e);
            }
        }
        // A step, an output or a union, whose rows are taken to be like those of its busiest table.
        Rows most = before.stream()
                .max(Comparator.comparingDouble(rows -> rows.flow().rate()))
                .orElseThrow();
        double rate = before.stream().mapToDouble(rows -> rows.flow().rate()).sum();
        Flow flow = most.flow().times(rate / most.flow().rate());
        double slack = (double) node.delay
                - (double) node.sources.stream()
                        .mapToLong(source -> source.delay)
                        .max()
                        .orElseThrow();
        return new Rows(
                most.load.with(node.key.names().isEmpty() ? flow.withKeys(1) : flow),
                before.stream()
                        .mapToDouble(rows -> rows.age * rows.flow().rate() / rate)
                        .sum(),
                greatest(before, Rows::frontier) + slack);
    }

    private Rows enter(InputSpec input) {
        if (input.plan().lateness().isEmpty()) {
            throw new IllegalArgumentException(
                    "the input " + input.name() + " has no lateness, so state grows until it ends");
        }
        Load load = perValue(loadOf(input.name()), input.node());
        double lateness = (double) input.plan().lateness().getAsLong();
        Rows rows = new Rows(load, Math.min(lateness, (double) load.flow().meanDelay()), lateness + (double) stall);
        if (graph.deduplicates(input)) {
            add(
                    StageRun.dedupName(input.name()),
                    Definitions.of(input.plan()),
                    List.of(stored(load, input.node(), true)),
                    List.of(rows.frontier));
        }
        return rows;
    }

    private Rows size(Vertex.Stage stage, List<Rows> inputs) {
        if (given.containsKey(stage.name)) {
            Rows first = inputs.get(0);
            inputs.set(0, new Rows(perValue(loadOf(stage.name), stage.sources.get(0)), first.age, first.frontier));
        }
        double frontier = Double.NEGATIVE_INFINITY;
        for (int input = 0; input < inputs.size(); input++) {
            frontier = Math.max(frontier, inputs.get(input).frontier - (double) stage.kind.shift(input));
        }
        List<Load> loads = new ArrayList<>();
        List<Double> latenesses = new ArrayList<>();
        for (int input = 0; input < inputs.size(); input++) {
            Rows rows = inputs.get(input);
            double wait = Math.max(0, frontier + (double) stage.kind.shift(input) - rows.age);
            loads.add(stored(rows.load, stage.sources.get(input), stage.kind.takesBytes(input)));
            latenesses.add(wait + (double) rows.flow().meanDelay());
        }
        Definition<?> definition = Definitions.of(graph.stage(stage).newPlan());
        add(stage.name, definition, loads, latenesses);
        return leaving(stage, definition, inputs);
    }

    private Rows leaving(Vertex.Stage stage, Definition<?> definition, List<Rows> inputs) {
        if (stage.delay == Long.MAX_VALUE
                && graph.readers(stage).stream().anyMatch(edge -> !(edge.node() instanceof Vertex.Output))) {
            throw new IllegalArgumentException(
                    "it makes no progress before the end, so the state after it grows until then");
        }
        double lateness = Double.NEGATIVE_INFINITY;
        for (int input = 0; input < inputs.size(); input++) {
            lateness = Math.max(lateness, inputs.get(input).frontier - (double) stage.sources.get(input).delay);
        }
        double frontier = lateness + (double) stage.delay;
        Flow first = inputs.get(0).flow();
        double rate = Math.max(
                Double.MIN_NORMAL,
                definition.rowRate(inputs.stream().map(Rows::flow).toList()));
        boolean waits = definition.emit() == Emit.FINAL;
        long disorder = waits ? stage.kind.delaySpread() / 2 : first.meanDelay();
        Flow flow = new Flow(
                rate,
                first.keys(),
                Math.max(1, first.eventsPerKey() * rate / first.rate()),
                first.keyBytes(),
                first.payloadBytes(),
                disorder,
                0,
                false);
        return new Rows(
                inputs.get(0).load.with(flow),
                waits ? frontier - (double) disorder : greatest(inputs, Rows::age),
                frontier);
    }

    private void add(String name, Definition<?> definition, List<Load> loads, List<Double> latenesses) {
        Load busiest = loads.stream()
                .max(Comparator.comparingDouble(load -> load.flow().rate()))
                .orElseThrow();
        long allKeys = busiest.flow().keys();
        Footprint footprint = Footprint.skewed(allKeys, busiest.zipf(), keys -> {
            List<Arrivals> arrivals = new ArrayList<>();
            for (int input = 0; input < loads.size(); input++) {
                double lateness = latenesses.get(input);
                Flow flow = loads.get(input)
                        .atPeak(Math.max(
                                        0,
                                        lateness
                                                - (double)
                                                        loads.get(input).flow().meanDelay())
                                + (double) definition.retention());
                arrivals.add(new Arrivals(keys == allKeys || !flow.keysRecur() ? flow : flow.withKeys(keys), lateness));
            }
            return definition.footprint(arrivals);
        });
        double rate = loads.stream().mapToDouble(load -> load.flow().rate()).sum();
        stages.put(name, footprint.scaled(1, rate / inputRate / loads.size()));
    }

    private Load loadOf(String name) {
        Load load = given.get(name);
        if (load == null) {
            throw new IllegalArgumentException("there is no traffic for the input " + name);
        }
        return load;
    }

    private static Load perValue(Load load, Vertex table) {
        Flow flow = load.flow().withPayloadBytes(load.flow().payloadBytes() / Math.max(1, table.layout.ends.length));
        return load.with(table.key.names().isEmpty() ? flow.withKeys(1) : flow);
    }

    private static Load stored(Load load, Vertex table, boolean asBytes) {
        int rowBytes =
                table.layout.fixedBytes + table.layout.ends.length * load.flow().payloadBytes();
        return load.with(load.flow().withPayloadBytes(asBytes ? rowBytes : 0));
    }

    private static double greatest(List<Rows> all, ToDoubleFunction<Rows> of) {
        return all.stream().mapToDouble(of).max().orElseThrow();
    }
}
