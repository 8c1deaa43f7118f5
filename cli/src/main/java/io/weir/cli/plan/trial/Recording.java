package io.weir.cli.plan.trial;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.weir.Engine;
import io.weir.Key;
import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.Side;
import io.weir.Source;
import io.weir.Tap;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.cli.job.PipelineRecipe;
import io.weir.cli.shell.Failure;
import io.weir.internal.store.ScratchDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An engine's messages in a nameless scratch file, so that input of any size is parsed once and replayed often. Sources are
 * numbered through, the left input's first.
 *
 * <pre>
 *  length, op, source, time, id, key, payload, values, dependencies
 * </pre>
 */
public final class Recording implements Tap, AutoCloseable {
    private static final Op[] OPS = Op.values();
    private static final ValueType[] TYPES = ValueType.values();
    private static final int LONG_KEY = -1;
    private static final int LEAST_BUFFER_BYTES = 256 << 10;
    private static final int MOST_BYTES_BESIDE_PAYLOAD =
            64 + Key.MAX_BYTES + Window.MAX_COLUMNS * 18 + Message.MAX_DEPENDENCIES * Long.BYTES;

    private final Plan<?> plan;
    private final Path directory;
    private final FileChannel file;
    private final ByteBuffer buffer;

    /** Its payload is a view of a text in the buffer. */
    private final Message text = new Message();

    private long fileBytes;
    private long messages;
    private long events;
    private boolean writing = true;
    private @Nullable PipelineRecipe recipe;

    /** Takes each message in turn, and returns whether to go on. */
    public interface Visitor {
        boolean visit(int source, Message message) throws IOException, InterruptedException;
    }

    public Recording(Plan<?> plan, Path directory) {
        this.plan = plan;
        this.directory = directory;
        file = ScratchDirectory.ofSpill(directory)
                .open(made -> FileChannel.open(made.toPath(), READ, WRITE, DELETE_ON_CLOSE));
        buffer = ByteBuffer.allocate(LEAST_BUFFER_BYTES + MOST_BYTES_BESIDE_PAYLOAD + plan.maxPayloadBytes());
    }

    /** Says how its plan was made, if that is a pipeline. */
    public Recording madeBy(@Nullable PipelineRecipe how) {
        recipe = how;
        return this;
    }

    public @Nullable PipelineRecipe recipe() {
        return recipe;
    }

    public Plan<?> plan() {
        return plan;
    }

    /** {@return where this and other scratch files go} */
    public Path directory() {
        return directory;
    }

    public long messages() {
        return messages;
    }

    /** {@return the inserts and retractions} */
    public long events() {
        return events;
    }

    public int sources() {
        return plan.sources(Side.LEFT) + plan.sources(Side.RIGHT);
    }

    /** {@return an engine's sources, by the numbers that they have here} */
    public Source[] sourcesOf(Engine engine) {
        int lefts = plan.sources(Side.LEFT);
        Source[] sources = new Source[sources()];
        for (int i = 0; i < sources.length; i++) {
            sources[i] = sources.length == lefts
                    ? engine.source(i)
                    : i < lefts ? engine.source(Side.LEFT, i) : engine.source(Side.RIGHT, i - lefts);
        }
        return sources;
    }

    long bytes() {
        return fileBytes + (writing ? buffer.position() : 0);
    }

    public static boolean isEvent(Message message) {
        return message.op() == Op.INSERT || message.op() == Op.RETRACT;
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The file does not outlive the process.
    public void onMessage(Side side, int source, Message message) {
        int start = buffer.position();
        buffer.putInt(0).put((byte) message.op().ordinal());
        buffer.putInt(side == Side.LEFT ? source : plan.sources(Side.LEFT) + source);
        buffer.putLong(message.time()).putLong(message.id());
        if (message.key().isLong()) {
            buffer.putShort((short) LONG_KEY).putLong(message.key().asLong());
        } else {
            buffer.putShort((short) message.key().length());
            message.key().copyTo(buffer.array(), skip(message.key().length()));
        }
        buffer.putInt(message.payload().length());
        message.payload().copyTo(buffer.array(), skip(message.payload().length()));
        buffer.put((byte) message.valueCount());
        for (int column = 0; column < message.valueCount(); column++) {
            buffer.put((byte) message.valueType(column).ordinal());
            switch (message.valueType(column)) {
                case ABSENT -> {}
                case TEXT -> {
                    buffer.putInt(message.text(column).length());
                    message.text(column)
                            .copyTo(buffer.array(), skip(message.text(column).length()));
                }
                case LONG -> buffer.putLong(message.unscaledLow(column));
                case DOUBLE -> buffer.putDouble(message.doubleValue(column));
                case DECIMAL ->
                    buffer.putLong(message.unscaledHigh(column))
                            .putLong(message.unscaledLow(column))
                            .put((byte) message.scale(column));
            }
        }
        buffer.putShort((short) message.dependencyCount());
        for (int i = 0; i < message.dependencyCount(); i++) {
            buffer.putLong(message.dependency(i));
        }
        buffer.putInt(start, buffer.position() - start);
        messages++;
        events += isEvent(message) ? 1 : 0;
        if (buffer.position() >= LEAST_BUFFER_BYTES) {
            drain();
        }
    }

    /** Goes through the messages from the first. No more may be added after this. */
    public void replay(Visitor visitor) throws IOException, InterruptedException {
        if (writing) {
            drain();
            writing = false;
        }
        file.position(0);
        buffer.clear().flip();
        Message message = new Message();
        for (long left = messages; left > 0; left--) {
            while (buffer.remaining() < Integer.BYTES || buffer.remaining() < buffer.getInt(buffer.position())) {
                if (file.read(buffer.compact()) < 0) {
                    throw new IOException("the planner's scratch file in " + directory + " is cut short");
                }
                buffer.flip();
            }
            skip(Integer.BYTES);
            message.op(OPS[buffer.get()]);
            int source = buffer.getInt();
            if (!visitor.visit(source, read(message))) {
                return;
            }
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private Message read(Message message) {
        message.time(buffer.getLong()).id(buffer.getLong());
        int keyBytes = buffer.getShort();
        if (keyBytes == LONG_KEY) {
            message.key(buffer.getLong());
        } else {
            message.key(buffer.array(), skip(keyBytes), keyBytes);
        }
        int payloadBytes = buffer.getInt();
        message.payload(buffer.array(), skip(payloadBytes), payloadBytes);
        message.clearValues().clearDependencies();
        for (int column = 0, count = buffer.get(); column < count; column++) {
            switch (TYPES[buffer.get()]) {
                case ABSENT -> message.absent(column);
                case TEXT -> {
                    int length = buffer.getInt();
                    message.text(
                            column,
                            text.payload(buffer.array(), skip(length), length).payload());
                }
                case LONG -> message.value(column, buffer.getLong());
                case DOUBLE -> message.value(column, buffer.getDouble());
                case DECIMAL -> message.decimal(column, buffer.getLong(), buffer.getLong(), buffer.get());
            }
        }
        for (int count = buffer.getShort(); count > 0; count--) {
            message.after(buffer.getLong());
        }
        return message;
    }

    /** Moves past some bytes, and returns where they start. */
    private int skip(int bytes) {
        int start = buffer.position();
        buffer.position(start + bytes);
        return start;
    }

    private void drain() {
        try {
            for (buffer.flip(); buffer.hasRemaining(); ) {
                fileBytes += file.write(buffer);
            }
            buffer.clear();
        } catch (IOException e) {
            throw Failure.of("cannot keep the recording in " + directory + " (see --spill)", e);
        }
    }
}
