package io.weir.cli.read;

import io.weir.cli.cell.CellFormat;
import io.weir.cli.cell.CellKind;
import io.weir.cli.parquet.ColumnCursor;
import io.weir.cli.parquet.Field;
import io.weir.cli.parquet.ParquetFile;
import io.weir.cli.shell.Failure;
import io.weir.cli.state.SavedState;
import io.weir.cli.text.ByteBuilder;
import io.weir.cli.text.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a Parquet file. A column is decoded only if its cells are asked for. */
final class ParquetReader extends RowReader {
    private final ParquetFile file;
    private final ColumnCursor[] cursors;
    private final List<String> names;
    private final double bytesPerRow;
    private final List<Nested> nested = new ArrayList<>();
    private final Decoding decoding = new Decoding(null);
    private final ByteBuilder written = new ByteBuilder();
    private final ByteBuilder wrapped = new ByteBuilder();
    private final Slice scratch = new Slice();

    /** A dotted path into a nested column. */
    private record Nested(String name, int column, JsonFields fields) {}

    private ParquetReader(InputFile input, ParquetFile file) {
        super(input);
        this.file = file;
        bytesPerRow = (double) input.size() / file.rows();
        cursors = file.columns().toArray(ColumnCursor[]::new);
        names = file.columns().stream().map(cursor -> cursor.field().name()).toList();
    }

    static RowReader open(InputFile input) throws IOException {
        return new ParquetReader(input, ParquetFile.open(input.name(), input.path()));
    }

    @Override
    public boolean next() {
        if (line == file.rows()) {
            return false;
        }
        line++;
        input().setBytesRead((long) (bytesPerRow * line + 0.5));
        return true;
    }

    @Override
    public String position() {
        return "row " + line;
    }

    @Override
    public int column(String name) {
        int found = Names.find(input(), name, names, names);
        if (found >= 0) {
            return found;
        }
        for (int i = 0; i < cursors.length; i++) {
            if (cursors[i].field().isNested() && Names.loose(name).startsWith(Names.loose(names.get(i)) + ".")) {
                JsonFields fields = new JsonFields(this::bad);
                fields.column(name);
                nested.add(new Nested(name, i, fields));
                return cursors.length + nested.size() - 1;
            }
        }
        found = pathColumn(name);
        if (found == 0) {
            throw Failure.usage(Names.missing(input(), name, names));
        }
        return found;
    }

    @Override
    public boolean hasSeen(int column) {
        // A field of a nested column shows only when a row is asked for it.
        if (column < cursors.length) {
            return true;
        }
        JsonFields fields = nested.get(column - cursors.length).fields();
        return fields.hasSeen(0)
                || (line > 0 && fieldsOf(nested.get(column - cursors.length)).hasSeen(0));
    }

    @Override
    public Slice cell(int column, Slice target) {
        if (column < 0) {
            return pathCell(column, target);
        }
        if (column >= cursors.length) {
            return fieldsOf(nested.get(column - cursors.length)).cell(0, target);
        }
        ColumnCursor cursor = cursors[column].moveTo(line - 1);
        cursor.value(target);
        if (!cursor.isPlain() && !target.isAscii() && !decoding.isUtf8(target)) {
            throw bad(names.get(column), "the string is not valid UTF-8");
        }
        return target;
    }

    @Override
    public CellKind kindOf(int column) {
        return leftOut.get(column)
                ? CellKind.NULL
                : cursors[column].moveTo(line - 1).kind();
    }

    @Override
    public @Nullable Field typeOf(String name) {
        int place = names.contains(name) ? names.indexOf(name) : Names.placesOf(List.of(name), names)[0];
        return place < 0 ? null : cursors[place].field();
    }

    @Override
    public Slice text() {
        written.clear();
        for (int i = 0; i < cursors.length; i++) {
            if (i > 0) {
                written.add(',');
            }
            cursors[i].moveTo(line - 1).value(scratch);
            if (cursors[i].isPlain()) {
                written.add(scratch);
            } else {
                CellFormat.addCsv(scratch, false, written);
            }
        }
        return written.view(text);
    }

    @Override
    public List<String> columns() {
        return names;
    }

    @Override
    public boolean hasHeader() {
        return true;
    }

    @Override
    public void forEachCell(BiConsumer<String, Slice> visitor) {
        for (int i = 0; i < cursors.length; i++) {
            visitor.accept(names.get(i), leftOut.get(i) ? scratch.clear() : cell(i, scratch));
        }
    }

    @Override
    public boolean isUnquotedJson(String name) {
        Field type = typeOf(name);
        return type != null
                ? type.isUnquoted()
                : nested.stream()
                        .anyMatch(path ->
                                path.name().equals(name) && path.fields().isUnquoted(0));
    }

    @Override
    public boolean isJson() {
        return false;
    }

    @Override
    public boolean isPlainCsv() {
        boolean plain = leftOut.isEmpty();
        for (int i = 0; plain && i < cursors.length; i++) {
            plain = cursors[i].moveTo(line - 1).isPlain();
        }
        return plain;
    }

    @Override
    public boolean suggestsDecimalComma() {
        return false;
    }

    @Override
    public void rewind() {
        line = 0;
    }

    @Override
    public void keep(SavedState state, boolean rowAgain) {
        long taken = state.keep(line - (rowAgain ? 1 : 0));
        line = state.isRestoring() ? taken : line;
        state.keepAll(notes);
    }

    @Override
    public void close() {
        file.close();
    }

    private JsonFields fieldsOf(Nested path) {
        CellFormat.addJson(
                scratch.set(names.get(path.column())), wrapped.clear().add('{'));
        wrapped.add(':').add(cell(path.column(), scratch)).addAscii(scratch.isEmpty() ? "null}" : "}");
        path.fields().read(wrapped.view(scratch));
        return path.fields();
    }
}
