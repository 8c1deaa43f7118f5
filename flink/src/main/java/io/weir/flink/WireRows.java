package io.weir.flink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.weir.Bytes;
import io.weir.Key;
import io.weir.Message;
import io.weir.Reason;
import io.weir.internal.pipeline.RowBuffer;
import io.weir.internal.pipeline.RowLayout;
import io.weir.internal.pipeline.TableRow;
import io.weir.tuple.Tuple;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.flink.api.java.tuple.Tuple5;

/**
 * A pipeline's rows as they travel between Flink's operators: a diff, a time, an id, a key and the columns. Aligned
 * checkpoints hold none of them. Each reader needs its own.
 */
final class WireRows {
    private static final int TIME = 1;
    private static final int ID = TIME + Long.BYTES;
    private static final int KEY_LENGTH = ID + Long.BYTES;

    /** From here on lies what {@link #keyOf} spells: whether the key is a long, and its bytes. */
    private static final int KEY = KEY_LENGTH + 1;

    private final RowBuffer row;
    private final Message key = new Message();

    WireRows(RowLayout layout) {
        row = new RowBuffer(layout);
    }

    static byte[] of(Tuple row) {
        return of(row.diff(), row.key(), row.time(), row.id(), row.bytes());
    }

    static byte[] of(int diff, Key key, long time, long id, Bytes columns) {
        byte[] wire = new byte[KEY + 1 + key.length() + columns.length()];
        ByteBuffer.wrap(wire)
                .put((byte) diff)
                .putLong(time)
                .putLong(id)
                .put((byte) key.length())
                .put((byte) (key.isLong() ? 1 : 0));
        key.copyTo(wire, KEY + 1);
        columns.copyTo(wire, KEY + 1 + key.length());
        return wire;
    }

    /** The key as Flink sees it. Savepoints are divided by its hash code, so this never changes. */
    static String keyOf(byte[] wire) {
        return new String(wire, KEY, 1 + (wire[KEY_LENGTH] & 0xFF), ISO_8859_1);
    }

    static String keyOf(Key key) {
        return (key.isLong() ? '\1' : '\0') + new String(key.toByteArray(), ISO_8859_1);
    }

    static void setKey(String spelt, Message message) {
        setKey(spelt.getBytes(ISO_8859_1), 0, spelt.length() - 1, message);
    }

    static long timeOf(byte[] wire) {
        return ByteBuffer.wrap(wire).getLong(TIME);
    }

    static Tuple5<String, Reason, Long, Long, byte[]> refusal(String stage, Reason reason, byte[] wire) {
        ByteBuffer head = ByteBuffer.wrap(wire);
        return Tuple5.of(
                stage,
                reason,
                head.getLong(TIME),
                head.getLong(ID),
                Arrays.copyOfRange(wire, columnsAt(wire), wire.length));
    }

    /** The row is valid until the next. */
    TableRow read(byte[] wire) {
        ByteBuffer head = ByteBuffer.wrap(wire);
        setKey(wire, KEY, wire[KEY_LENGTH] & 0xFF, key);
        row.fill(wire, columnsAt(wire), wire.length - columnsAt(wire));
        return row.head(wire[0], key.key(), head.getLong(TIME), head.getLong(ID));
    }

    private static int columnsAt(byte[] wire) {
        return KEY + 1 + (wire[KEY_LENGTH] & 0xFF);
    }

    private static void setKey(byte[] bytes, int at, int length, Message message) {
        if (bytes[at] == 1) {
            message.key(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(at + 1));
        } else {
            message.key(bytes, at + 1, length);
        }
    }
}
