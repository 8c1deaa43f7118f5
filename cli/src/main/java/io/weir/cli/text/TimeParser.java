package io.weir.cli.text;

import io.weir.cli.state.SavedState;

/** Reads the date-times of one column. */
public interface TimeParser {
    /**
     * {@return nanoseconds since 1970 in UTC, or since midnight for a time with no date}
     *
     * @throws BadValue if the trimmed text is not a time
     */
    long parse(Slice text);

    /** {@return whether the last time that was read had a date} */
    boolean hadDate();

    /** {@return whether dates have been seen that do not show which of day and month comes first} */
    default boolean isUndecided() {
        return false;
    }

    /** Keeps what the column has shown across a restart. */
    default void keep(SavedState state) {}

    /** {@return seconds and nanoseconds as one number}, or throws {@link BadValue} if they do not fit. */
    static long nanos(long second, int nano, Slice text) {
        if (Math.abs(second) >= Long.MAX_VALUE / 1_000_000_000) {
            throw BadValue.of(text, "is outside the years 1678 to 2261");
        }
        return second * 1_000_000_000 + nano;
    }
}
