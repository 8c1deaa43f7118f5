package io.weir.cli.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.weir.cli.shell.Failure;

/** Opens the right reader for what an input holds. */
public final class Readers {
    private Readers() {}

    /** {@return a reader that stands before the first row} */
    public static RowReader open(Input input, ReadSettings settings) {
        TextBuffer buffer = new TextBuffer(input, settings);
        try {
            return holdsJson(buffer) ? new JsonReader(buffer, settings) : new CsvReader(buffer, settings);
        } catch (Failure e) {
            buffer.close();
            throw e;
        }
    }

    private static boolean holdsJson(TextBuffer buffer) {
        buffer.fillSample(1);
        String start = new String(buffer.bytes(), 0, Math.min(buffer.limit(), 8192), ISO_8859_1)
                .replaceAll("(?m)^(//|```).*", "")
                .replaceAll("\\s", "");
        if (start.startsWith("[{")) {
            throw Failure.usage("cannot read " + buffer.input().name()
                    + ": it is one JSON array, not one object a line; jq -c '.[]' converts it");
        }
        boolean namedJson = buffer.input().name().matches("(?i).*\\.(nd)?jsonl?(\\.gz|\\.zip)?");
        return start.startsWith("{\"") || start.startsWith("{}") || (namedJson && !start.matches("[\\w\"].*"));
    }
}
