package io.weir.cli.read;

import io.weir.cli.cell.CsvSplitter;
import io.weir.cli.cell.CsvSplitter.Outcome;
import io.weir.cli.cell.Limits;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Reads rows of cells with a separator between them. */
final class CsvReader extends TextReader {
    private static final String REPEATS_HEADER = "repeats its header further down; that was left out";
    private static final int LINES_THAT_SHOW_PADDING = 1000;

    private final CsvSplitter splitter;
    private final Slice scratch = new Slice();
    private final List<String> asWritten = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final boolean hasHeader;
    /** The cells of the header, with any empty ones at its end. */
    private final int width;

    /** The time's column, where a further header shows itself by having no number; or -1. */
    private final int timeColumn;

    private final int timeNameBytes;

    private final String start;
    private boolean everyRowIsPadded = true;

    CsvReader(TextBuffer buffer, ReadSettings settings) {
        super(buffer, settings);
        hasHeader = settings.columns().isEmpty();
        buffer.fillSample(1);
        // The first line may be a title, and only the second can show that for sure.
        if (hasHeader
                && !(input().hasHurriedHeader()
                        && CsvLayout.find(buffer, settings).namesAll(settings))) {
            buffer.fillSample(2);
        }
        start = buffer.start();
        CsvLayout layout = CsvLayout.find(buffer, settings);
        splitter = new CsvSplitter(layout.separator(), layout.spaceFollowsSeparator());
        if (hasHeader) {
            readHeader(buffer.place().offset() + layout.offset());
            rowsStartHere();
            width = splitter.count();
        } else {
            asWritten.addAll(settings.columns());
            width = asWritten.size();
        }
        names.addAll(namesOf(asWritten));
        timeColumn = hasHeader && !settings.wanted().isEmpty() ? Names.placesOf(settings.wanted(), names)[0] : -1;
        timeNameBytes = timeColumn < 0 ? 0 : Slice.of(names.get(timeColumn)).length();
    }

    static List<String> namesOf(List<String> header) {
        List<String> names = new ArrayList<>();
        for (String name : header) {
            String trimmed = Slice.of(name).trim().toString();
            names.add(trimmed.isEmpty() ? "column" + (names.size() + 1) : trimmed);
        }
        return names;
    }

    @Override
    public boolean next() {
        while (split()) {
            int count = splitter.count();
            if (timeColumn >= 0 && mayBeHeader() && skipsHeader()) {
                continue;
            }
            everyRowIsPadded &= count > width || line > LINES_THAT_SHOW_PADDING;
            if (count == names.size()) {
                return true;
            }
            // If its last cell is empty, a row that has lost the quotes around 1,5 looks like one with a comma at its
            // end.
            boolean splitNumber = count > width && hasSplitNumber();
            if (count > names.size() && splitter.isBlankFrom(names.size()) && (everyRowIsPadded || !splitNumber)) {
                return true;
            }
            if (!text.startsWith("```")) {
                String cause = "the row has " + count + (count == 1 ? " cell" : " cells") + ", but "
                        + (hasHeader ? "the header" : "--columns") + " names " + names.size()
                        + (splitNumber ? "; a number with a comma in it needs quotes" : "");
                throw bad(nameOf(Math.min(count, names.size())), cause);
            }
        }
        return false;
    }

    @Override
    public int column(String name) {
        int found = Names.find(input(), name, asWritten, names);
        int fromPath = found < 0 ? pathColumn(name) : 0;
        if (found >= 0 || fromPath < 0) {
            return found >= 0 ? found : fromPath;
        }
        OtherFormats.refuseIfLikely(input(), start);
        boolean looksLikeData = hasHeader && CsvLayout.hasNumbers(names);
        throw Failure.usage(Names.missing(input(), name, names)
                + (looksLikeData ? ". If it has no header, name its columns with --columns" : "")
                + (names.size() == 1 ? ". If that is several, give --separator" : ""));
    }

    @Override
    public boolean hasSeen(int column) {
        return true;
    }

    @Override
    public Slice cell(int column, Slice target) {
        return column >= 0 ? splitter.cell(column, target) : pathCell(column, target);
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
        for (int i = 0; i < names.size(); i++) {
            visitor.accept(names.get(i), splitter.cell(i, scratch));
        }
    }

    @Override
    public boolean isJson() {
        return false;
    }

    @Override
    public boolean isPlainCsv() {
        return splitter.isPlainCsv() && splitter.count() == names.size();
    }

    @Override
    public boolean suggestsDecimalComma() {
        return splitter.separator() == ';';
    }

