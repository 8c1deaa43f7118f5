package io.weir.internal.pipeline;

import io.weir.internal.engine.Keys;
import io.weir.internal.time.Times;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One shard's share of a change of key. Each row goes to the shard that owns its key. Progress and barriers go to every
 * shard through the same pipes, behind the rows, so they never overtake one.
 *
 * <p>A shard that finds a pipe full takes rows from this exchange and the later ones meanwhile. Those lead only further
 * on in the graph, so no stage is entered twice; and the shard that waits on the latest exchange is served by all others,
 * so there is no deadlock.
 */
final class Exchange implements TableSink {
    private final int shard;
    private final Mesh mesh;
    private final TableSink local;

    /** By shard. This shard's own is not used. */
    private final BytePipe[] outgoing;

    private final Frames.Reader[] incoming;
    private final @Nullable Exchange later;
    private final Frames.Writer frames = new Frames.Writer();
    private long reached = Times.START;
    private long sent = Times.START;

    /** @param later the next exchange of this shard, in the order of the graph */
    Exchange(int number, int shard, Mesh mesh, RowLayout layout, TableSink next, @Nullable Exchange later) {
        this.shard = shard;
        this.mesh = mesh;
        this.later = later;
        Merge merge = new Merge(mesh.shards, next);
        local = merge.branch(shard);
        outgoing = IntStream.range(0, mesh.shards)
                .mapToObj(to -> mesh.pipe(number, shard, to))
                .toArray(BytePipe[]::new);
        incoming = IntStream.range(0, mesh.shards)
                .filter(from -> from != shard)
                .mapToObj(from -> new Frames.Reader(mesh.pipe(number, from, shard), layout, merge.branch(from)))
                .toArray(Frames.Reader[]::new);
    }

    @Override
    public void row(TableRow row) {
        int owner = Keys.shardOf(row.key(), outgoing.length);
        if (owner == shard) {
            local.row(row);
        } else {
            send(owner, frames.of(row));
        }
    }

    /** The others hear only the latest, once a step. */
    @Override
    public void progress(long time) {
        reached = time;
        local.progress(time);
    }

    /** Returns zero if there was nothing new to say. */
    int sendProgress() {
        if (reached <= sent) {
            return 0;
        }
        sent = reached;
        sendToAll(frames.of(Frames.PROGRESS, sent));
        return 1;
    }

    /** Takes what has come to this exchange and the later ones, and returns zero if nothing had. */
    int poll() {
        int done = 0;
        for (Frames.Reader reader : incoming) {
            done += reader.poll();
        }
        return later == null ? done : done + later.poll();
    }

    /** Returns once this shard has all that the others sent before they came here. What they send next stays unread. */
    void awaitBarrier() {
        sendProgress();
        sendToAll(frames.of(Frames.BARRIER, 0));
        for (Frames.Reader reader : incoming) {
            for (int waits = 0; !reader.isAtBarrier(); ) {
                waits = serveOthers(waits);
            }
        }
    }

    void passBarrier() {
        for (Frames.Reader reader : incoming) {
            reader.passBarrier();
        }
    }

    private void sendToAll(ByteBuffer frame) {
        for (int to = 0; to < outgoing.length; to++) {
            if (to != shard) {
                send(to, frame);
            }
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // A frame's buffer was allocated whole.
    private void send(int to, ByteBuffer frame) {
        int written = outgoing[to].write(frame.array(), 0, frame.position());
        for (int waits = 0; written < frame.position(); ) {
            waits = serveOthers(waits);
            int more = outgoing[to].write(frame.array(), written, frame.position() - written);
            written += more;
            waits = more > 0 ? 0 : waits;
        }
    }

    private int serveOthers(int waits) {
        if (poll() > 0) {
            return 0;
        }
        mesh.pause.accept(waits);
        return Math.max(waits, waits + 1);
    }
}
