package io.weir.internal.pipeline;

import io.weir.Listener;
import io.weir.Reason;
import io.weir.internal.engine.Refusals;
import io.weir.internal.engine.SharedMemory;
import io.weir.internal.memory.Tally;
import io.weir.tuple.Tuple;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;

/** Connects one shard's inputs, steps, stages and exchanges, from the outputs backwards. */
final class Wiring {
    /** In the order of the inputs. */
    final List<InputRun> entries = new ArrayList<>();

    /** In the order of the graph. */
    final List<Exchange> exchanges = new ArrayList<>();

    /** What does all due work, if it is run in order. */
    final List<Runnable> drains = new ArrayList<>();

    private final Graph graph;
    private final Stages stages;
    private final SharedMemory memory;
    private final Refusals refusals;
    private final Map<Graph.Edge, TableSink> sinks = new HashMap<>();

    Wiring(
            Graph graph,
            Stages stages,
            InputClocks clocks,
            SharedMemory memory,
            Listener<Tuple> listener,
            int shard,
            Mesh mesh) {
        this.graph = graph;
        this.stages = stages;
        this.memory = memory;
        Tally tally = memory.memory().tally();
        refusals = new Refusals(listener, tally);
        List<Vertex.Output> outputs = graph.outputs();
        Merge least = new Merge(outputs.size(), new TableSink() {
            @Override
            public void row(TableRow row) {
                listener.onRow(row);
            }

            @Override
            public void progress(long time) {
                listener.onProgress(time);
            }
        });
        for (int i = graph.nodes().size() - 1; i >= 0; i--) {
            Vertex node = graph.nodes().get(i);
            if (node instanceof Vertex.Output output) {
                connect(
                        node,
                        unused -> new OutputRun(output.name, listener, tally, least.branch(outputs.indexOf(output))));
            } else if (node instanceof Vertex.Stepped stepped) {
                TableSink next = stepped.changesKey() && mesh.shards > 1 ? exchange(node, shard, mesh) : after(node);
                connect(
                        node,
                        unused -> stepped.step.before(
                                next,
                                (step, row, frontier) ->
                                        refusals.send(Reason.LATE, step, 0, 0, row.asMessage(), frontier)));
            } else if (node instanceof Vertex.Union) {
                connect(node, new Merge(node.sources.size(), after(node))::branch);
            } else if (node instanceof Vertex.Stage) {
                StageRun<?> stage = Objects.requireNonNull(stages.of(node));
                stage.sendTo(after(node));
                connect(node, input -> stage.port(input, node.sources.get(input).layout, refusals));
                drains.add(0, stage.shard::drain);
            }
        }
        for (InputSpec input : graph.inputs()) {
            entries.add(entry(input, clocks.get(entries.size())));
        }
    }

    private void connect(Vertex node, IntFunction<TableSink> byInput) {
        for (int input = 0; input < node.sources.size(); input++) {
            sinks.put(new Graph.Edge(node, input), byInput.apply(input));
        }
    }

    private TableSink sinkOf(Graph.Edge edge) {
        return Objects.requireNonNull(sinks.get(edge));
    }

    private TableSink after(Vertex node) {
        return TableSink.of(graph.readers(node).stream().map(this::sinkOf).toList());
    }

    private Exchange exchange(Vertex node, int shard, Mesh mesh) {
        Exchange exchange = new Exchange(
                exchanges.size(), shard, mesh, node.layout, after(node), exchanges.isEmpty() ? null : exchanges.get(0));
        exchanges.add(0, exchange);
        drains.add(0, exchange::awaitBarrier);
        return exchange;
    }

    private InputRun entry(InputSpec input, InputClock clock) {
        List<StageRun<?>.Port> ports = new ArrayList<>();
        List<TableSink> others = new ArrayList<>();
        for (Graph.Edge edge : graph.readers(input.node())) {
            if (graph.isDirect(edge)) {
                ports.add((StageRun<?>.Port) sinkOf(edge));
            } else {
                others.add(sinkOf(edge));
            }
        }
        StageRun<?> dedup = stages.of(input.node());
        if (dedup != null) {
            TableSink readers = TableSink.of(others);
            dedup.sendTo(new TableSink() {
                @Override
                public void row(TableRow row) {
                    readers.row(row);
                }

                /** The entry says it sooner. */
                @Override
                public void progress(long time) {}
            });
            ports.add(0, dedup.port(0, input.node().layout, refusals));
            drains.add(0, dedup.shard::drain);
        }
        return new InputRun(input, clock, ports, dedup != null, others, memory, refusals);
    }
}