    private void readHeader(long offset) {
        boolean titled = false;
        while (buffer.startRow() && buffer.place().offset() < offset) {
            titled |= !buffer.takeLine(scratch).trim().isEmpty();
        }
        if (!split()) {
            throw Failure.usage("cannot read " + input().name() + ": it is empty, and has not even a header");
        }
        if (titled) {
            notes.add("has its header on line " + line + "; the lines above it were left out");
        }
        // A separator at the end of every line is not a column.
        for (int i = 0; !splitter.isBlankFrom(i); i++) {
            asWritten.add(splitter.cell(i, scratch).toString());
        }
    }

    /** Splits the next row that is not blank, whatever its width. */
    private boolean split() {
        while (buffer.startRow()) {
            line = buffer.line();
            Outcome outcome = splitWindow();
            while (outcome == Outcome.NEEDS_MORE && !buffer.isOverfull()) {
                buffer.fill();
                outcome = splitWindow();
            }
            boolean quoting = outcome == Outcome.ROW;
            if (quoting) {
                text.set(buffer.bytes(), buffer.position(), splitter.end());
                buffer.endRow(splitter.end(), splitter.lines());
            } else {
                recover(outcome);
            }
            if (!splitter.isAscii() && transcode()) {
                splitText(quoting);
            }
            if (!splitter.isBlankFrom(0)) {
                return true;
            }
        }
        return false;
    }

    /** Gives up only the first line of a broken row, since a stray quote makes good rows look like part of it. */
    private void recover(Outcome outcome) {
        String column = nameOf(splitter.count());
        buffer.takeLine(text);
        if (outcome == Outcome.TOO_WIDE) {
            throw bad(null, "the row has more than " + Limits.COLUMNS + " cells");
        }
        // Most tab-separated files have no quoting, so there a quote that makes no sense is just a character.
        if (splitter.separator() != '\t' || outcome == Outcome.NEEDS_MORE || splitText(false) != Outcome.ROW) {
            throw bad(
                    column,
                    switch (outcome) {
                        case TEXT_AFTER_QUOTE ->
                            "text follows the closing quote; a quote inside a cell must be doubled";
                        case NEEDS_MORE -> "the quote is not closed within the length that --max-row allows";
                        default -> "the quote is never closed";
                    });
        }
    }

    private boolean hasSplitNumber() {
        byte[] bytes = text.bytes();
        for (int i = text.start() + 1; i < text.end() - 1 && splitter.separator() == ','; i++) {
            if (bytes[i] == ',' && Character.isDigit(bytes[i - 1]) && Character.isDigit(bytes[i + 1])) {
                return true;
            }
        }
        return false;
    }

    private Outcome splitWindow() {
        return splitter.split(buffer.bytes(), buffer.position(), buffer.limit(), buffer.ended(), true);
    }

    private Outcome splitText(boolean quoting) {
        return splitter.split(text.bytes(), text.start(), text.end(), true, quoting);
    }

    private String nameOf(int column) {
        return column < names.size() ? names.get(column) : String.valueOf(column + 1);
    }

    private boolean mayBeHeader() {
        if (timeColumn >= splitter.count()) {
            return true;
        }
        splitter.cell(timeColumn, scratch);
        for (int i = scratch.start(); i < scratch.end(); i++) {
            if (Character.isDigit(scratch.bytes()[i])) {
                return Character.isLetter(scratch.trim().bytes()[scratch.start()]) && scratch.length() == timeNameBytes;
            }
        }
        return !scratch.isEmpty();
    }

    /** {@return whether this row is the header again, as where files were joined} Another header ends the run. */
    private boolean skipsHeader() {
        List<String> cells = new ArrayList<>();
        for (int i = 0; !splitter.isBlankFrom(i); i++) {
            cells.add(splitter.cell(i, scratch).toString());
        }
        if (CsvLayout.hasNumbers(cells)) {
            return false;
        }
        int[] places = Names.placesOf(names, namesOf(cells));
        if (places[timeColumn] < 0
                || Arrays.stream(places).filter(place -> place >= 0).count() < Math.min(2, places.length)) {
            return false;
        }
        if (cells.size() != places.length
                || !Arrays.equals(places, IntStream.range(0, places.length).toArray())) {
            throw Failure.usage(input().name() + ", line " + line + ": a second header, " + text.quoted()
                    + ", has other columns than the first; put each table in a file of its own");
        }
        if (!notes.contains(REPEATS_HEADER)) {
            notes.add(REPEATS_HEADER);
        }
        return true;
    }
}
