package io.weir.internal.window;

import io.weir.Bytes;
import io.weir.Message;
import io.weir.ValueType;
import io.weir.Values;
import io.weir.Window;
import io.weir.internal.bytes.Words;
import io.weir.internal.memory.Cells;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A message's values and payload as the one run of bytes that the log keeps and compares.
 *
 * <pre>
 *  for each column   a long, a double's bits, a text's length, or a decimal's low word, high word and
 *                    scale; zeros if absent
 *  one word          a bit for each absent column
 *  for each text     its bytes, padded with zeros to a whole word
 *  then              the payload
 * </pre>
 *
 * With nothing absent and no text or payload it ends after the columns, so that an event with one long fits its cell.
 */
public final class Content implements Bytes {
    private final ValueType[] columns;
    private final int[] textColumns;
    private final int valueBytes;
    private final BytesSlice tail = new BytesSlice();
    private Bytes payload = new Message().payload();
    private long[] head;
    private int headBytes;

    public Content(Window plan) {
        columns = plan.columns().toArray(ValueType[]::new);
        int words = plan.columns().stream()
                .mapToInt(type -> type == ValueType.DECIMAL ? 3 : 1)
                .sum();
        textColumns = IntStream.range(0, this.columns.length)
                .filter(column -> this.columns[column] == ValueType.TEXT)
                .toArray();
        head = new long[words + 1];
        valueBytes = words * Long.BYTES;
    }

    public int mostBytes(Message message) {
        int bytes = valueBytes + Long.BYTES + message.payload().length();
        for (int column : textColumns) {
            bytes += message.hasValue(column) ? padded(message.text(column).length()) : 0;
        }
        return bytes;
    }

    /** Becomes the content of a message. */
    public Content of(Message message) {
        long absent = 0;
        int word = 0;
        for (int column = 0; column < columns.length; column++) {
            boolean present = message.hasValue(column);
            absent |= present ? 0 : 1L << column;
            if (columns[column] == ValueType.DOUBLE) {
                head[word++] = present ? Double.doubleToLongBits(message.doubleValue(column)) : 0;
            } else if (columns[column] == ValueType.TEXT) {
                head[word++] = present ? message.text(column).length() : 0;
            } else {
                head[word++] = present ? message.unscaledLow(column) : 0;
            }
            if (columns[column] == ValueType.DECIMAL) {
                head[word++] = present ? message.unscaledHigh(column) : 0;
                head[word++] = present ? message.scale(column) : 0;
            }
        }
        head[word++] = absent;
        for (int column : textColumns) {
            word = message.hasValue(column) ? append(message.text(column), word) : word;
        }
        payload = message.payload();
        boolean valuesOnly = absent == 0 && payload.length() == 0 && word * Long.BYTES == valueBytes + Long.BYTES;
        headBytes = valuesOnly ? valueBytes : word * Long.BYTES;
        return this;
    }

    /** Whether content from a snapshot can be {@linkplain #decode decoded}. */
    public boolean canDecode(Bytes stored) {
        boolean sound = stored.length() == valueBytes || stored.length() >= valueBytes + Long.BYTES;
        long textRoom = Math.max(0, stored.length() - valueBytes - Long.BYTES);
        int offset = 0;
        for (int column = 0; sound && column < columns.length; column++) {
            if (columns[column] == ValueType.DECIMAL) {
                offset += 2 * Long.BYTES;
                sound = stored.getLong(offset) >= 0 && stored.getLong(offset) <= Values.MAX_SCALE;
            } else if (columns[column] == ValueType.TEXT) {
                long length = stored.getLong(offset);
                sound = length >= 0 && length <= (textRoom & -Long.BYTES);
                textRoom -= padded((int) length);
            }
            offset += Long.BYTES;
        }
        return sound;
    }

    /** Gives a message the values and the payload of some stored content, which it goes on referring to. */
    public void decode(Bytes stored, Message message) {
        long absent = stored.length() > valueBytes ? stored.getLong(valueBytes) : 0;
        int rest = Math.min(stored.length(), valueBytes + Long.BYTES);
        int offset = 0;
        for (int column = 0; column < columns.length; column++) {
            long word = stored.getLong(offset);
            if ((absent >>> column & 1) != 0) {
                message.absent(column);
            } else if (columns[column] == ValueType.DECIMAL) {
                long high = stored.getLong(offset + Long.BYTES);
                message.decimal(column, high, word, (int) stored.getLong(offset + 2 * Long.BYTES));
            } else if (columns[column] == ValueType.DOUBLE) {
                message.value(column, Double.longBitsToDouble(word));
            } else if (columns[column] == ValueType.TEXT) {
                message.text(column, tail.of(stored, rest, (int) word));
                rest += padded((int) word);
            } else {
                message.value(column, word);
            }
            offset += columns[column] == ValueType.DECIMAL ? 3 * Long.BYTES : Long.BYTES;
        }
        message.payload(tail.of(stored, rest, stored.length() - rest));
    }

    @Override
    public int length() {
        return headBytes + payload.length();
    }

    @Override
    public byte getByte(int offset) {
        return offset < headBytes ? (byte) (head[offset >>> 3] >>> (offset << 3)) : payload.getByte(offset - headBytes);
    }

    @Override
    public long getLong(int offset) {
        if (offset >= headBytes) {
            return payload.getLong(offset - headBytes);
        }
        return offset % Long.BYTES == 0 ? head[offset >>> 3] : Bytes.super.getLong(offset);
    }

    /** A text's length, rounded up to whole words. */
    static int padded(int length) {
        return Words.countFor(length) * Long.BYTES;
    }

    private int append(Bytes text, int word) {
        int end = word + Words.countFor(text.length());
        if (end > head.length) {
            head = Arrays.copyOf(head, 2 * end);
        }
        for (int i = word; i < end; i++) {
            head[i] = Cells.wordAt(text, (i - word) * Long.BYTES);
        }
        return end;
    }
}
