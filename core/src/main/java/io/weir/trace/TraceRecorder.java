package io.weir.trace;

import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.Side;
import io.weir.Tap;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/**
 * Writes what one engine takes in as a trace, which {@code weir replay} runs to the same rows. {@linkplain
 * io.weir.EngineBuilder#tap Give it} to an engine of the same plan that does not start from a snapshot, and close it
 * after that engine. It writes on the sending threads, allocates nothing, and fails the engine if it cannot write.
 *
 * <p>Lines are buffered. They reach the stream when the engine is flushed, and when this is closed.
 */
public final class TraceRecorder implements Tap, Closeable {
    private final JsonOutput out;
    private final NumberText numbers;
    private final boolean twoInputs;
    private boolean flushed = true;

    private TraceRecorder(OutputStream stream, Plan<?> plan) {
        out = new JsonOutput(stream);
        numbers = new NumberText(out);
        twoInputs = plan.sources(Side.RIGHT) > 0;
    }

    /**
     * {@return a recorder that has written the plan} It takes the stream over.
     *
     * @throws IllegalArgumentException if the plan has a reducer, whose code a trace cannot hold
     */
    public static TraceRecorder to(OutputStream stream, Plan<?> plan) throws IOException {
        TraceRecorder recorder = new TraceRecorder(Objects.requireNonNull(stream, "stream"), plan);
        recorder.out.ascii(PlanLine.of(plan));
        recorder.out.endLine();
        recorder.out.flush();
        return recorder;
    }

    @Override
    public void onMessage(Side side, int source, Message message) {
        flushed = false;
        try {
            writeHead(message.op(), side, source);
            writeFields(message);
            out.endLine();
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    @Override
    public void onFlush() {
        if (flushed) {
            return;
        }
        flushed = true;
        try {
            out.ascii("{\"op\":\"flush\"");
            out.endLine();
            out.flush();
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Writes what is buffered, and closes the stream. */
    @Override
    public void close() throws IOException {
        out.close();
    }

    private void writeHead(Op op, Side side, int source) throws IOException {
        out.ascii(
                switch (op) {
                    case INSERT -> "{\"op\":\"insert\"";
                    case RETRACT -> "{\"op\":\"retract\"";
                    case ADVANCE, ADVANCE_KEY -> "{\"op\":\"advance\"";
                    case IDLE -> "{\"op\":\"idle\"";
                    case FINISH -> "{\"op\":\"finish\"";
                });
        if (twoInputs) {
            out.ascii(side == Side.LEFT ? ",\"input\":\"left\"" : ",\"input\":\"right\"");
        }
        if (source != 0) {
            out.field("source", source);
        }
    }

    private void writeFields(Message message) throws IOException {
        Op op = message.op();
        boolean isEvent = op == Op.INSERT || op == Op.RETRACT;
        if (isEvent || op == Op.ADVANCE_KEY) {
            if (message.key().isLong()) {
                out.field("key", message.key().asLong());
            } else {
                out.field("key", message.key());
            }
        }
        if (op != Op.IDLE && op != Op.FINISH) {
            out.field("time", message.time());
        }
        if (isEvent) {
            out.field("id", message.id());
        }
        if (op == Op.INSERT) {
            writeContent(message);
        }
    }

    private void writeContent(Message message) throws IOException {
        if (message.payload().length() > 0) {
            out.field("payload", message.payload());
        }
        for (int column = 0; column < message.valueCount(); column++) {
            out.ascii(column == 0 ? ",\"values\":[" : ",");
            numbers.write(message, column);
        }
        out.ascii(message.valueCount() > 0 ? "]" : "");
        for (int i = 0; i < message.dependencyCount(); i++) {
            out.ascii(i == 0 ? ",\"after\":[" : ",");
            out.number(message.dependency(i));
        }
        out.ascii(message.dependencyCount() > 0 ? "]" : "");
    }

    private static UncheckedIOException cannotWrite(IOException cause) {
        return new UncheckedIOException("cannot write the trace: " + cause.getMessage(), cause);
    }
}
