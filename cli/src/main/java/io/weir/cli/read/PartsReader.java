package io.weir.cli.read;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.weir.cli.cell.CellKind;
import io.weir.cli.parquet.Field;
import io.weir.cli.shell.Failure;
import io.weir.cli.state.SavedState;
import io.weir.cli.text.ByteBuilder;
import io.weir.cli.text.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads files one after another as one input, with one of them open at a time. Its columns are those of all the files,
 * lined up by name, and then those that their paths give.
 */
final class PartsReader extends RowReader {
    private static final int ABSENT = Integer.MIN_VALUE;

    private final ReadSettings settings;
    private final List<InputFile> parts;
    private final List<String> columns = new ArrayList<>();
    private final Set<String> fromPath = new LinkedHashSet<>();
    private final List<String> wanted = new ArrayList<>();
    private final ParquetTypes types = new ParquetTypes();
    private final BitSet seen = new BitSet();
    private final Map<String, Boolean> unquoted = new HashMap<>();
    private final Map<String, Integer> jsonFromPath = new LinkedHashMap<>();
    private final ByteBuilder extended = new ByteBuilder();
    private final Slice scratch = new Slice();
    private final boolean json;
    private RowReader reader;
    private int part;
    private long ordinalsBefore;
    private long ordinal;

    /** What this file's reader calls each wanted column, and each of the columns. */
    private int[] found = {};

    private int[] places = {};
    private boolean linedUp;

    private PartsReader(InputFile input, ReadSettings settings, RowReader first) {
        super(input);
        this.settings = settings;
        parts = input.files();
        reader = first;
        json = first.isJson();
    }

    static RowReader open(InputFile input, ReadSettings settings) {
        PartsReader reader =
                new PartsReader(input, settings, Readers.openOne(input.files().get(0), settings));
        try {
            reader.findColumns();
            return reader;
        } catch (Failure e) {
            reader.close();
            throw e;
        }
    }

    @Override
    public boolean next() {
        try {
            while (!reader.next()) {
                collect();
                if (part == parts.size() - 1) {
                    return false;
                }
                ordinalsBefore = ordinal;
                moveTo(part + 1);
            }
        } finally {
            line = reader.line();
        }
        ordinal = ordinalsBefore + reader.ordinal();
        if (json && columns.isEmpty()) {
            columns.addAll(reader.columns());
            addColumns(List.copyOf(fromPath));
        }
        return true;
    }

    @Override
    public long ordinal() {
        return ordinal;
    }

    @Override
    public String fileName() {
        return reader.fileName();
    }

    @Override
    public String position() {
        return reader.position() + (input().hasParts() ? " of " + fileName() : "");
    }

    @Override
    public BadRow bad(@Nullable String column, String cause) {
        return reader.bad(column, cause);
    }

    @Override
    public Slice text() {
        Slice own = reader.text();
        if (jsonFromPath.isEmpty() || !own.startsWith("{") || own.bytes()[own.end() - 1] != '}') {
            return own;
        }
        extended.clear().add(own.bytes(), own.start(), own.end() - 1);
        forEachFieldFromPath((name, value) -> {
            JsonStringEncoder encoder = JsonStringEncoder.getInstance();
            extended.add(Slice.of(",\"" + new String(encoder.quoteAsString(name)) + "\":\""
                    + new String(encoder.quoteAsString(value.toString())) + '"'));
        });
        return extended.add('}').view(text);
    }

    @Override
    public int column(String name) {
        wanted.add(name);
        found = wanted.stream().mapToInt(reader::column).toArray();
        return wanted.size() - 1;
    }

    @Override
    public boolean hasSeen(int column) {
        return seen.get(column) || reader.hasSeen(found[column]);
    }

