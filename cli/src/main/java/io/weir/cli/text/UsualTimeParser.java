package io.weir.cli.text;

import io.weir.cli.state.SavedState;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;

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

    private static final Pattern ZONE_NAME = Pattern.compile("[A-Z]{3,5}|[A-Z]\\w+/[-+/\\w]+");
    private static final int WHOLE_WORD = Integer.MAX_VALUE;
    private static final int NO_OFFSET = Integer.MIN_VALUE;

    private final DateScanner cursor = new DateScanner();
    private final LastSecond lastSecond = new LastSecond();
    private final LocalZone zone;
    private Slice text = new Slice();
    private Order order = Order.UNKNOWN;
    private boolean orderIsDeclared;
    private boolean orderMatters;
    private boolean hadDate;
    private int nano;
    private boolean sixtieth;
    private int fractionAt;
    private int fractionDigits;
    private long lastDate = -1;
    private long lastEpochDay;

    public UsualTimeParser(LocalZone zone) {
        this.zone = zone;
    }

    @Override
    public long parse(Slice value) {
        long nanos = lastSecond.nanosOf(value);
        if (nanos != LastSecond.OTHER) {
            return nanos;
        }
        lastSecond.forget();
        fractionDigits = 0;
        nanos = parseInFull(value);
        // A leap second's fraction is squeezed, and the zone must hear of each time that its clocks repeated.
        if (fractionDigits > 0 && !sixtieth && zone.repeatedNs() == 0) {
            lastSecond.remember(value, fractionAt, fractionDigits, nanos - nano);
        }
        return nanos;
    }

    private long parseInFull(Slice value) {
        text = value;
        cursor.reset(value);
        int days = cursor.spanDays();
        hadDate = days < 0 && !cursor.atClock();
        nano = 0;
        sixtieth = false;
        if (hadDate && cursor.word(WEEKDAYS, 3) >= 0) {
            cursor.skipAll(" ,.");
        }
        long second = 86_400L * Math.max(0, days);
        if (cursor.atLetter()) {
            int month = month();
            int day = dayOrMonth();
            cursor.word(ORDINALS, WHOLE_WORD);
            cursor.skipAll(" ,-/");
            if (cursor.atClock()) {
                return withYearLast(month, day);
            }
            second = 86_400 * epochDay(year(), month, day);
        } else if (hadDate) {
            second = 86_400 * dateFromDigits();
        }
        if (hadDate && !cursor.take('T') && !cursor.take('D')) {
            cursor.skipAll(",");
            cursor.skipSpaces();
            cursor.phrase("at ");
            cursor.takeAny("Tt:_-");
        }
        if (cursor.atDigit()) {
            second += timeOfDay();
        }
        return finish(second, offset(second));
    }

    @Override
    public boolean hadDate() {
        return hadDate;
    }

    @Override
    public boolean isUndecided() {
        return orderMatters && order == Order.UNKNOWN;
    }

    /** Settles the order of day and month, and that a year of two digits comes after them. */
    public UsualTimeParser dayFirst(boolean dayFirst) {
        order = dayFirst ? Order.DAY_FIRST : Order.MONTH_FIRST;
        orderIsDeclared = true;
        return this;
    }

    /** {@return whether dates such as 01/02/2024 are read with the day first} */
    public boolean readsDayFirst() {
        return order != Order.MONTH_FIRST;
    }

    @Override
    public void keep(SavedState state) {
        order = Order.valueOf(state.keep(order.name()));
    }

    /** Reads the rest of what C's ctime and the date command write: {@code Fri Mar 15 14:30:00 UTC 2024}. */
    private long withYearLast(int month, int day) {
        int time = timeOfDay();
        String zoneText = cursor.atDigit() ? "" : cursor.token();
        cursor.skipSpaces();
        require(cursor.atDigit());
        long second = 86_400 * epochDay(year(), month, day) + time;
        if (!zoneText.isEmpty()) {
            require(cursor.atEnd());
            cursor.reset(Slice.of(zoneText));
        }
        return finish(second, offset(second));
    }

    private long finish(long localSecond, int namedOffset) {
        require(cursor.atEnd());
        int offset = namedOffset != NO_OFFSET ? zone.named(namedOffset) : hadDate ? zone.offsetAt(localSecond) : 0;
        if (sixtieth && (localSecond - offset) % 86_400 == 0) {
            // Epoch time has no room for a leap second, so it is squeezed into the day's last microsecond.
            return TimeParser.nanos(localSecond - offset - 1, 999_999_000 + nano / 1_000_000, text);
        }
        return TimeParser.nanos(localSecond - offset, nano, text);
    }

    private long dateFromDigits() {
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
        if (cursor.digits() == 2 && !orderIsDeclared) {
            throw BadValue.ambiguous(
                    text,
                    "does not show which part is the year; give --time-format day-first, month-first, or a pattern");
        }
        if (cursor.digits() == 2) {
            return FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100);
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
        char mark = cursor.take(':') ? ':' : cursor.take('.') ? '.' : 0;
        boolean hasMinute = mark != 0 || cursor.atDigit();
        int minute = hasMinute ? twoDigits(59) : 0;
        int second = 0;
        if (mark != 0 ? cursor.take(mark) : cursor.atDigit()) {
            second = twoDigits(60);
            sixtieth = second == 60;
            if (cursor.takeAny(".,")) {
                fraction();
            }
        }
        cursor.skipSpaces();
        int half = cursor.phrase("a.m.") ? 0 : cursor.phrase("p.m.") ? 1 : cursor.word(HALF_DAYS, WHOLE_WORD);
        if (half >= 0) {
            require(hour >= 1 && hour <= 12);
            hour = hour % 12 + 12 * half;
            cursor.skipSpaces();
        }
        require((hasMinute || half >= 0) && (hour < 24 || (hour == 24 && minute + second + nano == 0)));
        // No other fraction may follow 24:00:00.
        fractionDigits = hour == 24 ? 0 : fractionDigits;
        return 3600 * hour + 60 * minute + second;
    }

    private void fraction() {
        fractionAt = cursor.position();
        nano = cursor.number(9);
        fractionDigits = cursor.digits();
        require(cursor.digits() > 0);
        for (int i = cursor.digits(); i < 9; i++) {
            nano *= 10;
        }
        cursor.skipAll("0123456789");
    }

    private int offset(long localSecond) {
        cursor.skipSpaces();
        if (cursor.atEnd()) {
            return NO_OFFSET;
        }
        int fixed = cursor.word(ZoneNames.FIXED, WHOLE_WORD);
        if (fixed < 0 && cursor.atLetter()) {
            String name = cursor.token();
            require(hadDate && ZONE_NAME.matcher(name).matches());
            return ZoneNames.offsetOf(name, localSecond, zone, text);
        }
        int offset = fixed < 0 ? 0 : ZoneNames.offsetOf(fixed);
        int sign = cursor.take('+') ? 1 : cursor.take('-') ? -1 : 0;
        require(sign == 0 ? fixed >= 0 : offset == 0);
        if (sign != 0) {
            int hours = cursor.number(2);
            require(cursor.digits() > 0 && hours <= 18);
            offset = sign * (3600 * hours + (cursor.take(':') || cursor.atDigit() ? 60 * twoDigits(59) : 0));
        }
        cursor.skipSpaces();
        cursor.skipBracketedName();
        // Go follows the offset with the zone's abbreviation.
        require(!cursor.atLetter()
                || (sign != 0 && ZONE_NAME.matcher(cursor.token()).matches()));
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
