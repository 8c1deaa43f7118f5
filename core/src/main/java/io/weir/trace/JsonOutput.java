package io.weir.trace;

import io.weir.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** Buffers JSON Lines without allocating. Unless a line is very long, the stream gets only whole ones. */
final class JsonOutput implements Closeable {
    private static final int BUFFER_BYTES = 128 << 10;
    private static final int LONGEST_NUMBER = 20;

    private final OutputStream stream;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final byte[] digits = new byte[LONGEST_NUMBER];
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

    void number(long value) throws IOException {
        int start = digits.length;
        // On the negative side, which has room for the least long.
        long rest = value < 0 ? value : -value;
        do {
            digits[--start] = (byte) ('0' - rest % 10);
            rest /= 10;
        } while (rest != 0);
        if (value < 0) {
            digits[--start] = '-';
        }
        makeRoom(LONGEST_NUMBER);
        System.arraycopy(digits, start, buffer, length, digits.length - start);
        length += digits.length - start;
    }

    void hexDigit(long lowFourBits) throws IOException {
        add("0123456789abcdef".charAt((int) lowFourBits & 0xF));
    }

    void field(String name, long value) throws IOException {
        ascii(",\"");
        ascii(name);
        ascii("\":");
        number(value);
    }

    /** Writes text under the name, and other bytes in hexadecimal under the name with {@code Hex} added. */
    void field(String name, Bytes bytes) throws IOException {
        boolean isText = isText(bytes);
        ascii(",\"");
        ascii(name);
        ascii(isText ? "\":\"" : "Hex\":\"");
        for (int i = 0; i < bytes.length(); i++) {
            byte next = bytes.getByte(i);
            if (isText) {
                escape(next);
            } else {
                hexDigit(next >> 4);
                hexDigit(next);
            }
        }
        add('"');
    }

    void endLine() throws IOException {
        ascii("}\n");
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

    private void escape(byte next) throws IOException {
        if (next == '"' || next == '\\' || isSpacing(next)) {
            add('\\');
        }
        add(next == '\n' ? 'n' : next == '\r' ? 'r' : next == '\t' ? 't' : next);
    }

    private void makeRoom(int bytes) throws IOException {
        if (length + bytes > buffer.length) {
            int count = length;
            length = 0;
            stream.write(buffer, 0, count);
        }
    }

    private static boolean isSpacing(int next) {
        return next == '\n' || next == '\r' || next == '\t';
    }

    /** Whether the bytes are well-formed UTF-8 with no control character but tabs and line ends. */
    private static boolean isText(Bytes bytes) {
        for (int at = 0; at < bytes.length(); ) {
            int first = bytes.getByte(at) & 0xFF;
            int width = first >= 0x80 ? widthOfSequence(bytes, at, first) : first >= ' ' || isSpacing(first) ? 1 : 0;
            if (width == 0) {
                return false;
            }
            at += width;
        }
        return true;
    }

    /** Zero if it is cut short, longer than it need be, a surrogate or past the last code point. */
    private static int widthOfSequence(Bytes bytes, int at, int first) {
        int width = Integer.numberOfLeadingZeros(~first << 24);
        if (width < 2 || width > 4 || at + width > bytes.length()) {
            return 0;
        }
        int point = first & 0x7F >> width;
        for (int i = 1; i < width; i++) {
            int next = bytes.getByte(at + i);
            if ((next & 0xC0) != 0x80) {
                return 0;
            }
            point = point << 6 | (next & 0x3F);
        }
        int shortest = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x1_0000 ? 3 : 4;
        boolean isSurrogate = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
        return width == shortest && !isSurrogate && point <= Character.MAX_CODE_POINT ? width : 0;
    }
}