    @Override
    public Slice cell(int column, Slice target) {
        return reader.cell(found[column], target);
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public void forEachCell(BiConsumer<String, Slice> visitor) {
        if (json) {
            reader.forEachCell(visitor);
            forEachFieldFromPath(visitor);
        }
        for (int i = 0; i < places.length; i++) {
            visitor.accept(
                    columns.get(i),
                    places[i] == ABSENT || leftOut.get(i) ? scratch.clear() : reader.cell(places[i], scratch));
        }
    }

    @Override
    public CellKind kindOf(int column) {
        if (!json && (places[column] == ABSENT || leftOut.get(column))) {
            return CellKind.NULL;
        }
        return json || places[column] < 0 ? CellKind.UNTYPED : reader.kindOf(places[column]);
    }

    @Override
    public @Nullable Field typeOf(String name) {
        return types.of(name);
    }

    @Override
    public boolean isUnquotedJson(String name) {
        return unquoted.getOrDefault(name, false);
    }

    @Override
    public boolean isJson() {
        return json;
    }

    @Override
    public boolean isPlainCsv() {
        // To know, a Parquet file would have to decode the columns that are left out.
        return linedUp && (leftOut.isEmpty() || !(reader instanceof ParquetReader)) && reader.isPlainCsv();
    }

    @Override
    public boolean suggestsDecimalComma() {
        return reader.suggestsDecimalComma();
    }

    @Override
    public void rewind() {
        collect();
        ordinalsBefore = 0;
        ordinal = 0;
        if (part == 0) {
            reader.rewind();
        } else {
            moveTo(0);
        }
    }

    @Override
    public void keep(SavedState state, boolean rowAgain) {
        int kept = (int) state.keep(part);
        if (kept != part) {
            moveTo(kept);
        }
        ordinalsBefore = state.keep(ordinalsBefore);
        ordinal = state.keep(ordinal);
        state.keepAll(notes);
        reader.keep(state, rowAgain);
    }

    @Override
    public void close() {
        reader.close();
    }

    /** The output must name every column before its first row, so each header is read now. */
    private void findColumns() {
        for (InputFile file : parts) {
            if (input().hasParts()) {
                fromPath.addAll(PathColumns.partitionsOf(file.path()).keySet());
            }
            if (!json) {
                try (RowReader header = openPart(file)) {
                    addColumns(header.columns());
                    Stream.concat(header.columns().stream(), PathColumns.partitionsOf(file.path()).keySet().stream())
                            .forEach(name -> types.add(name, header.typeOf(name)));
                }
            }
        }
        fromPath.addAll(settings.fromPath());
        if (!json) {
            addColumns(List.copyOf(fromPath));
        }
        lineUp();
    }

    private void addColumns(List<String> names) {
        int[] known = names.equals(columns) ? new int[0] : Names.placesOf(names, columns);
        IntStream.range(0, known.length).filter(i -> known[i] < 0).forEach(i -> columns.add(names.get(i)));
    }

    private RowReader openPart(InputFile file) {
        RowReader opened = Readers.openOne(file, settings);
        if (opened.isJson() != json) {
            opened.close();
            throw Failure.usage(input().name() + " has files of two kinds: of "
                    + parts.get(0).name() + " and " + file.name()
                    + ", only one is JSON or FIX. A quoted glob picks one kind");
        }
        return opened;
    }

    private void moveTo(int index) {
        reader.close();
        reader = openPart(parts.get(index));
        part = index;
        lineUp();
    }

    private void lineUp() {
        found = wanted.stream().mapToInt(reader::column).toArray();
        jsonFromPath.clear();
        if (json) {
            fromPath.stream()
                    .filter(name -> PathColumns.valueOf(name, reader.input().path()) != null)
                    .forEach(name -> jsonFromPath.put(name, reader.column(name)));
            return;
        }
        places = Names.placesOf(columns, reader.columns());
        linedUp = Arrays.equals(
                places, IntStream.range(0, reader.columns().size()).toArray());
        for (int i = 0; i < places.length; i++) {
            if (places[i] < 0) {
                int constant = reader.pathColumn(columns.get(i));
                places[i] = constant < 0 ? constant : ABSENT;
            }
        }
    }

    private void forEachFieldFromPath(BiConsumer<String, Slice> visitor) {
        jsonFromPath.forEach((name, column) -> {
            if (!((JsonReader) reader).has(column)) {
                visitor.accept(name, reader.cell(column, scratch));
            }
        });
    }

    /** Takes over what this file's reader has learnt. A note that many files earn is given for the first. */
    private void collect() {
        for (int i = 0; i < found.length; i++) {
            if (reader.hasSeen(found[i])) {
                seen.set(i);
                unquoted.merge(wanted.get(i), reader.isUnquotedJson(wanted.get(i)), Boolean::logicalAnd);
            }
        }
        for (String note : reader.notes()) {
            if (notes.stream().noneMatch(known -> known.endsWith(note))) {
                notes.add(input().hasParts() ? "holds " + fileName() + ", which " + note : note);
            }
        }
    }
}
