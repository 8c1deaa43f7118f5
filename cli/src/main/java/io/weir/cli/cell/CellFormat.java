package io.weir.cli.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.weir.cli.text.ByteBuilder;
import io.weir.cli.text.Slice;
import java.util.regex.Pattern;

/** The two forms of output, and how each writes a cell. */
public enum CellFormat {
    CSV,
    JSONL;

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[\\d.,]*+([eE][-+]?\\d+)?|[-+]?\\.\\d+");

    /**
     * Adds a CSV cell, in quotes only if it needs them.
     *
     * @param spreadsheet whether to put an apostrophe before what a spreadsheet would run
     */
    public static void addCsv(Slice cell, boolean spreadsheet, ByteBuilder target) {
        byte[] bytes = cell.bytes();
        boolean quoted = false;
        for (int i = cell.start(); i < cell.end() && !quoted; i++) {
            quoted = bytes[i] == ',' || bytes[i] == '"' || bytes[i] == '\n' || bytes[i] == '\r';
            // Spreadsheets in many locales split at these too, which would start a new cell that nothing guards.
            quoted |= spreadsheet && (bytes[i] == ';' || bytes[i] == '\t');
        }
        if (quoted) {
            target.add('"');
        }
        if (spreadsheet && isFormula(cell)) {
            target.add('\'');
        }
        if (!quoted) {
            target.add(cell);
            return;
        }
        for (int i = cell.start(); i < cell.end(); i++) {
            target.add(bytes[i]);
            if (bytes[i] == '"') {
                target.add('"');
            }
        }
        target.add('"');
    }

    /** The same, with quotes around an empty string, which tell it from null. */
    public static void addCsv(Slice cell, CellKind kind, boolean spreadsheet, ByteBuilder target) {
        if (kind == CellKind.STRING && cell.isEmpty()) {
            target.addAscii("\"\"");
        } else {
            addCsv(cell, spreadsheet, target);
        }
    }

    /** {@return whether some text is ASCII that needs no quotes in CSV} */
    public static boolean isPlainAscii(Slice text) {
        byte[] bytes = text.bytes();
        for (int i = text.start(), end = text.end(); i < end; i++) {
            byte next = bytes[i];
            if (next <= ',' && (next < 0 || next == ',' || next == '"' || next == '\n' || next == '\r')) {
                return false;
            }
        }
        return true;
    }

    /** Adds a JSON string. */
    public static void addJson(Slice text, ByteBuilder target) {
        boolean plain = true;
        for (int i = text.start(); i < text.end() && plain; i++) {
            int b = text.bytes()[i] & 0xFF;
            plain = b >= ' ' && b != '"' && b != '\\';
        }
        target.add('"');
        if (plain) {
            target.add(text);
        } else {
            byte[] escaped = JsonStringEncoder.getInstance().quoteAsUTF8(text.toString());
            target.add(escaped, 0, escaped.length);
        }
        target.add('"');
    }

    /** Adds a cell as the JSON value that its kind calls for. */
    public static void addJson(Slice cell, CellKind kind, ByteBuilder target) {
        switch (kind) {
            case NULL -> target.addAscii("null");
            case LITERAL -> target.add(cell);
            case STRING, UNTYPED -> addJson(cell, target);
        }
    }

    private static boolean isFormula(Slice cell) {
        int first = cell.start();
        while (first < cell.end() && cell.bytes()[first] == ' ') {
            first++;
        }
        if (cell.end() - first >= 3 && cell.bytes()[first] == (byte) 0xEF) {
            // Spreadsheets in East Asian locales take the full-width signs too.
            return "\uff1d\uff0b\uff0d\uff20".contains(new String(cell.bytes(), first, 3, UTF_8));
        }
        return first < cell.end()
                && "=+-@\t\r\n".indexOf(cell.bytes()[first]) >= 0
                && !NUMBER.matcher(cell.toString().strip()).matches();
    }
}
