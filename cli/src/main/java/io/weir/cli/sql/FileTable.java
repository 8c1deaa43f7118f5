package io.weir.cli.sql;

import io.weir.Dedup;
import io.weir.Message;
import io.weir.cli.feed.EventFile;
import io.weir.cli.feed.InputColumn;
import io.weir.cli.feed.InputOptions;
import io.weir.cli.feed.TimeScale;
import io.weir.cli.feed.Unit;
import io.weir.cli.parquet.Field;
import io.weir.cli.read.Names;
import io.weir.cli.read.RowReader;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.Decimal;
import io.weir.cli.text.Slice;
import io.weir.pipeline.InputTable;
import io.weir.sql.Query;
import io.weir.sql.internal.bind.EarlyCheck;
import io.weir.sql.type.SqlType;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A file as a table of a query. Make it before the survey, which shows it its columns, and {@link #settle} it after. */
final class FileTable {
    private static final int MOST_COLUMNS = 1_024;

    private final String name;
    private final EventFile file;
    private final InputOptions options;
    private final String sql;
    private final InputColumn time;
    private final Set<String> met = new HashSet<>();

    /** Both by loose name. The time is among the columns, but its file reads it. */
    private final Map<String, SqlType> declared = new HashMap<>();

    private final Map<String, TableColumn> columns = new LinkedHashMap<>();

    FileTable(String name, EventFile file, InputOptions options, Map<String, SqlType> types, String sql) {
        this.name = name;
        this.file = file;
        this.options = options;
        this.sql = sql;
        types.forEach((column, type) -> declared.put(Names.loose(column), type));
        SqlType ofTime = declared.put(Names.loose(file.timeName()), SqlType.TIMESTAMP);
        if (ofTime != null && ofTime != SqlType.TIMESTAMP) {
            throw Failure.usage(
                    "--type cannot change " + Slice.quote(file.timeName()) + " of " + name + ", which is its time");
        }
        time = file.column(file.timeName());
        file.reader().columns().forEach(this::meet);
        file.onSample(this::observe);
    }

    String name() {
        return name;
    }

    boolean has(String column) {
        return columns.containsKey(Names.loose(column));
    }

    boolean hasHeader() {
        return file.reader().hasHeader();
    }

    /** @param promised columns that it has whatever its header says */
    EarlyCheck.Header header(Set<String> promised) {
        Map<String, String> names = new LinkedHashMap<>();
        columns.forEach((loose, column) -> names.put(loose, column.name()));
        String timeName = names.computeIfAbsent(Names.loose(file.timeName()), loose -> file.timeName());
        promised.forEach(column -> names.putIfAbsent(Names.loose(column), column));
        return new EarlyCheck.Header(name, names.values(), timeName);
    }

    /** Gives it a column, though its first rows may not show one. */
    void require(String column) {
        if (!has(column)) {
            columns.put(
                    Names.loose(column),
                    new TableColumn(
                            file.numberColumn(column),
                            declared.get(Names.loose(column)),
                            file.reader().typeOf(column)));
        }
    }

    /** @param promised columns that it has whatever its first rows showed */
    void settle(TimeScale scale, Set<String> promised) {
        file.reader().columns().forEach(this::meet);
        require(file.timeName());
        promised.forEach(this::require);
        columns.values()
                .forEach(column ->
                        column.settle(options, scale, file.reader().input().isLive()));
    }

    void declareTo(Query.Builder query) {
        Schema schema = Schema.empty();
        Map<String, SqlType> types = new HashMap<>();
        for (TableColumn column : columns.values()) {
            schema = schema.with(column.type().columnType(), column.name());
            types.put(column.name(), column.type());
        }
        query.table(name, schema, timeName(), types);
    }

    /** A file whose rows have no names needs none of the dedup that another's ask for. */
    Dedup dedup(Dedup asked) {
        return file.hasId() || file.canRetract() ? asked : Dedup.NONE;
    }

    String describe() {
        return columns.values().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining(", ", name + "(", ")"));
    }

    /** Has the file send its rows to an input, with the cells that the query reads. No other cell can be bad. */
    void feed(InputTable input, Set<String> read) {
        MutableTuple row = input.newRow();
        TableColumn[] all = columns.values().toArray(TableColumn[]::new);
        int timeIndex = input.schema().indexOf(timeName());
        int[] indexes = read.stream()
                .mapToInt(input.schema()::indexOf)
                .filter(i -> i != timeIndex)
                .sorted()
                .toArray();
        file.sendTo(input);
        file.content(message -> {
            row.clear();
            row.setLong(timeIndex, message.time());
            for (int index : indexes) {
                all[index].fill(row, index);
            }
            try {
                Message keyed = row.toMessage(0);
                message.key(keyed.key()).payload(keyed.payload());
            } catch (IllegalArgumentException keyIsTooLong) {
                throw file.reader().bad(null, String.valueOf(keyIsTooLong.getMessage()));
            }
        });
    }

    private String timeName() {
        return Objects.requireNonNull(columns.get(Names.loose(file.timeName()))).name();
    }

    private void observe() {
        RowReader reader = file.reader();
        List<String> present = new ArrayList<>();
        reader.forEachCell((column, cell) -> present.add(column));
        present.forEach(this::meet);
        Decimal number = new Decimal();
        boolean isEpoch = number.setPlain(time.text()) && Unit.ofEpochTime(number.toBigDecimal()) != null;
        // Where all values are in quotes, as those of FIX are, quotes say nothing.
        boolean quotesTell = present.stream().anyMatch(reader::isUnquotedJson);
        for (TableColumn column : columns.values()) {
            column.observe(
                    quotesTell && !reader.isUnquotedJson(column.name()), isEpoch ? number.approximate() : Double.NaN);
        }
    }

    /** Takes a column of the file, and the fields inside it that the query names, such as "user.id". */
    private void meet(String column) {
        if (!met.add(column) || file.isDiff(column)) {
            return;
        } else if (met.size() > MOST_COLUMNS) {
            throw Failure.usage("the table " + name + " has more than 1,024 columns");
        } else if (has(column) && !file.reader().isJson()) {
            throw Failure.usage("two columns of the table " + name + " are named " + Slice.quote(column)
                    + ", if case is ignored; rename one");
        }
        require(column);
        Field stored = file.reader().typeOf(column);
        Pattern.compile("(?iu)\"(" + Pattern.quote(column) + "\\.[^\"]+)\"")
                .matcher(file.reader().isJson() || (stored != null && stored.isNested()) ? sql : "")
                .results()
                .forEach(path -> require(path.group(1)));
    }
}
