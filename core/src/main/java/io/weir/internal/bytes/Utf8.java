package io.weir.internal.bytes;

/** Encodes text into an existing array; the JDK's encoders need a wrapper object for each text. */
public final class Utf8 {
    private Utf8() {}

    public static int length(CharSequence text) {
        int bytes = 0;
        for (int i = 0; i < text.length(); ) {
            int point = Character.codePointAt(text, i);
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                throw new IllegalArgumentException("the text has half a surrogate pair at index " + i);
            }
            bytes += width(point);
            i += Character.charCount(point);
        }
        return bytes;
    }

    /** Returns the offset after the last byte. */
    public static int encode(CharSequence text, byte[] target, int offset) {
        int end = offset;
        for (int i = 0; i < text.length(); ) {
            int point = Character.codePointAt(text, i);
            i += Character.charCount(point);
            int trailing = width(point) - 1;
            target[end++] = (byte) (trailing == 0 ? point : (0xFF80 >> trailing) | point >> (6 * trailing));
            while (trailing-- > 0) {
                target[end++] = (byte) (0x80 | ((point >> (6 * trailing)) & 0x3F));
            }
        }
        return end;
    }

    private static int width(int point) {
        return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    }

    /**
     * Writes a byte for each character, and returns whether all were ASCII. It writes words, the last of which may overlap,
     * because a word that is read just after its bytes were written one by one stalls the processor.
     */
    public static boolean copyAscii(CharSequence text, byte[] target, int offset) {
        int length = text.length();
        long all = 0;
        if (length < Long.BYTES) {
            for (int i = 0; i < length; i++) {
                char next = text.charAt(i);
                target[offset + i] = (byte) next;
                all |= next;
            }
            return all < 0x80;
        }
        int last = length - Long.BYTES;
        for (int at = 0; at < last; at += Long.BYTES) {
            all |= copyWord(text, at, target, offset);
        }
        return (all | copyWord(text, last, target, offset)) >= 0;
    }

    /** Eight characters as a word, which is negative unless they are ASCII. */
    public static long asciiWord(CharSequence text, int at) {
        long word = 0;
        int all = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            char next = text.charAt(at + i);
            word |= (long) next << (i * Byte.SIZE);
            all |= next;
        }
        return all < 0x80 ? word : -1;
    }

    private static long copyWord(CharSequence text, int at, byte[] target, int offset) {
        long word = asciiWord(text, at);
        Words.ARRAY_LONG.set(target, offset + at, word);
        return word;
    }
}
