package io.weir.trace;

import static io.weir.trace.AsciiWords.DECIMAL_LIMIT;

import io.weir.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HexFormat;

/**
 * Buffers JSON Lines without allocating. Unless a line is very long, the stream gets only whole ones.
 *
 * <p>It runs on the sender's thread for every message, where the JDK's {@code StringBuilder} and coders take over twice
 * as long. So it writes whole words, of which only the wanted bytes then count.
 */
final class JsonOutput implements Closeable {
    private static final int BUFFER_BYTES = 128 << 10;
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final OutputStream stream;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int length;

    JsonOutput(OutputStream stream) {
        this.stream = stream;
    }

    void add(int character) throws IOException {
        makeRoom(1);
        buffer[length++] = (byte) character;
    }

    void ascii(String text) throws IOException {
        makeRoom(text.length());
        for (int i = 0; i < text.length(); i++) {
            buffer[length + i] = (byte) text.charAt(i);
        }
        length += text.length();
    }

    void add(Literal text) throws IOException {
        makeRoom(Literal.MOST_BYTES);
        WORD.set(buffer, length, text.head());
        WORD.set(buffer, length + Long.BYTES, text.tail());
        length += text.length();
    }

    void number(long value) throws IOException {
        if (value >= 0 && value < DECIMAL_LIMIT) {
            addShortNumber((int) value);
            return;
        }
        if (value < 0) {
            add('-');
        }
        // Divided first, since the least long has no opposite.
        long upper = Math.abs(value / DECIMAL_LIMIT);
        int lower = (int) Math.abs(value % DECIMAL_LIMIT);
        if (upper == 0) {
            addShortNumber(lower);
        } else {
            number(upper);
            add(AsciiWords.decimal(lower), Long.BYTES);
        }
    }

    void hexDigit(long lowFourBits) throws IOException {
        add(HexFormat.of().toLowHexDigit((int) lowFourBits));
    }

    void field(Literal name, long value) throws IOException {
        add(name);
        number(value);
    }

    /** Writes text under the one name, and other bytes in hexadecimal under the other. */
    void field(Literal name, Literal hexName, Bytes bytes) throws IOException {
        boolean isText = PlainText.isAllOf(bytes);
        add(isText ? name : hexName);
        add('"');
        if (isText) {
            addText(bytes);
        } else {
            addHexadecimal(bytes);
        }
        add('"');
    }

    void endLine() throws IOException {
        add('}' | '\n' << Byte.SIZE, 2);
        makeRoom(BUFFER_BYTES / 2);
    }

    void flush() throws IOException {
        makeRoom(BUFFER_BYTES);
        stream.flush();
    }

    @Override
    public void close() throws IOException {
        try (stream) {
            makeRoom(BUFFER_BYTES);
        }
    }

    private void add(long word, int bytes) throws IOException {
        makeRoom(Long.BYTES);
        WORD.set(buffer, length, word);
        length += bytes;
    }

    private void addShortNumber(int value) throws IOException {
        long digits = AsciiWords.decimal(value);
        // The last digit stays, even if it is a zero.
        int zeros = Long.numberOfTrailingZeros((digits ^ AsciiWords.ZEROS) | Long.MIN_VALUE) / Byte.SIZE;
        add(digits >>> (zeros * Byte.SIZE), Long.BYTES - zeros);
    }

    private void addHexadecimal(Bytes bytes) throws IOException {
        int at = 0;
        for (; at <= bytes.length() - Long.BYTES; at += Long.BYTES) {
            long word = bytes.getLong(at);
            add(AsciiWords.hexadecimal((int) word), Long.BYTES);
            add(AsciiWords.hexadecimal((int) (word >>> Integer.SIZE)), Long.BYTES);
        }
        for (; at < bytes.length(); at++) {
            add(AsciiWords.hexadecimal(bytes.getByte(at)), 2);
        }
    }

    private void addText(Bytes bytes) throws IOException {
        for (int at = 0; at < bytes.length(); ) {
            // Too few bytes for a word go one by one, as zeros would.
            long word = at <= bytes.length() - Long.BYTES ? bytes.getLong(at) : 0;
            if (AsciiWords.needsEscape(word)) {
                escape(bytes.getByte(at++));
            } else {
                add(word, Long.BYTES);
                at += Long.BYTES;
            }
        }
    }

    private void escape(byte next) throws IOException {
        int letter = next == '\n' ? 'n' : next == '\r' ? 'r' : next == '\t' ? 't' : next;
        if (letter != next || next == '"' || next == '\\') {
            add('\\');
        }
        add(letter);
    }

    private void makeRoom(int bytes) throws IOException {
        if (length + bytes > buffer.length) {
            int count = length;
            length = 0;
            stream.write(buffer, 0, count);
        }
    }
}
