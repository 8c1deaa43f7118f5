package io.weir.internal.pipeline;

import io.weir.Message;
import io.weir.Plan;
import io.weir.Window;
import io.weir.WindowRow;
import io.weir.internal.memory.Hashes;
import io.weir.internal.time.Times;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** A window as a stage. Its rows have the key's columns, {@code start}, {@code end} and the measures. */
public final class WindowStage implements StageKind<WindowRow> {
    private final Window window;
    private final TableAggregates measures;
    private final Vertex source;
    private final RowLayout layout;

    /** A session may end at the operator's progress itself; a window on a grid ends after it. */
    private final long lag;

    public WindowStage(Window window, List<NamedAggregate> asked, Vertex source) {
        if (!window.columns().isEmpty() || !window.aggregates().isEmpty()) {
            throw new IllegalArgumentException("a stage takes its columns and aggregates from Aggregates, by name");
        }
        this.window = window;
        this.source = source;
        measures = new TableAggregates(asked, source.schema());
        layout = new RowLayout(measures.after(source.key.withLong("start", "end")));
        lag = window.kind() == Window.Kind.SESSION ? 1 : 0;
    }

    @Override
    public Window asked() {
        return window;
    }

    @Override
    public Window plan(Consumer<Plan.Builder<?>> decided) {
        Window.Builder builder = window.toBuilder().columns(measures.columns()).aggregate(measures.aggregates());
        decided.accept(builder);
        return builder.build();
    }

    @Override
    public RowLayout layout() {
        return layout;
    }

    @Override
    public long delay() {
        // A gap is filled only when its key comes back, which may be at any time.
        boolean waitsForKeys = window.fills() && window.fillFor().isEmpty();
        return Vertex.later(source.delay, waitsForKeys ? Long.MAX_VALUE : lag);
    }

    @Override
    public boolean takesBytes(int input) {
        return false;
    }

    @Override
    public List<String> reads() {
        return measures.names();
    }

    @Override
    public long progressAt(long time) {
        return Times.behind(time, lag);
    }

    @Override
    public Translator<WindowRow> newTranslator() {
        KeyColumns key = KeyColumns.of(source.key, source.key.names().toArray(String[]::new));
        int start = source.key.names().size();
        RowBuffer made = new RowBuffer(layout);
        Function<RowBuffer, String> name = row -> "the window" + RowNames.key(source.key, row.key()) + " from "
                + RowNames.time(window, row.longValue(start));
        return new Translator<>() {
            @Override
            public TableRow read(
                    WindowRow row) { // The last instant, so that a minute's row lies in that minute's hour.
                made.head(row.diff(), row.key(), row.end() - 1, Hashes.of(row.key(), row.start()));
                key.decode(row.key(), made);
                made.setLong(start, row.start());
                made.setLong(start + 1, row.end());
                measures.read(row, made, start + 2, name);
                return made;
            }

            @Override
            public void write(int input, TableRow row, Message event) {
                measures.write(row, event);
            }
        };
    }
}
