package io.weir.cli.job;

import io.weir.Side;
import io.weir.cli.cell.CellFormat;
import io.weir.cli.engine.Scratch;
import io.weir.cli.feed.EventFile;
import io.weir.cli.parquet.Field;
import io.weir.cli.parquet.ParquetOutput;
import io.weir.cli.read.InputFile;
import io.weir.cli.read.ParquetTypes;
import io.weir.cli.read.PathColumns;
import io.weir.cli.read.RowReader;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.ByteBuilder;
import io.weir.cli.text.Slice;
import io.weir.cli.write.OutputFile;
import io.weir.cli.write.OutputSelection;
import io.weir.cli.write.Projection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The columns and the form that a run's rows end in. Commands write CSV or JSON Lines with all their columns;
 * {@code --select} and Parquet are stages after that, so no command knows of them.
 */
final class OutputShape implements AutoCloseable {
    private final OutputOptions flags;
    private final List<EventFile> files;
    private final OutputSelection selection;
    private final ParquetTypes carried = new ParquetTypes();
    private final ParquetTypes keys = new ParquetTypes();
    private final Map<String, @Nullable Field> computed = new HashMap<>();
    private List<OutputSelection.SelectedColumn> picks = List.of();
    private @Nullable Projection projection;
    private @Nullable ParquetOutput parquet;

    /** The files may be opened later. */
    OutputShape(OutputOptions flags, List<EventFile> files) {
        this.flags = flags;
        this.files = files;
        selection = new OutputSelection(flags.select);
    }

    /** {@return the form in which the command is to write} JSON's fields are picked before CSV has to name them all. */
    CellFormat format() {
        CellFormat last = flags.format(files);
        return last == CellFormat.CSV && !selection.isEmpty() && files.stream().anyMatch(this::selectsFromJson)
                ? CellFormat.JSONL
                : last;
    }

    /** {@return the columns of an input's path that are selected} */
    List<String> fromPath(InputFile input, @Nullable Side side) {
        return selection.columnsOf(prefixOf(side)).stream()
                .filter(name -> PathColumns.valueOf(name, input.path()) != null)
                .toList();
    }

    void addKeys(EventFile file, List<String> names) {
        names.forEach(name -> keys.add(name, file.reader().typeOf(name)));
    }

    void addComputed(String name, @Nullable Field type) {
        computed.put(name, type);
    }

    /** Notes that the output has a file's columns, and lets its reader pass over those that are not selected. */
    void carry(EventFile file) {
        RowReader reader = file.reader();
        String prefix = prefixOf(file.joinSide());
        reader.columns().forEach(name -> carried.add(prefix + name, reader.typeOf(name)));
        // A copy is told from a conflict, and a retraction finds its row, by all the cells.
        if (!selection.isEmpty() && !file.hasId() && !file.canRetract()) {
            List<String> paths = selection.columnsOf(prefix);

            reader.mayLeaveOut(name -> paths.stream().noneMatch(path -> OutputSelection.leadsTo(path, name)));
        }
    }

    /** Refuses what cannot be written, before any output is touched. */
    void settle(List<String> header, boolean patches, boolean checkpoints, boolean stopped) {
        if (patches && (flags.isParquet() || !selection.isEmpty())) {
            throw Failure.usage(
                    "--patch compares whole rows as text, so it cannot go with --select or a Parquet output");
        }
        if (checkpoints && flags.isParquet()) {
            throw Failure.usage(
                    "--checkpoint cannot add to a Parquet output; write CSV or JSON Lines, and convert that");
        }
        // A stop before some header leaves no rows to write, and nothing to check the names against.
        boolean unnamed = stopped
                && files.stream().anyMatch(file -> file.reader().columns().isEmpty());
        if (selection.isEmpty()) {
            // Parquet must have a column.
            List<String> names = unnamed && header.isEmpty() && flags.isParquet()
                    ? List.of(files.get(0).timeName())
                    : header;
            picks = names.stream()
                    .map(name -> new OutputSelection.SelectedColumn(name, name))
                    .toList();
            return;
        }
        if (unnamed) {
            picks = selection.asked();
            return;
        }
        List<String> columns = new ArrayList<>(header);
        boolean json = format() == CellFormat.JSONL;
        carried.names().stream().filter(name -> json && !header.contains(name)).forEach(columns::add);
        boolean open = json
                && !carried.names().isEmpty()
                && files.stream().anyMatch(file -> file.reader().isJson());
        open |= json && files.stream().anyMatch(file -> file.reader().columns().isEmpty());
        picks = selection.resolve(
                columns,
                name -> json
                        && (isNested(carried.of(name))
                                || files.stream().anyMatch(file -> file.reader().isJson())),
                open,
                files.get(0).joinSide() != null);
    }

    /** {@return where the command is to write its rows} */
    OutputFile open(OutputFile output, List<String> header, Scratch scratch) {
        OutputFile rows = output;
        if (flags.isParquet()) {
            List<@Nullable Field> types = new ArrayList<>();
            picks.forEach(pick -> types.add(typeOf(pick.column())));
            parquet = new ParquetOutput(
                    output.stream(),
                    picks.stream().map(OutputSelection.SelectedColumn::name).toList(),
                    types,
                    scratch);
            rows = OutputFile.onto(flags.output, parquet);
        }
        if (!selection.isEmpty()) {
            projection = new Projection(rows, picks, header, format(), flags.format(files), flags.spreadsheet);
            rows = OutputFile.onto(flags.output, projection);
        }
        return rows;
    }

    /** Writes the header, if the output is CSV. */
    void writeHeader(OutputFile target) {
        if (flags.format(files) == CellFormat.CSV && !flags.isParquet()) {
            ByteBuilder line = new ByteBuilder();
            for (int i = 0; i < picks.size(); i++) {
                CellFormat.addCsv(Slice.of(picks.get(i).name()), flags.spreadsheet, i == 0 ? line : line.add(','));
            }
            target.drain(line.add('\n'));
        }
    }

    /** Writes what follows the last row. */
    void finish(Console console) {
        try {
            if (parquet != null) {
                parquet.finish();
            }
        } catch (IOException e) {
            throw Failure.of("cannot write " + flags.output, e);
        }
        if (projection != null) {
            projection
                    .neverSeen()
                    .forEach(field -> console.note("--select names " + Slice.quote(field) + ", which no row had"));
        }
    }

    @Override
    public void close() {
        try {
            if (parquet != null) {
                parquet.close();
            }
        } catch (IOException ignored) {
            // Its scratch file has no name, so nothing is left of it.
        }
    }

    private boolean selectsFromJson(EventFile file) {
        RowReader reader = file.reader();
        return reader.isJson()
                || selection.columnsOf(prefixOf(file.joinSide())).stream()
                        .anyMatch(path -> reader.columns().stream()
                                .anyMatch(name -> path.length() > name.length()
                                        && OutputSelection.leadsTo(path, name)
                                        && isNested(reader.typeOf(name))));
    }

    private @Nullable Field typeOf(String column) {
        return computed.containsKey(column)
                ? computed.get(column)
                : (carried.names().isEmpty() ? keys : carried).of(column);
    }

    private static boolean isNested(@Nullable Field type) {
        return type != null && type.isNested();
    }

    private static String prefixOf(@Nullable Side side) {
        return side == null ? "" : side == Side.LEFT ? "left." : "right.";
    }
}
