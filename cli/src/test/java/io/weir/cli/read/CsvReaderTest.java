package io.weir.cli.read;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.weir.cli.InFolder;
import io.weir.cli.LiveRun;
import io.weir.cli.Run;
import io.weir.cli.shell.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CsvReaderTest extends InFolder {
    private static final List<String> PIECES =
            List.of("a", "bc", ",", ";", "\t", "\"", "\n", "\r", "\r\n", "é", "😀", "x y");

    @Test
    void aLiveTitleThatNamesTheTimeIsNoHeader() throws Exception {
        Path query = file("q.sql", "SELECT temp FROM x");
        try (LiveRun reorder = new LiveRun(folder, "reorder - --time=time");
                LiveRun sql = new LiveRun(folder, "sql --table=x=- --time=time --time-unit=s -f " + query)) {
            reorder.send("Time,UTC\n");
            sql.send("Date,15/03/2024,Time,10:00\n");
            Thread.sleep(500);
            Run rows = reorder.send("time,room,temp\n1,a,20\n").end();
            assertEquals("time,room,temp\n1,a,20\n", rows.out(), rows.err());
            Run answer = sql.send("time,room,temp\n1,a,20\n").end();
            assertEquals("temp\n20\n", answer.out(), answer.err());
        }
    }

    @Test
    void readsBackWhateverAnotherLibraryWrote() throws IOException {
        OutputStream nowhere = OutputStream.nullOutputStream();
        Console console = new Console(InputStream.nullInputStream(), nowhere, nowhere);
        for (int seed = 0; seed < 18; seed++) {
            List<List<String>> rows = randomRows(new Random(seed));
            StringWriter text = new StringWriter();
            try (CsvWriter writer = CsvWriter.builder()
                    .fieldSeparator(",;\t".charAt(seed % 3))
                    .lineDelimiter(List.of(LineDelimiter.LF, LineDelimiter.CRLF, LineDelimiter.CR)
                            .get(seed / 3 % 3))
                    .build(text)) {
                writer.writeRecord("n", "one", "two");
                rows.forEach(writer::writeRecord);
            }
            InputFile input = InputFile.of(file("a.csv", text.toString()).toString(), console);
            try (RowReader reader = Readers.open(input, new ReadSettings(List.of("n"), 1 << 20))) {
                long line = 2;
                for (List<String> row : rows) {
                    assertTrue(reader.next());
                    List<String> cells = new ArrayList<>();
                    reader.forEachCell((name, cell) -> cells.add(cell.toString()));
                    assertEquals(row, cells, "seed " + seed);
                    assertEquals(line, reader.line(), "seed " + seed);
                    line += (String.join(",", row) + ",").lines().count();
                }
                assertFalse(reader.next());
            }
        }
    }

    /** Enough of them that rows, quotes and line ends fall across the ends of the reader's buffer. */
    private static List<List<String>> randomRows(Random random) {
        List<List<String>> rows = new ArrayList<>();
        for (int n = 0; n < 12_000; n++) {
            List<String> row = new ArrayList<>(List.of(Integer.toString(n)));
            for (int column = 0; column < 2; column++) {
                StringBuilder cell = new StringBuilder();
                random.ints(random.nextInt(6), 0, PIECES.size()).forEach(i -> cell.append(PIECES.get(i)));
                row.add(cell.toString());
            }
            rows.add(row);
        }
        return rows;
    }
}
