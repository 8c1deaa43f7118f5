package io.weir.internal.pipeline;

import io.weir.Key;
import io.weir.Message;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What crosses between shards, as bytes: a length, a kind, and a time; for a row then an id, a key and its columns.
 * They are never stored.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here was allocated whole.
final class Frames {
    static final byte INSERT = 1;
    static final byte RETRACTION = -1;
    static final byte PROGRESS = 2;
    static final byte BARRIER = 3;

    /** In place of a key's length. */
    private static final short LONG_KEY = -1;

    private static final int MOST_HEAD_BYTES = Integer.BYTES + 1 + 2 * Long.BYTES + Short.BYTES + Key.MAX_BYTES;

    private Frames() {}

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Makes one frame at a time. */
    static final class Writer {
        private ByteBuffer frame = allocate(2 * MOST_HEAD_BYTES);

        /** The frame is the buffer up to its position. */
        ByteBuffer of(byte kind, long time) {
            frame.clear().putInt(0).put(kind).putLong(time);
            return frame.putInt(0, frame.position());
        }

        ByteBuffer of(TableRow row) {
            RowBuffer flat = row.flat();
            if (frame.capacity() < MOST_HEAD_BYTES + flat.length()) {
                frame = allocate(2 * (MOST_HEAD_BYTES + flat.length()));
            }
            Key key = row.key();
            of(row.diff() > 0 ? INSERT : RETRACTION, row.time())
                    .putLong(row.id())
                    .putShort(key.isLong() ? LONG_KEY : (short) key.length());
            key.copyTo(frame.array(), frame.position());
            frame.position(frame.position() + key.length()).put(flat.array(), 0, flat.length());
            return frame.putInt(0, frame.position());
        }
    }

    /** Passes a pipe's frames on to a sink. A frame may be longer than the pipe. */
    static final class Reader {
        private final BytePipe pipe;
        private final TableSink sink;
        private final RowBuffer row;
        private final Message keyHolder = new Message();
        private ByteBuffer received = allocate(8 * MOST_HEAD_BYTES).limit(0);
        private boolean atBarrier;

        Reader(BytePipe pipe, RowLayout layout, TableSink sink) {
            this.pipe = pipe;
            this.sink = sink;
            row = new RowBuffer(layout);
        }

        /** Whether it has met a barrier, and reads no further. */
        boolean isAtBarrier() {
            return atBarrier;
        }

        void passBarrier() {
            atBarrier = false;
        }

        /** Does a bounded amount of work, and returns zero if there was none. */
        int poll() {
            int done = atBarrier || hasFrame() ? 0 : receive();
            while (!atBarrier && hasFrame()) {
                deliver();
                done++;
            }
            return done;
        }

        private boolean hasFrame() {
            return received.remaining() >= Integer.BYTES
                    && received.remaining() >= received.getInt(received.position());
        }

        private int receive() {
            if (received.position() > 0) {
                received.compact().flip();
            } else if (received.limit() == received.capacity()) {
                received = allocate(2 * received.capacity()).put(received).flip();
            }
            int count = pipe.read(received.array(), received.limit(), received.capacity() - received.limit());
            received.limit(received.limit() + count);
            return Math.min(count, 1);
        }

        private void deliver() {
            int end = received.position() + received.getInt();
            byte kind = received.get();
            long time = received.getLong();
            if (kind == BARRIER) {
                atBarrier = true;
            } else if (kind == PROGRESS) {
                sink.progress(time);
            } else {
                long id = received.getLong();
                int keyLength = received.getShort();
                if (keyLength == LONG_KEY) {
                    keyHolder.key(received.getLong());
                } else {
                    keyHolder.key(received.array(), received.position(), keyLength);
                    received.position(received.position() + keyLength);
                }
                row.fill(received.array(), received.position(), end - received.position());
                received.position(end);
                sink.row(row.head(kind, keyHolder.key(), time, id));
            }
        }
    }
}
