package io.weir.cli.read;

import io.weir.cli.cell.CsvSplitter;
import io.weir.cli.cell.Limits;
import io.weir.cli.text.Slice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A guess at a CSV file's separator and header row. Every separator is tried on each of the first rows, and the row
 * that names most of the columns that the command wants is the header.
 *
 * @param offset how far into the text the header starts
 * @param score how well the row fits, to compare with other guesses
 * @param onlyNames whether the row has several cells and no number, unlike most titles
 */
record CsvLayout(char separator, boolean spaceFollowsSeparator, int offset, long score, boolean onlyNames) {
    private static final String SEPARATORS = ",;\t|";
    private static final long PER_MATCH = 4L * Limits.COLUMNS;

    static CsvLayout find(TextBuffer buffer, ReadSettings settings) {
        String separators = settings.separator() == null ? SEPARATORS : String.valueOf(settings.separator());
        List<CsvLayout> guesses = new ArrayList<>();
        for (int i = 0; i < separators.length(); i++) {
            guesses.add(bestWith(separators.charAt(i), buffer, settings));
        }
        // Of equal guesses this keeps the first, so a file of one column has commas.
        return guesses.stream().max(Comparator.comparingLong(CsvLayout::score)).orElseThrow();
    }

    /** {@return whether the header has only names, and among them every one that is wanted} */
    boolean namesAll(ReadSettings settings) {
        long wanted = settings.wanted().stream().map(Names::loose).distinct().count();
        return onlyNames && wanted > 0 && score >= PER_MATCH * wanted;
    }

    private static CsvLayout bestWith(char separator, TextBuffer buffer, ReadSettings settings) {
        Set<String> wanted = settings.wanted().stream().map(Names::loose).collect(Collectors.toSet());
        CsvSplitter splitter = new CsvSplitter(separator, false);
        CsvLayout best = new CsvLayout(separator, false, 0, -1, false);
        Decoding decoding = new Decoding(null);
        int headerWidth = 0;
        boolean hasRows = false;
        byte[] bytes = buffer.bytes();
        int at = buffer.position();
        for (int rows = 0; rows <= Limits.TITLE_ROWS && at < buffer.limit(); at++) {
            int start = at;
            boolean split = splitter.split(bytes, at, buffer.limit(), buffer.ended(), true) == CsvSplitter.Outcome.ROW;
            if (split && !splitter.isBlankFrom(0)) {
                List<String> cells = cells(splitter, decoding);
                long score = settings.columns().isEmpty()
                        ? scoreAsHeader(cells, wanted)
                        : Limits.COLUMNS
                                - Math.abs(cells.size() - settings.columns().size());
                // A header that has rows under it is no title, however many columns a second header adds.
                hasRows |= cells.size() == headerWidth && hasNumbers(cells);
                if (score > best.score && !(hasRows && score / PER_MATCH == best.score / PER_MATCH)) {
                    headerWidth = score >= PER_MATCH && !hasNumbers(cells) ? cells.size() : 0;
                    hasRows = false;
                    boolean spaced = cells.size() > 1 && cells.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
                    boolean onlyNames = !hasNumbers(cells)
                            && cells.stream().filter(cell -> !cell.isBlank()).count() > 1;
                    best = new CsvLayout(separator, spaced, start - buffer.position(), score, onlyNames);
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

        long filled = names.stream().filter(name -> !name.isEmpty()).count();
        return PER_MATCH * matches + (hasNumbers(names) ? filled : 2 * filled + 1);
    }

    static boolean hasNumbers(List<String> cells) {
        return cells.stream().map(String::strip).anyMatch(cell -> !cell.isEmpty() && Character.isDigit(cell.charAt(0)));
    }

    private static List<String> cells(CsvSplitter splitter, Decoding decoding) {
        Slice cell = new Slice();
        return IntStream.range(0, splitter.count())
                .mapToObj(i -> decoding.textOf(splitter.cell(i, cell)))
                .toList();
    }
}
