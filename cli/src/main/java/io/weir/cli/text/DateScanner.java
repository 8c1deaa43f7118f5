package io.weir.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** Steps through the digits, words and punctuation of a date-time. */
final class DateScanner {
    private byte[] bytes = {};
    private int at;
    private int end;
    private int digits;

    void reset(Slice text) {
        bytes = text.bytes();
        at = text.start();
        end = text.end();
    }

    int position() {
        return at;
    }

    boolean atEnd() {
        return at == end;
    }

    boolean atDigit() {
        return at < end && bytes[at] >= '0' && bytes[at] <= '9';
    }

    boolean atLetter() {
        return isLetter(at);
    }

    boolean take(char expected) {
        if (at < end && bytes[at] == expected) {
            at++;
            return true;
        }
        return false;
    }

    boolean takeAny(String characters) {
        if (at < end && characters.indexOf(bytes[at]) >= 0) {
            at++;
            return true;
        }
        return false;
    }

    void skipAll(String characters) {
        while (at < end && characters.indexOf(bytes[at]) >= 0) {
            at++;
        }
    }

    /** Skips spaces of any width: newer systems put a narrow one before AM and PM. */
    void skipSpaces() {
        for (int width; at < end && (width = Slice.spaceAt(bytes, at, end)) > 0; ) {
            at += width;
        }
    }

    /** {@return whether an hour and a colon come next} */
    boolean atClock() {
        int from = at;
        number(2);
        boolean clock = take(':');
        at = from;
        return clock;
    }

    /** Takes the days that start a kdb+ timespan such as {@code 0D09:30}; -1 if this is none. */
    int spanDays() {
        int from = at;
        int days = number(4);
        if (digits > 0 && take('D') && atClock()) {
            return days;
        }
        at = from;
        return -1;
    }

    /** Takes some lower-case text, in either case. */
    boolean phrase(String expected) {
        boolean found = end - at >= expected.length() && begins(expected, expected.length());
        at += found ? expected.length() : 0;
        return found;
    }

    /** Takes what comes before the next space. */
    String token() {
        int from = at;
        while (at < end && bytes[at] != ' ') {
            at++;
        }
        return new String(bytes, from, at - from, UTF_8);
    }

    /** Takes up to nine digits; zero if there are none. {@link #digits} then says how many. */
    int number(int mostDigits) {
        int value = 0;
        for (digits = 0; digits < mostDigits && atDigit(); digits++) {
            value = 10 * value + bytes[at++] - '0';
        }
        return value;
    }

    int digits() {
        return digits;
    }

    /** Takes a whole word that is one of some lower-case names, or at least so many of its first letters. */
    int word(List<String> names, int leastLetters) {
        int length = 0;
        while (isLetter(at + length)) {
            length++;
        }
        for (int i = 0; length > 0 && i < names.size(); i++) {
            String name = names.get(i);
            if (length >= Math.min(leastLetters, name.length()) && begins(name, length)) {
                at += length;
                return i;
            }
        }
        return -1;
    }

    private boolean begins(String name, int length) {
        for (int i = 0; i < length; i++) {
            if (i == name.length() || (isLetter(at + i) ? bytes[at + i] | 0x20 : bytes[at + i]) != name.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean isLetter(int index) {
        return index < end && (bytes[index] | 0x20) >= 'a' && (bytes[index] | 0x20) <= 'z';
    }

    /** Takes what is left if it is a zone's name in brackets, which adds nothing to the offset before it. */
    void skipBracketedName() {
        if (at < end && ((bytes[at] == '[' && bytes[end - 1] == ']') || (bytes[at] == '(' && bytes[end - 1] == ')'))) {
            at = end;
        }
    }
}
