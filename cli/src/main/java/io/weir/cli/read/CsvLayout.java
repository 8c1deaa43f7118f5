package io.weir.cli.read;

import io.weir.cli.text.Slice;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A guess at a CSV file's separator and header row. Every separator is tried on each of the first rows, and the row
 * that names most of the columns that the command wants is the header.
 *
 * @param offset how far into the text the header starts
 * @param score how well the row fits, to compare with other guesses
 */
record CsvLayout(char separator, boolean spaceFollowsSeparator, int offset, long score) {
    private static final String SEPARATORS = ",;\t|";

    static CsvLayout find(TextBuffer buffer, ReadSettings settings) {
        String separators = settings.separator() == null ? SEPARATORS : String.valueOf(settings.separator());
        List<CsvLayout> guesses = new ArrayList<>();
        for (int i = 0; i < separators.length(); i++) {
            guesses.add(bestWith(separators.charAt(i), buffer, settings));
        }
        // Of equal guesses this keeps the first, so a file of one column has commas.
        return guesses.stream().max(Comparator.comparingLong(CsvLayout::score)).orElseThrow();
    }

    private static CsvLayout bestWith(char separator, TextBuffer buffer, ReadSettings settings) {
        Set<String> wanted = settings.wanted().stream().map(Names::loose).collect(Collectors.toSet());
        CsvSplitter splitter = new CsvSplitter(separator, false);
        CsvLayout best = new CsvLayout(separator, false, 0, -1);
        byte[] bytes = buffer.bytes();
        int at = buffer.position();
        for (int rows = 0; rows <= Limits.TITLE_ROWS && at < buffer.limit(); at++) {
            int start = at;
            boolean split = splitter.split(bytes, at, buffer.limit(), buffer.ended(), true) == CsvSplitter.Outcome.ROW;
            if (split && !splitter.isBlankFrom(0)) {
                List<String> cells = cells(splitter);
                long score = settings.columns().isEmpty()
                        ? scoreAsHeader(cells, wanted)
                        : Limits.COLUMNS
                                - Math.abs(cells.size() - settings.columns().size());
                if (score > best.score) {
                    boolean spaced = cells.size() > 1 && cells.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
                    best = new CsvLayout(separator, spaced, start - buffer.position(), score);
                }
            }
            at = split ? splitter.end() : at;
            while (at < buffer.limit() && !TextBuffer.isLineEnd(bytes[at])) {
                at++;
            }
            rows += at > start ? 1 : 0;
        }
        return best;
    }

    /** Wanted names count most; then a row of names beats a title or a note, which has fewer, and a row of data. */
    private static long scoreAsHeader(List<String> cells, Set<String> wanted) {
        List<String> names = cells.stream().map(Names::loose).toList();
        long matches = wanted.stream().filter(names::contains).count();
        boolean hasNumbers = names.stream().anyMatch(name -> !name.isEmpty() && Character.isDigit(name.charAt(0)));
        long filled = names.stream().filter(name -> !name.isEmpty()).count();
        return 4L * Limits.COLUMNS * matches + (hasNumbers ? filled : 2 * filled + 1);
    }

    private static List<String> cells(CsvSplitter splitter) {
        List<String> cells = new ArrayList<>();
        Slice cell = new Slice();
        for (int i = 0; i < splitter.count(); i++) {
            String text = splitter.cell(i, cell).toString();
            boolean utf8 = text.indexOf('\ufffd') < 0;
            cells.add(
                    utf8
                            ? text
                            : new String(cell.bytes(), cell.start(), cell.length(), Charset.forName("windows-1252")));
        }
        return cells;
    }
}
