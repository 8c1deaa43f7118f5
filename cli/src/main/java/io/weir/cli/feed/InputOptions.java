package io.weir.cli.feed;

import io.weir.cli.text.NumberParser;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to read a file, as a picocli mixin. */
public final class InputOptions {
    @Option(names = "--key", paramLabel = "COL", split = ",", description = "The key columns (default: one key).")
    List<String> key = new ArrayList<>();

    @Option(names = "--key-type", paramLabel = "text|number", description = "How keys are compared (default: text).")
    @Nullable
    KeyType keyType;

    @Option(names = "--time", paramLabel = "COL", description = "The event time: numbers or date-times.")
    @Nullable
    String time;

    @Option(
            names = "--time-unit",
            paramLabel = "ns|us|ms|s",
            description = "The unit of a numeric time (default: inferred for epoch times).")
    @Nullable
    Unit timeUnit;

    @Option(
            names = "--time-format",
            paramLabel = "PATTERN",
            description = "day-first, month-first, or a pattern such as 'dd/MM/yy HH:mm'.")
    @Nullable
    String timeFormat;

    @Option(names = "--zone", paramLabel = "ZONE", description = "The zone of times that name none (default: UTC).")
    @Nullable
    ZoneId zone;

    @Option(
            names = "--repeated-hour",
            paramLabel = "WHICH",
            description = "When the clocks go back: earlier (default), later or in-order.")
    @Nullable
    RepeatedHour repeatedHour;

    @Option(names = "--rollover", description = "Has a time of day that passes midnight start the next day.")
    boolean rollover;

    @Option(
            names = "--id",
            paramLabel = "COL",
            split = ",",
            description = "The columns that name an event, so that copies are dropped.")
    List<String> id = new ArrayList<>();

    @Option(
            names = "--where",
            paramLabel = "COL=V",
            description = "Keeps matching rows; also !=, <, <=, >, >=. May be repeated.")
    List<String> where = new ArrayList<>();

    @Option(
            names = "--explode",
            paramLabel = "PATH",
            description = "Makes a row of each element of nested JSON arrays.")
    @Nullable
    String explode;

    @Option(names = "--columns", paramLabel = "NAME", split = ",", description = "Names for a file with no header.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--null", paramLabel = "TEXT", description = "Another spelling of no value. May be repeated.")
    List<String> nulls = new ArrayList<>();

    @Option(names = "--arrival", paramLabel = "COL", description = "Interleaves the files in the order of this column.")
    @Nullable
    String arrival;

    @Option(names = "--diff", paramLabel = "COL", description = "A row with -1 here is a retraction; or none.")
    @Nullable
    String diff;

    @Option(
            names = "--decimal",
            paramLabel = "point|comma",
            description = "The decimal mark, if numbers leave it open.")
    NumberParser.@Nullable Mark decimal;

    @Option(names = "--separator", paramLabel = "CHAR", description = "The separator, if not , ; | or tab.")
    @Nullable
    String separator;

    @Option(names = "--encoding", paramLabel = "NAME", description = "The encoding, if not Unicode or Windows-1252.")
    @Nullable
    Charset encoding;

    /** {@return these flags, with another set filling the gaps} Filters and spellings of null add up. */
    public InputOptions over(InputOptions common) {
        InputOptions both = new InputOptions();
        both.key = key.isEmpty() ? common.key : key;
        both.time = either(time, common.time);
        both.timeUnit = either(timeUnit, common.timeUnit);
        both.timeFormat = either(timeFormat, common.timeFormat);
        both.zone = either(zone, common.zone);
        both.repeatedHour = either(repeatedHour, common.repeatedHour);
        both.rollover = rollover || common.rollover;
        both.keyType = either(keyType, common.keyType);
        both.id = id.isEmpty() ? common.id : id;
        both.where = Stream.concat(common.where.stream(), where.stream()).toList();
        both.columns = columns.isEmpty() ? common.columns : columns;
        both.nulls = Stream.concat(common.nulls.stream(), nulls.stream()).toList();
        both.arrival = either(arrival, common.arrival);
        both.diff = either(diff, common.diff);
        both.explode = either(explode, common.explode);
        both.decimal = either(decimal, common.decimal);
        both.separator = either(separator, common.separator);
        both.encoding = either(encoding, common.encoding);
        return both;
    }

    /** {@return the key columns as they were typed} */
    public List<String> key() {
        return key;
    }

    /** {@return the id columns as they were typed} */
    public List<String> id() {
        return id;
    }

    public @Nullable String time() {
        return time;
    }

    public @Nullable String timeFormat() {
        return timeFormat;
    }

    public @Nullable Unit timeUnit() {
        return timeUnit;
    }

    /** {@return the zone that was given, or UTC} */
    public ZoneId zone() {
        return Objects.requireNonNullElse(zone, ZoneOffset.UTC);
    }

    private static <T> @Nullable T either(@Nullable T own, @Nullable T common) {
        return own == null ? common : own;
    }
}
