package io.weir.internal.pipeline;

import io.weir.Message;
import io.weir.Op;
import io.weir.Reason;
import io.weir.internal.engine.Refusals;
import io.weir.internal.engine.SharedMemory;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import io.weir.internal.time.Times;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One shard's share of an input: it judges each message, and passes on what it takes and how far it has come. */
final class InputRun {
    final InputSpec spec;
    final InputClock clock;
    final Tally tally = new Tally();

    /** The stages that take its messages as they are. The first gives the verdicts of the dedup. */
    final StageRun<?>.Port[] ports;

    private final boolean firstDeduplicates;

    /** Its other readers, unless they get their rows from a stage that deduplicates. */
    private final @Nullable TableSink rows;

    private final TableSink readers;
    private final RowBuffer row;
    private final SharedMemory memory;
    private final Tally total;
    private final Refusals refusals;
    private long announced = Times.START;

    /** @param others the readers that are not ports, whether or not they stand behind the first port */
    InputRun(
            InputSpec spec,
            InputClock clock,
            List<StageRun<?>.Port> ports,
            boolean firstDeduplicates,
            List<TableSink> others,
            SharedMemory memory,
            Refusals refusals) {
        this.spec = spec;
        this.clock = clock;
        this.ports = ports.toArray(new StageRun<?>.Port[0]);
        this.firstDeduplicates = firstDeduplicates;
        this.memory = memory;
        this.refusals = refusals;
        rows = firstDeduplicates || others.isEmpty() ? null : TableSink.of(others);
        readers = TableSink.of(Stream.concat(ports.stream(), others.stream()).toList());
        row = new RowBuffer(spec.node().layout);
        total = memory.memory().tally();
    }

    /** Takes a message that has a key, before it moves the clock. */
    void take(int source, Message message) {
        Op op = message.op();
        if (op == Op.ADVANCE_KEY) {
            readers.advanceKey(message);
            accept();
        } else if (message.time() < clock.frontier()) {
            refuse(Reason.LATE, source, message);
        } else if (op == Op.INSERT && !memory.findRoom(message.payload().length())) {
            refuse(Reason.FULL, source, message);
        } else {
            pass(source, message);
        }
    }

    /** Passes the frontier on, if it has moved. */
    void announce() {
        long frontier = clock.frontier();
        if (frontier > announced) {
            announced = frontier;
            readers.progress(frontier);
        }
    }

    private void pass(int source, Message message) {
        boolean judged = false;
        for (StageRun<?>.Port port : ports) {
            Reason reason = port.take(message);
            if (reason != null
                    && !judged
                    && (firstDeduplicates || reason == Reason.DUPLICATE || reason == Reason.CONFLICT)) {
                refuse(reason, source, message);
                return;
            }
            if (reason != null) {
                port.refused(reason, message);
            }
            judged |= reason == null;
        }
        if (rows != null) {
            rows.row(row.fill(message.payload()).head(1, message.key(), message.time(), message.id()));
        }
        if (judged || rows != null) {
            accept();
        }
    }

    private void accept() {
        tally.add(Count.ACCEPTED, 1);
        total.add(Count.ACCEPTED, 1);
    }

    private void refuse(Reason reason, int source, Message message) {
        tally.addRefused(reason, 1);
        refusals.send(reason, spec.name(), 0, source, message, clock.frontier());
    }
}
