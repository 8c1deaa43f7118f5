package io.weir;

import io.weir.internal.bytes.PackedKey;
import io.weir.internal.bytes.Utf8;
import io.weir.internal.bytes.Words;
import java.nio.ByteBuffer;

/** A message's own copy of its key. A key that is refused leaves the previous one in place. */
final class MessageKey extends PackedKey implements Key {
    /** No word of ASCII text is negative. */
    private static final long NOT_ASCII = -1;

    private final byte[] scratch = new byte[MAX_BYTES];

    @Override
    public boolean isLong() {
        return form == LONG_FORM;
    }

    void set(long value) {
        words[0] = value;
        words[1] = 0;
        form = LONG_FORM;
    }

    void set(byte[] bytes, int offset, int length) {
        if (offset < 0 || checkLength(length) < 0 || offset > bytes.length - length) {
            throw new ArrayIndexOutOfBoundsException(
                    "no " + length + " bytes at offset " + offset + " of " + bytes.length);
        }
        words[0] = 0;
        words[1] = 0;
        for (int i = 0; i < countFor(length); i++) {
            words[i] = MessageBytes.wordOf(bytes, offset, length, i);
        }
        form = length;
    }

    void set(ByteBuffer bytes) {
        bytes.get(bytes.position(), scratch, 0, checkLength(bytes.remaining()));
        set(scratch, 0, bytes.remaining());
    }

    void set(Bytes bytes) {
        int length = checkLength(bytes.length());
        if (bytes instanceof Words packed) {
            for (int i = 0; i < wordsOf(length); i++) {
                words[i] = i < countFor(length) ? packed.word(i) : 0;
            }
            form = length;
        } else {
            bytes.copyTo(scratch, 0);
            set(scratch, 0, length);
        }
    }

    void set(CharSequence text) {
        int length = text.length();
        long first;
        long second = 0;
        if (length < Long.BYTES) {
            first = asciiBefore(text, length);
        } else {
            first = Utf8.asciiWord(text, 0);
            second = asciiFrom(text, Long.BYTES, length);
        }
        if ((first | second) < 0 || (length > LEAST_WORDS * Long.BYTES && !setRest(text, length))) {
            checkLength(Utf8.length(text));
            set(scratch, 0, Utf8.encode(text, scratch, 0));
            return;
        }
        words[0] = first;
        words[1] = second;
        form = length;
    }

    /** Sets the words after the first two, unless the text is too long or not ASCII. */
    private boolean setRest(CharSequence text, int length) {
        if (length > MAX_BYTES) {
            return false;
        }
        long all = 0;
        for (int at = LEAST_WORDS * Long.BYTES; at < length; at += Long.BYTES) {
            long word = asciiFrom(text, at, length);
            ARRAY_LONG.set(scratch, at - Long.BYTES, word);
            all |= word;
        }
        for (int i = LEAST_WORDS; all >= 0 && i < countFor(length); i++) {
            words[i] = (long) ARRAY_LONG.get(scratch, (i - 1) * Long.BYTES);
        }
        return all >= 0;
    }

    /** Up to eight characters of a text that has at least eight. The last word overlaps, to need no loop. */
    private static long asciiFrom(CharSequence text, int at, int length) {
        int start = Math.min(at, length - Long.BYTES);
        int half = (at - start) * Byte.SIZE / 2;
        return Utf8.asciiWord(text, start) >> half >> half;
    }

    private static long asciiBefore(CharSequence text, int end) {
        long word = 0;
        int all = 0;
        for (int i = 0; i < end; i++) {
            char c = text.charAt(i);
            word |= (long) c << (i * Byte.SIZE);
            all |= c;
        }
        return all < 0x80 ? word : NOT_ASCII;
    }

    private static int checkLength(int length) {
        if (length > MAX_BYTES) {
            throw new IllegalArgumentException("a key may have at most " + MAX_BYTES + " bytes, not " + length);
        }
        return length;
    }
}
