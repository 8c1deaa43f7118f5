package io.weir.cli.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/** A stream whose first bytes can be looked at, and which never waits for more while it has some to give. */
final class Peeking extends PushbackInputStream {
    static final int MAGIC_BYTES = 4;
    static final int BLOCK_BYTES = 64 << 10;

    /** Makes a stream that takes at most so many bytes ahead of its reader. */
    Peeking(InputStream stream, int aheadBytes) {
        super(stream, aheadBytes);
    }

    /** {@return the first four bytes, as one character each} */
    String magic() throws IOException {
        return start(MAGIC_BYTES);
    }

    /** {@return so many first bytes}, or fewer if they hold a line of text. */
    String start(int bytes) throws IOException {
        byte[] start = new byte[buf.length];
        int length = 0;
        String first = "";
        // A whole line of plain text is no mark of any format, and a live input may send nothing more for long.
        while (length < bytes && !first.matches("(?s)[ -~\t]+\r?\n.*")) {
            int count = read(start, length, start.length - length);
            if (count < 0) {
                break;
            }
            length += count;
            first = new String(start, 0, Math.min(length, bytes), ISO_8859_1);
        }
        unread(start, 0, length);
        return first;
    }

    /** {@return how many bytes are known to have arrived} */
    int arrived() {
        try {
            return Math.min(in.available(), 1 << 30) + buf.length - pos;
        } catch (IOException cannotSay) {
            return buf.length - pos;
        }
    }

    // Readers take a positive answer as leave to read on, which would hold back what has come from a pipe.
    @Override
    public int available() {
        return 0;
    }

    // The inherited method reads on after the pushed-back bytes, and so may wait although it has some.
    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return super.read(target, offset, pos < buf.length ? Math.min(length, buf.length - pos) : length);
    }
}
