package io.weir.cli.read;

import io.weir.cli.cell.CellKind;
import io.weir.cli.parquet.Field;
import io.weir.cli.shell.Failure;
import io.weir.cli.state.SavedState;
import io.weir.cli.text.Slice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows of one input, in UTF-8. A row's text and cells are valid until the next row is taken. */
public abstract class RowReader implements AutoCloseable {
    final Slice text = new Slice();
    final List<String> notes = new ArrayList<>();
    final BitSet leftOut = new BitSet();
    long line;

    private final InputFile input;
    private final List<Slice> pathCells = new ArrayList<>();

    RowReader(InputFile input) {
        this.input = input;
    }

    /**
     * Takes the next row that is not blank, and returns false at the end.
     *
     * @throws BadRow for a row that cannot be read; the next call goes on after it
     */
    public abstract boolean next();

    /**
     * {@return the number by which to ask for a column's cell} Look up every column before taking rows.
     *
     * @throws Failure if the header shows that there is no such column
     */
    public abstract int column(String name);

    /** {@return whether the header, or any row so far, has this column} */
    public abstract boolean hasSeen(int column);

    /** {@return one cell of this row, as it was written but without quotes; empty if it has no value} */
    public abstract Slice cell(int column, Slice target);

    /** {@return the names in the header, or the top-level fields of the first row} */
    public abstract List<String> columns();

    /** {@return whether no row can have a column that {@link #columns()} lacks} */
    public boolean hasHeader() {
        return false;
    }

    /** Visits every top-level cell of this row, with its name. */
    public abstract void forEachCell(BiConsumer<String, Slice> visitor);

    /** {@return what the file says about this row's cell in one of the {@link #columns()}} */
    public CellKind kindOf(int column) {
        return CellKind.UNTYPED;
    }

    /** {@return the type that a Parquet file gives a column} */
    public @Nullable Field typeOf(String name) {
        return null;
    }

    /** Lets {@link #forEachCell} give some columns as null, where that saves reading them. */
    public final void mayLeaveOut(Predicate<String> isNeedless) {
        for (int i = 0; i < columns().size(); i++) {
            leftOut.set(i, isNeedless.test(columns().get(i)));
        }
    }

    /** {@return whether a column that has been looked up is a JSON field that no row so far has had as a string} */
    public boolean isUnquotedJson(String name) {
        return false;
    }

    /** {@return whether this row's {@link #text()} is a JSON object} */
    public abstract boolean isJson();

    /** {@return whether this row's {@link #text()} is just its cells, with commas between and no need of quotes} */
    public abstract boolean isPlainCsv();

    /** {@return whether the file is of a kind that comes from places with a decimal comma} */
    public abstract boolean suggestsDecimalComma();

    /** {@return whether this is a live input that has yet to show its format} */
    public boolean isPending() {
        return false;
    }

    /** Waits until it is no longer {@linkplain #isPending() pending}. */
    public void awaitFormat() {}

    /** {@return this row as it was written, without its line end} */
    public Slice text() {
        return text;
    }

    /** {@return the line on which this row starts} */
    public final long line() {
        return line;
    }

    /** {@return a number that grows from row to row, and so puts rows of equal time in order} */
    public long ordinal() {
        return line;
    }

    /** {@return where this row is in the input, for a note} */
    public String position() {
        return "line " + line;
    }

    public final InputFile input() {
        return input;
    }

    /** {@return what messages call the file that this row is in} */
    public String fileName() {
        return input.name();
    }

    /** {@return what the reader worked out that the user should know} */
    public List<String> notes() {
        return notes;
    }

    /** {@return an error about this row} */
    public BadRow bad(@Nullable String column, String cause) {
        return new BadRow(fileName(), position(), column, cause);
    }

    /** {@return whether {@link #next()} would wait for a live input that has gone quiet} */
    public boolean wouldWait() {
        return false;
    }

    /** Waits for the next row of a live input, and returns true if {@linkplain InputFile#withPatience patience} runs out. */
    public boolean outlastsPatience() {
        return false;
    }

    /** {@return the bytes of an incomplete row that a {@linkplain Stopped stopped} input is left with} */
    public int bytesLeftOver() {
        return 0;
    }

    /** {@return whether another row can be taken before {@link #rewind()} without holding too much in memory} */
    public boolean canLookFurther() {
        return true;
    }

    /** Goes back to the first row. Call it once: a live input is kept in memory until then. */
    public abstract void rewind();

    @Override
    public abstract void close();

    /** {@return a negative number by which to ask for one of the {@link PathColumns}, or zero if there is none} */
    final int pathColumn(String name) {
        String value = PathColumns.valueOf(name, input.path());
        if (value == null) {
            return 0;
        }
        pathCells.add(Slice.of(value));
        return -pathCells.size();
    }

    final Slice pathCell(int column, Slice target) {
        return target.set(pathCells.get(-column - 1));
    }

    /**
     * Keeps the place and the encoding across a restart.
     *
     * @param rowAgain whether the restored reader is to take this row next, and not the one after it
     */
    public abstract void keep(SavedState state, boolean rowAgain);
}
