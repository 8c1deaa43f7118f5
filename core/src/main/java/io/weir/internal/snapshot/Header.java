package io.weir.internal.snapshot;

import io.weir.Plan;
import io.weir.SnapshotException;
import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.Cursor;
import io.weir.internal.state.KeyLayout;
import io.weir.internal.time.WatermarkState;
import io.weir.internal.time.WatermarkState.SourceState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What a snapshot holds before its keys. */
public record Header(
        Map<String, String> plan, Map<String, String> offsets, WatermarkState watermarks, List<Column> columns) {

    /** A field of the key records as it is saved: by name, not by place. */
    public record Column(String name, KeyLayout.Kind kind, int stride) {
        static Column of(KeyLayout.Field field) {
            return new Column(field.name(), field.kind(), field.stride());
        }
    }

    /** Throws unless the snapshot was taken under this plan. */
    public void checkPlan(Plan<?> other) {
        Map<String, String> settings = other.settings();
        Set<String> names = new LinkedHashSet<>(plan.keySet());
        names.addAll(settings.keySet());
        for (String name : names) {
            if (!Objects.equals(plan.get(name), settings.get(name))) {
                throw new SnapshotException(
                        SnapshotException.Problem.DIFFERENT_PLAN,
                        "the snapshot has a different plan: " + name + " is " + plan.getOrDefault(name, "not set")
                                + " there and " + settings.getOrDefault(name, "not set") + " here");
            }
        }
    }

    void write(ChunkWriter out) throws IOException {
        out.putMap(plan);
        out.putMap(offsets);
        out.putLong(watermarks.stream());
        out.putLong(watermarks.leftInput());
        out.putLong(watermarks.rightInput());
        out.putLong(watermarks.greatestLateness());
        out.putInt(watermarks.sources().size());
        for (SourceState source : watermarks.sources()) {
            out.putText(source.status().name());
            out.putLong(source.watermark());
            out.putLong(source.lastJump());
        }
        out.putInt(columns.size());
        for (Column column : columns) {
            out.putText(column.name());
            out.putText(column.kind().name());
            out.putInt(column.stride());
        }
    }

    static Header read(ChunkReader in) throws IOException {
        Map<String, String> plan = in.getMap();
        Map<String, String> offsets = in.getMap();
        WatermarkState watermarks =
                new WatermarkState(in.getLong(), in.getLong(), in.getLong(), in.getLong(), readSources(in));
        List<Column> columns = new ArrayList<>();
        for (int left = in.getSize(Blocks.MOST_WORDS); left > 0; left--) {
            columns.add(new Column(in.getText(), in.getName(KeyLayout.Kind.class), in.getSize(Cursor.MOST_STRIDE)));
        }
        return new Header(plan, offsets, watermarks, List.copyOf(columns));
    }

    private static List<SourceState> readSources(ChunkReader in) throws IOException {
        List<SourceState> sources = new ArrayList<>();
        for (int left = in.getSize(Integer.MAX_VALUE); left > 0; left--) {
            sources.add(new SourceState(in.getName(WatermarkState.Status.class), in.getLong(), in.getLong()));
        }
        return List.copyOf(sources);
    }
}
