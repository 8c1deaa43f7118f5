package io.weir.flink;

import io.weir.Message;
import io.weir.Op;
import io.weir.internal.pipeline.InputSpec;
import io.weir.internal.pipeline.TableRow;
import io.weir.internal.pipeline.TableSink;
import io.weir.internal.pipeline.Vertex;
import io.weir.internal.plan.MessageCheck;
import io.weir.internal.time.Times;
import io.weir.internal.time.Watermarks;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.util.Collector;

/** The work of each kind of {@link StepOperator}. A vertex is named by its place in the graph. */
final class PipelineSteps {
    private PipelineSteps() {}

    /** Refuses what is behind an input's frontier, which is Flink's watermark less its lateness. */
    static <T> StepOperator.Opener<T, byte[]> input(int vertex, TupleEncoder<T> encoder) {
        return (graph, out) -> {
            InputSpec input = graph.input(graph.nodes().get(vertex));
            MutableTuple row = input.node().shape.newRow();
            MessageCheck check = input.messageCheck();
            Watermarks clock =
                    new Watermarks(input.plan().toBuilder().sources(1).build());
            return new StepOperator.Work<>(
                    element -> {
                        row.clear();
                        Message message = encoder.encode(element, row);
                        if (message.op() != Op.INSERT && message.op() != Op.RETRACT) {
                            throw new IllegalArgumentException("an element of " + input.name()
                                    + " must be an insert or a retraction, not " + message.op());
                        }
                        check.check(message);
                        byte[] wire = WireRows.of(
                                message.op() == Op.INSERT ? 1 : -1,
                                message.key(),
                                message.time(),
                                message.id(),
                                message.payload());
                        if (message.time() < clock.frontier()) {
                            out.refuseAsLate(input.name(), wire);
                        } else {
                            out.send(wire, message.time());
                        }
                    },
                    time -> {
                        if (time == Times.END ? clock.onFinish(0) : clock.onAdvance(0, time)) {
                            out.sendProgress(clock.frontier());
                        }
                    });
        };
    }

    static StepOperator.Opener<byte[], byte[]> step(int vertex) {
        return (graph, out) -> {
            Vertex.Stepped stepped = (Vertex.Stepped) graph.nodes().get(vertex);
            WireRows rows = new WireRows(stepped.sources.get(0).layout);
            TableSink sink = stepped.step.before(
                    new TableSink() {
                        @Override
                        public void row(TableRow row) {
                            out.send(WireRows.of(row), row.time());
                        }

                        @Override
                        public void progress(long time) {
                            out.sendProgress(time);
                        }
                    },
                    (step, row, frontier) -> out.refuseAsLate(step, WireRows.of(row)));
            return new StepOperator.Work<>(wire -> sink.row(rows.read(wire)), sink::progress);
        };
    }

    /** Moves the watermark on, as a stage moves the times of one input. */
    static StepOperator.Opener<byte[], byte[]> shift(long span) {
        return (graph, out) -> passing(out, time -> Times.due(time, span));
    }

    /** Turns an operator's progress into that of its stage. */
    static StepOperator.Opener<byte[], byte[]> afterStage(int vertex) {
        return (graph, out) ->
                passing(out, graph.stage(graph.nodes().get(vertex)).kind()::progressAt);
    }

    static <O> StepOperator.Opener<byte[], O> output(int vertex, FlatMapFunction<Tuple, O> function) {
        return (graph, out) -> {
            Vertex.Output output = (Vertex.Output) graph.nodes().get(vertex);
            WireRows rows = new WireRows(output.layout);
            List<O> made = new ArrayList<>();
            Collector<O> collector = new ListCollector<>(made);
            return new StepOperator.Work<>(
                    wire -> {
                        TableRow row = rows.read(wire);
                        row.setOutput(output.name);
                        function.flatMap(row, collector);
                        made.forEach(element -> out.send(element, row.time()));
                        made.clear();
                    },
                    out::sendProgress);
        };
    }

    private static StepOperator.Work<byte[]> passing(StepOperator<byte[], byte[]> out, LongUnaryOperator progress) {
        return new StepOperator.Work<>(
                wire -> out.send(wire, WireRows.timeOf(wire)),
                time -> out.sendProgress(time == Times.START || time == Times.END ? time : progress.applyAsLong(time)));
    }
}
