package io.weir.cli.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumberParserTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"1234.5", "1234,5", "1,234.5", "1.234,5", "1\u00a0234,5", "1'234.50", "+1.2345E3", "12345e-1"})
    void spellingsAgree(String text) {
        assertEquals(12_345, new NumberParser(null, false).parse(Slice.of(text)).scaled(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", ".", "NaN", "1,23,4", "15.03.2024", "1e", "12 kg", "1e99999"})
    void otherTextIsNoNumber(String text) {
        assertNull(new NumberParser(null, true).parse(Slice.of(text)));
    }

    @Test
    void commaAfterAnAssumedPointIsNeverSilent() {
        NumberParser parser = new NumberParser(null, true);
        assertEquals(1234, parser.parse(Slice.of("1.234")).scaled(3));
        assertTrue(assertThrows(BadValue.class, () -> parser.parse(Slice.of("2,5")))
                .isAmbiguous());
    }

    @Test
    void plainNumbersAgreeWithBigDecimal() {
        Random random = new Random(1);
        NumberParser parser = new NumberParser(NumberParser.Mark.POINT, true);
        for (int i = 0; i < 20_000; i++) {
            BigDecimal value = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(22) - 2);
            Decimal read = parser.parse(Slice.of(value.toPlainString()));
            assertEquals(0, value.compareTo(read.toBigDecimal()), value::toString);
            int power = random.nextInt(10);
            BigDecimal scaled = value.movePointRight(power).setScale(0, RoundingMode.FLOOR);
            if (scaled.toBigInteger().bitLength() < Long.SIZE) {
                assertEquals(scaled.longValueExact(), read.scaled(power), value::toString);
            } else {
                assertThrows(ArithmeticException.class, () -> read.scaled(power));
            }
        }
    }
}
