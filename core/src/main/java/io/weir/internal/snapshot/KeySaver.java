package io.weir.internal.snapshot;

import io.weir.internal.memory.CellBytes;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.state.KeyLayout.Field;
import io.weir.internal.state.KeyView;
import io.weir.internal.state.Workspace;
import java.io.IOException;
import java.util.List;

/** Writes keys out, field by field, whichever operator declared the fields. */
final class KeySaver {
    private final Memory memory;
    private final Field[] fields;
    private final Cursor[] cursors;
    private final KeyView keyView;
    private final CellBytes content;

    KeySaver(Workspace workspace) {
        memory = workspace.memory();
        fields = workspace.layout().savedFields().toArray(Field[]::new);
        cursors = cursorsFor(workspace);
        keyView = new KeyView(memory);
        content = new CellBytes(memory);
    }

    /** A cursor for each saved field; one for a field that is no run is never used. */
    static Cursor[] cursorsFor(Workspace workspace) {
        return workspace.layout().savedFields().stream()
                .map(field -> new Cursor(workspace.blocks(), Math.max(2, field.stride())))
                .toArray(Cursor[]::new);
    }

    List<Header.Column> columns() {
        return List.of(fields).stream().map(Header.Column::of).toList();
    }

    void save(long key, ChunkWriter out) throws IOException {
        if (keyView.of(key).isLong()) {
            out.putByte(Format.LONG_KEY);
            out.putLong(keyView.asLong());
        } else {
            out.putByte(Format.BYTE_KEY);
            out.putBytes(keyView);
        }
        for (int i = 0; i < fields.length; i++) {
            long word = key + fields[i].offset();
            if (fields[i].kind().isRun()) {
                for (boolean more = cursors[i].first(word); more; more = cursors[i].next()) {
                    saveEntry(fields[i], cursors[i].entry(), out);
                }
                out.putByte(Format.END_OF_LIST);
            } else {
                out.putLong(memory.get(word));
            }
        }
    }

    private void saveEntry(Field field, long entry, ChunkWriter out) throws IOException {
        boolean hasCell = field.kind().hasCells();
        boolean marked = hasCell && Cells.isMark(memory.get(entry + Format.CONTENT_WORD));
        out.putByte(marked ? Format.MARKED_ENTRY : Format.ENTRY);
        for (int word = 0; word < field.stride(); word++) {
            long value = memory.get(entry + word);
            if (!hasCell || word != Format.CONTENT_WORD) {
                out.putLong(value);
            } else if (marked) {
                out.putLong(Cells.bitsOfMark(value));
            } else {
                out.putBytes(content.wrap(value));
            }
        }
    }
}
