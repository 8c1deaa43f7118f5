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
public final class Content extends Words implements Bytes {
    private final ValueType[] columns;
    private final int[] textColumns;
    private final int valueBytes;
    private final BytesSlice tail = new BytesSlice();
    private Bytes payload = new Message().payload();
    private long[] head;
    private int headBytes;
    private int length;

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
        // Storing a reference costs a collector's write barrier, and this one seldom changes.
        if (payload != message.payload()) {
            payload = message.payload();
        }
        int payloadBytes = payload.length();
        boolean valuesOnly = absent == 0 && payloadBytes == 0 && word * Long.BYTES == valueBytes + Long.BYTES;
        headBytes = valuesOnly ? valueBytes : word * Long.BYTES;
        length = headBytes + payloadBytes;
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
        return length;
    }

    @Override
    public long word(int index) {
        int offset = index << 3;
        return offset < headBytes ? head[index] : Cells.wordAt(payload, offset - headBytes);
    }

    /** A payload in paged memory may send the target's page to the spill as it is read. */
    @Override
    public boolean isPaged() {
        return length > headBytes && !(payload instanceof Words words && !words.isPaged());
    }

    @Override
    public void copyWords(int first, int count, long[] target, int at) {
        int inHead = Math.max(0, Math.min(count, (headBytes >>> 3) - first));
        for (int i = 0; i < inHead; i++) {
            target[at + i] = head[first + i];
        }
        if (inHead < count && payload instanceof Words words) {
            words.copyWords(first + inHead - (headBytes >>> 3), count - inHead, target, at + inHead);
        } else {
            super.copyWords(first + inHead, count - inHead, target, at + inHead);
        }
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
