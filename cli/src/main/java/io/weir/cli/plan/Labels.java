package io.weir.cli.plan;

import io.weir.Key;
import io.weir.Plan;
import io.weir.Side;
import io.weir.cli.feed.KeyCells;
import io.weir.cli.plan.report.Value;
import io.weir.cli.plan.trial.KeyCensus;
import io.weir.internal.pipeline.PipelineDefinition;
import io.weir.internal.pipeline.RowBuffer;
import io.weir.internal.pipeline.Vertex;
import io.weir.pipeline.Pipeline;
import io.weir.tuple.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What the findings call sources and keys.
 *
 * @param files one for each source; none for a trace
 */
record Labels(Plan<?> plan, List<String> files, int keyColumns) {
    private static final int MOST_KEY_CHARS = 48;

    boolean isTrace() {
        return files.isEmpty();
    }

    Value source(int source) {
        if (plan instanceof Pipeline pipeline) {
            return Value.of(
                    PipelineDefinition.of(pipeline).graph().inputOf(source).name());
        }
        int lefts = plan.sources(Side.LEFT);
        String side = plan.sources(Side.RIGHT) == 0 ? "" : source < lefts ? "left " : "right ";
        String number = Integer.toString(source < lefts ? source : source - lefts);
        return Value.of(printable(side + (isTrace() ? number : files.get(source).replaceFirst(".*/", ""))));
    }

    Value key(KeyCensus.Entry entry) {
        if (!(plan instanceof Pipeline pipeline)) {
            return keyText(isTrace() ? entry.key().toText() : cellsOf(entry.key()));
        }
        // A pipeline's key is packed, and means nothing without its input's columns.
        KeyCensus.Sample sample = entry.sample();
        if (sample == null) {
            return Value.of("(only retracted)");
        }
        Vertex input =
                PipelineDefinition.of(pipeline).graph().inputOf(sample.source()).node();
        if (input.key.names().isEmpty()) {
            return new Value("(no key)", "");
        }
        Tuple row = new RowBuffer(input.layout).fill(sample.payload());
        return keyText(input.key.names().stream()
                .map(name -> cellOf(row, row.schema().indexOf(name)))
                .collect(Collectors.joining(",")));
    }

    private static String cellOf(Tuple row, int column) {
        if (!row.hasValue(column)) {
            return "";
        }
        return switch (row.schema().types().get(column)) {
            case LONG -> Long.toString(row.longValue(column));
            case DOUBLE -> Double.toString(row.doubleValue(column));
            case DECIMAL -> row.decimalValue(column).toPlainString();
            default -> row.text(column).toText();
        };
    }

    private static Value keyText(String text) {
        String shown = printable(text).replaceFirst("^(.{" + (MOST_KEY_CHARS - 3) + "}).{4,}", "$1...");
        return new Value(shown.isEmpty() ? "(empty)" : shown, text);
    }

    private String cellsOf(Key key) {
        if (!KeyCells.hasText(key)) {
            return "(a key of more than " + Key.MAX_BYTES + " bytes)";
        }
        KeyCells cells = new KeyCells();
        cells.reset(key);
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < keyColumns; i++) {
            texts.add(cells.next().toString());
        }
        return String.join(",", texts);
    }

    /** Control characters would move a terminal's cursor. */
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
    }
}
