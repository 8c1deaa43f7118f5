package io.weir.cli.feed;

import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The unit of a numeric time. */
public enum Unit {
    S(9),
    MS(6),
    US(3),
    NS(0);

    private static final double SECONDS_TO_1990 = 631_152_000;
    private static final double SECONDS_TO_2100 = 4_102_444_800.0;

    private final int power;

    Unit(int power) {
        this.power = power;
    }

    /** {@return the power of ten that turns this unit into nanoseconds} */
    public int power() {
        return power;
    }

    /** {@return the one unit in which a number is a moment of this age, if there is one} */
    public static @Nullable Unit ofEpochTime(BigDecimal value) {
        for (Unit unit : values()) {
            double seconds = value.scaleByPowerOfTen(unit.power - S.power).doubleValue();
            if (seconds >= SECONDS_TO_1990 && seconds < SECONDS_TO_2100) {
                return unit;
            }
        }
        return null;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
