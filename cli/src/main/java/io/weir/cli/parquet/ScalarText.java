package io.weir.cli.parquet;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.weir.cli.text.ByteBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Gives the values of a leaf as text that loses nothing. {@link ScalarWriter} is the reverse. */
class ScalarText extends PrimitiveConverter {
    private static final int DAY_SECONDS = 86_400;
    private static final int MOST_KEPT_ENTRIES = 4096;
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** Each value is added to this. */
    final ByteBuilder text;

    /** Whether JSON has no quotes around the last one. */
    boolean unquoted;

    private final ScalarType type;
    private final PrimitiveTypeName physical;
    private int valueStart;
    private @Nullable Dictionary dictionary;

    /** The text of the dictionary's first entries, once they have been met. */
    private byte[][] entries = {};

    private final ByteBuilder lastSecondText = new ByteBuilder();
    private long lastSecond = Long.MIN_VALUE;
    private long lastDay = Long.MIN_VALUE;
    private String lastDate = "";

    ScalarText(Field leaf, ByteBuilder text) {
        this.text = text;
        type = ScalarType.of(leaf.element);
        physical = leaf.layout().asPrimitiveType().getPrimitiveTypeName();
    }

    /** Is called before each value. */
    void starting() {}

    /** Is called after each value. */
    void taken() {}

    @Override
    public final boolean hasDictionarySupport() {
        return true;
    }

    @Override
    public final void setDictionary(Dictionary values) {
        dictionary = values;
        entries = new byte[Math.min(values.getMaxId() + 1, MOST_KEPT_ENTRIES)][];
    }

    @Override
    public final void addValueFromDictionary(int id) {
        byte[] known = id < entries.length ? entries[id] : null;
        if (known == null) {
            addEntry(Objects.requireNonNull(dictionary), id);
        } else {
            start().add(known, 0, known.length);
            taken();
        }
    }

    @Override
    public final void addBoolean(boolean value) {
        start().addAscii(Boolean.toString(value));
        taken();
    }

    @Override
    public final void addInt(int value) {
        addLong(type.kind() == ScalarType.Kind.UNSIGNED ? Integer.toUnsignedLong(value) : value);
    }

    @Override
    public final void addLong(long value) {
        start();
        switch (type.kind()) {
            case UNSIGNED -> text.addAscii(Long.toUnsignedString(value));
            case DECIMAL ->
                text.addAscii(BigDecimal.valueOf(value, type.places()).toPlainString());
            case DATE -> addDate(value);
            case TIME -> {
                if (value < 0) {
                    throw new IllegalArgumentException("a time of day is negative");
                }
                addClock(value / type.perSecond());
                addFraction(value % type.perSecond());
            }
            case TIMESTAMP -> addTimestamp(0, value);
            default -> text.addNumber(value);
        }
        taken();
    }

    @Override
    public final void addFloat(float value) {
        addFloating(NumberOutput.toString(value, true), value);
    }

    @Override
    public final void addDouble(double value) {
        addFloating(NumberOutput.toString(value, true), value);
    }

    @Override
    public final void addBinary(Binary value) {
        ByteBuffer bytes = value.toByteBuffer();
        if (type.kind() == ScalarType.Kind.HALF_FLOAT) {
            addFloat(ofHalf(bytes.order(ByteOrder.LITTLE_ENDIAN).getShort()));
            return;
        }
        start();
        switch (type.kind()) {
            case STRING -> text.add(bytes);
            case DECIMAL ->
                text.addAscii(new BigDecimal(new BigInteger(value.getBytesUnsafe()), type.places()).toPlainString());
            case UUID -> text.addAscii(new UUID(bytes.getLong(), bytes.getLong()).toString());
            case TIMESTAMP -> {
                long nanos = bytes.order(ByteOrder.LITTLE_ENDIAN).getLong();
                addTimestamp((long) bytes.getInt() - ScalarType.EPOCH_JULIAN_DAY, nanos);
            }
            default -> addEscaped(bytes);
        }
        taken();
    }

    private void addEntry(Dictionary values, int id) {
        switch (physical) {
            case BOOLEAN -> addBoolean(values.decodeToBoolean(id));
            case INT32 -> addInt(values.decodeToInt(id));
            case INT64 -> addLong(values.decodeToLong(id));
            case FLOAT -> addFloat(values.decodeToFloat(id));
            case DOUBLE -> addDouble(values.decodeToDouble(id));
            default -> addBinary(values.decodeToBinary(id));
        }
        // NaN is quoted, unlike the rest of its column.
        if (id < entries.length && unquoted == type.isUnquoted()) {
            entries[id] = Arrays.copyOfRange(text.bytes(), valueStart, text.length());
        }
    }

    private ByteBuilder start() {
        unquoted = type.isUnquoted();
        starting();
        valueStart = text.length();
        return text;
    }

    private void addFloating(String shortest, double value) {
        boolean spelledOut = shortest.indexOf('E') > 0 && Math.abs(value) >= 1e-9 && Math.abs(value) < 1e21;
        start().addAscii(
                        spelledOut
                                ? new BigDecimal(shortest).stripTrailingZeros().toPlainString()
                                : shortest);
        unquoted = Double.isFinite(value);
        taken();
    }

    private void addTimestamp(long day, long units) {
        long second = day * DAY_SECONDS + Math.floorDiv(units, type.perSecond());
        if (second == lastSecond) {
            text.add(lastSecondText.bytes(), 0, lastSecondText.length());
        } else {
            int from = text.length();
            addDate(Math.floorDiv(second, DAY_SECONDS));
            text.add('T');
            addClock(Math.floorMod(second, DAY_SECONDS));
            lastSecond = second;
            lastSecondText.clear().add(text.bytes(), from, text.length());
        }
        addFraction(Math.floorMod(units, type.perSecond()));
        if (type.utc()) {
            text.add('Z');
        }
    }

    private void addDate(long day) {
        if (day != lastDay) {
            lastDate = LocalDate.ofEpochDay(day).toString();
            lastDay = day;
        }
        text.addAscii(lastDate);
    }

    private void addClock(long second) {
        addTwoDigits(second / 3600).add(':');
        addTwoDigits(second / 60 % 60).add(':');
        addTwoDigits(second % 60);
    }

    /** A one before the digits keeps their zeros, and then gives its place to the point. */
    private void addFraction(long units) {
        int point = text.length();
        text.addNumber(type.perSecond() + units).bytes()[point] = '.';
    }

    private ByteBuilder addTwoDigits(long value) {
        return (value < 10 ? text.add('0') : text).addNumber(value);
    }

    private void addEscaped(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            byte next = bytes.get();
            if (next >= ' ' && next <= '~' && next != '\\') {
                text.add(next);
            } else {
                text.addAscii("\\x").addAscii(HEX.toHexDigits(next));
            }
        }
    }

    private static float ofHalf(short bits) {
        int exponent = (bits >> 10) & 31;
        int fraction = bits & 1023;
        float size = exponent == 31
                ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
                : Math.scalb((float) (exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
        return bits < 0 ? -size : size;
    }
}
