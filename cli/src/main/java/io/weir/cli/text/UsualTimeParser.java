package io.weir.cli.text;

import io.weir.cli.state.SavedState;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;

/**
 * Reads date-times in the usual spellings without being told which. It works on the bytes, since a formatter for each
 * spelling would be slow to try and cannot say that a file leaves the order of day and month open.
 */
public final class UsualTimeParser implements TimeParser {
    private enum Order {
        UNKNOWN,
        DAY_FIRST,
        MONTH_FIRST
    }

    private static final List<String> MONTHS =
            List.of("january february march april may june july august september october november december".split(" "));
    private static final List<String> WEEKDAYS =
            List.of("monday tuesday wednesday thursday friday saturday sunday".split(" "));
    private static final List<String> ORDINALS = List.of("st", "nd", "rd", "th");
    private static final List<String> HALF_DAYS = List.of("am", "pm");
    private static final List<String> UNIVERSAL = List.of("z", "utc", "gmt");
    // CST, IST and BST are left out: each names several zones.
    private static final List<String> ZONES = List.of("est edt mst mdt pst pdt cet cest eet eest jst".split(" "));
    private static final int[] ZONE_HOURS = {-5, -4, -7, -6, -8, -7, 1, 2, 2, 3, 9};
    private static final int WHOLE_WORD = Integer.MAX_VALUE;
    private static final int NO_OFFSET = Integer.MIN_VALUE;

    private final Cursor cursor = new Cursor();
    private final LocalZone zone;
    private Slice text = new Slice();
    private Order order = Order.UNKNOWN;
    private boolean orderMatters;
    private boolean hadDate;
    private int nano;
    private long lastDate = -1;
    private long lastEpochDay;

    public UsualTimeParser(LocalZone zone) {
        this.zone = zone;
    }

    @Override
    public long parse(Slice value) {
        text = value;
        cursor.reset(value);
        cursor.number(2);
        hadDate = !cursor.take(':');
        cursor.reset(value);
        nano = 0;
        long second = 0;
        if (hadDate) {
            second = 86_400 * date();
            cursor.skipAll(" ,");
            cursor.takeAny("Tt:_-");
        }
        if (cursor.atDigit()) {
            second += timeOfDay();
        }
        int offset = offset();
        require(cursor.atEnd());
        if (offset == NO_OFFSET) {
            offset = hadDate ? zone.offsetAt(second) : 0;
        }
        return TimeParser.nanos(second - offset, nano, value);
    }

    @Override
    public boolean hadDate() {
        return hadDate;
    }

    @Override
    public boolean isUndecided() {
        return orderMatters && order == Order.UNKNOWN;
    }

    /** {@return whether dates such as 01/02/2024 are read with the day first} */
    public boolean readsDayFirst() {
        return order != Order.MONTH_FIRST;
    }

    @Override
    public void keep(SavedState state) {
        order = Order.valueOf(state.keep(order.name()));
    }

    private long date() {
        if (cursor.word(WEEKDAYS, 3) >= 0) {
            cursor.skipAll(" ,.");
        }
        if (cursor.atLetter()) {
            int month = month();
            int day = dayOrMonth();
            cursor.word(ORDINALS, WHOLE_WORD);
            cursor.skipAll(" ,-/");
            return epochDay(year(), month, day);
        }
        int first = cursor.number(8);
        int digits = cursor.digits();
        if (digits == 8) {
            return epochDay(first / 10_000, first / 100 % 100, first % 100);
        }
        cursor.word(ORDINALS, WHOLE_WORD);
        require((digits == 1 || digits == 2 || digits == 4) && cursor.takeAny("-/. "));
        cursor.skipAll(" ");
        boolean named = cursor.atLetter();
        int second = named ? month() : dayOrMonth();
        require(named || cursor.takeAny("-/."));
        if (digits == 4) {
            return epochDay(first, second, dayOrMonth());
        }
        int year = year();
        return named || isDayFirst(first, second) ? epochDay(year, second, first) : epochDay(year, first, second);
    }

    private int month() {
        int month = cursor.word(MONTHS, 3) + 1;
        require(month > 0);
        cursor.skipAll(" ,.-/");
        return month;
    }

