package io.weir;

import io.weir.internal.bytes.Digits;
import io.weir.internal.bytes.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/** A message's value columns. */
final class MessageValues {
    private static final int FORM = 0;
    private static final int LOW = 1;
    private static final int HIGH = 2;
    private static final int WORDS = 3;

    // A form is one of these, or a decimal's scale.
    private static final long ABSENT = -1;
    private static final long LONG = -2;
    private static final long DOUBLE = -3;
    private static final long TEXT = -4;

    private long[] words = {};
    private TextBuffer[] texts = {};
    private int count;

    int count() {
        return count;
    }

    void clear() {
        count = 0;
    }

    void setAbsent(int column) {
        set(column, ABSENT, 0, 0);
    }

    void setLong(int column, long value) {
        set(column, LONG, value, value >> 63);
    }

    void setDouble(int column, double value) {
        set(column, DOUBLE, Double.doubleToLongBits(value), 0);
    }

    void setDecimal(int column, long high, long low, int scale) {
        if (scale < 0 || scale > Values.MAX_SCALE) {
            throw new IllegalArgumentException(
                    "a decimal's scale must be from 0 to " + Values.MAX_SCALE + ", not " + scale);
        }
        set(column, scale, low, high);
    }

    void setDecimal(int column, BigDecimal value) {
        // Checked first, because spelling out an exponent of millions would take for ever.
        boolean mayFit = value.signum() == 0 || (long) value.precision() - value.scale() <= Values.MAX_SCALE + 1;
        BigInteger digits = (value.scale() < 0 && mayFit ? value.setScale(0) : value).unscaledValue();
        if (!mayFit || digits.bitLength() >= 2 * Long.SIZE) {
            throw new IllegalArgumentException("the digits of " + value + " do not fit 128 bits");
        }
        setDecimal(column, digits.shiftRight(Long.SIZE).longValue(), digits.longValue(), Math.max(0, value.scale()));
    }

    void setText(int column, Bytes text) {
        textBuffer(column).set(text);
        set(column, TEXT, 0, 0);
    }

    void setText(int column, CharSequence text) {
        textBuffer(column).set(text);
        set(column, TEXT, 0, 0);
    }

    Bytes text(int column) {
        if (form(column) != TEXT) {
            throw new IllegalStateException("value " + column + " is " + type(column) + ", not a text");
        }
        return texts[column].view;
    }

    void set(int column, Values source, int index) {
        switch (source.valueType(index)) {
            case ABSENT -> setAbsent(column);
            case TEXT -> setText(column, source.text(index));
            case LONG -> setLong(column, source.unscaledLow(index));
            case DOUBLE -> setDouble(column, source.doubleValue(index));
            case DECIMAL ->
                setDecimal(column, source.unscaledHigh(index), source.unscaledLow(index), source.scale(index));
        }
    }

    ValueType type(int column) {
        long form = form(column);
        if (form == LONG) {
            return ValueType.LONG;
        }
        if (form >= 0) {
            return ValueType.DECIMAL;
        }
        return form == ABSENT ? ValueType.ABSENT : form == DOUBLE ? ValueType.DOUBLE : ValueType.TEXT;
    }

    int scale(int column) {
        return (int) Math.max(0, exactWord(column, FORM));
    }

    long low(int column) {
        return exactWord(column, LOW);
    }

    long high(int column) {
        return exactWord(column, HIGH);
    }

    double toDouble(int column) {
        if (form(column) == DOUBLE) {
            return Double.longBitsToDouble(words[column * WORDS + LOW]);
        }
        return Digits.toDouble(high(column), low(column), scale(column));
    }

    private long form(int column) {
        return column < count ? words[column * WORDS + FORM] : ABSENT;
    }

    private long exactWord(int column, int word) {
        long form = form(column);
        if (form == ABSENT || form <= DOUBLE) {
            throw new IllegalStateException("value " + column + " is " + type(column) + ", not a long or a decimal");
        }
        return words[column * WORDS + word];
    }

    private void set(int column, long form, long low, long high) {
        if (column < 0 || column >= count) {
            extendTo(column);
        }
        words[column * WORDS + FORM] = form;
        words[column * WORDS + LOW] = low;
        words[column * WORDS + HIGH] = high;
    }

    private void extendTo(int column) {
        Aggregate.checkColumn(column);
        if (words.length <= column * WORDS) {
            words = Arrays.copyOf(words, 2 * (column + 1) * WORDS);
        }
        while (count <= column) {
            words[count++ * WORDS + FORM] = ABSENT;
        }
    }

    private TextBuffer textBuffer(int column) {
        if (Aggregate.checkColumn(column) >= texts.length) {
            int known = texts.length;
            texts = Arrays.copyOf(texts, column + 1);
            for (int i = known; i < texts.length; i++) {
                texts[i] = new TextBuffer();
            }
        }
        return texts[column];
    }

    /** One column's text, in an array that only grows. */
    private static final class TextBuffer {
        final MessageBytes view = new MessageBytes();
        private byte[] bytes = {};

        void set(Bytes text) {
            text.copyTo(room(text.length()), 0);
            view.wrap(bytes, 0, text.length());
        }

        void set(CharSequence text) {
            int length = Utf8.encode(text, room(Utf8.length(text)), 0);
            view.wrap(bytes, 0, length);
        }

        private byte[] room(int length) {
            if (bytes.length < length) {
                bytes = new byte[Math.max(length, 2 * bytes.length)];
            }
            return bytes;
        }
    }
}