    private int dayOrMonth() {
        int value = cursor.number(2);
        require(cursor.digits() > 0 && !cursor.atDigit());
        return value;
    }

    private int year() {
        int year = cursor.number(4);
        if (cursor.digits() == 2) {
            throw BadValue.ambiguous(
                    text, "does not show which part is the year; give --time-format, like 'd/M/yy H:mm'");
        }
        require(cursor.digits() == 4 && !cursor.atDigit());
        return year;
    }

    private boolean isDayFirst(int first, int second) {
        orderMatters = true;
        if (order == Order.UNKNOWN && (first > 12) != (second > 12) && Math.max(first, second) <= 31) {
            order = first > 12 ? Order.DAY_FIRST : Order.MONTH_FIRST;
        }
        if (order == Order.UNKNOWN && first != second && Math.max(first, second) <= 12) {
            throw BadValue.ambiguous(
                    text,
                    "may have the day or the month first; give --time-format day-first, month-first, or a pattern");
        }
        return order != Order.MONTH_FIRST;
    }

    /** Settles the order of day and month. */
    public UsualTimeParser dayFirst(boolean dayFirst) {
        order = dayFirst ? Order.DAY_FIRST : Order.MONTH_FIRST;
        return this;
    }

    private long epochDay(int year, int month, int day) {
        long date = 10_000L * year + 100L * month + day;
        if (date != lastDate) {
            try {
                lastEpochDay = LocalDate.of(year, month, day).toEpochDay();
            } catch (DateTimeException e) {
                String hint = order == Order.DAY_FIRST ? " with the day first" : " with the month first";
                throw BadValue.of(text, "is not a date in the calendar" + (order == Order.UNKNOWN ? "" : hint));
            }
            lastDate = date;
        }
        return lastEpochDay;
    }

    private int timeOfDay() {
        int hour = cursor.number(2);
        boolean colons = cursor.take(':');
        boolean hasMinute = colons || cursor.atDigit();
        int minute = hasMinute ? twoDigits(59) : 0;
        int second = 0;
        if (colons ? cursor.take(':') : cursor.atDigit()) {
            second = twoDigits(60);
            if (cursor.takeAny(".,")) {
                fraction();
            }
        }
        cursor.skipAll(" ");
        cursor.skipNarrowSpace();
        int half = cursor.word(HALF_DAYS, WHOLE_WORD);
        if (half >= 0) {
            require(hour >= 1 && hour <= 12);
            hour = hour % 12 + 12 * half;
        }
        require((hasMinute || half >= 0) && (hour < 24 || (hour == 24 && minute + second + nano == 0)));
        return 3600 * hour + 60 * minute + second;
    }

    private void fraction() {
        nano = cursor.number(9);
        require(cursor.digits() > 0);
        for (int i = cursor.digits(); i < 9; i++) {
            nano *= 10;
        }
        cursor.skipAll("0123456789");
    }

    private int offset() {
        cursor.skipAll(" ");
        if (cursor.atEnd()) {
            return NO_OFFSET;
        }
        int offset = cursor.word(UNIVERSAL, WHOLE_WORD) >= 0 ? 0 : NO_OFFSET;
        int sign = cursor.take('+') ? 1 : cursor.take('-') ? -1 : 0;
        if (sign != 0) {
            int hours = cursor.number(2);
            require(cursor.digits() > 0 && hours <= 18);
            offset = sign * (3600 * hours + (cursor.take(':') || cursor.atDigit() ? 60 * twoDigits(59) : 0));
        }
        if (offset == NO_OFFSET) {
            int named = cursor.word(ZONES, WHOLE_WORD);
            require(named >= 0);
            return 3600 * ZONE_HOURS[named];
        }
        cursor.skipAll(" ");
        cursor.skipBracketedName();
        return offset;
    }

    private int twoDigits(int most) {
        int value = cursor.number(2);
        require(cursor.digits() == 2 && value <= most);
        return value;
    }

    private void require(boolean condition) {
        if (!condition) {
            throw BadValue.of(text, "is not a time in a known spelling; --time-format takes a pattern");
        }
    }
}
