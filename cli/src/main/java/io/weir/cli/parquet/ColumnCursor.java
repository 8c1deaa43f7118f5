package io.weir.cli.parquet;

import io.weir.cli.cell.CellFormat;
import io.weir.cli.cell.CellKind;
import io.weir.cli.text.ByteBuilder;
import io.weir.cli.text.Slice;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;

/**
 * One column of a file. It reads nothing until it is asked for a row, and then holds one page of each leaf. While every
 * row is wanted, it turns more and more of them into text at a time.
 */
public final class ColumnCursor {
    private static final int BATCH_ROWS = 256;
    private static final int BATCH_BYTES = 8 << 10;

    private final ParquetFile file;
    private final Field field;
    private final int firstLeaf;
    private final boolean mayHaveAnyText;
    private final ByteBuilder batch = new ByteBuilder();
    private final Slice whole = new Slice();
    private int[] bounds = {};
    private CellKind[] kinds = {};
    private boolean plain;
    private long batchStart;
    private long batchEnd;
    private int index;
    private Step step = wanted -> CellKind.NULL;
    private long groupEnd;

    /** Takes the next row, and adds its value to the batch if that is wanted. */
    private interface Step {
        CellKind take(boolean wanted);
    }

    ColumnCursor(ParquetFile file, Field field, int firstLeaf) {
        this.file = file;
        this.field = field;
        this.firstLeaf = firstLeaf;
        mayHaveAnyText = field.isNested()
                || field.element.getType() == Type.BYTE_ARRAY
                || field.element.getType() == Type.FIXED_LEN_BYTE_ARRAY;
    }

    public Field field() {
        return field;
    }

    /** Goes to a row, counted from zero. {@return this cursor} */
    public ColumnCursor moveTo(long row) {
        if (row < batchStart || row >= batchEnd) {
            readBatchFrom(row);
        }
        index = (int) (row - batchStart);
        return this;
    }

    public CellKind kind() {
        return kinds[index];
    }

    /** {@return the value as text, or as JSON if it is nested}; empty if it is null. */
    public Slice value(Slice target) {
        return target.set(batch.bytes(), bounds[index], bounds[index + 1]);
    }

    /** {@return whether the value is known to be ASCII that needs no quotes in CSV} */
    public boolean isPlain() {
        return plain;
    }

    private void readBatchFrom(long row) {
        int rows = row == batchEnd ? (int) Math.min(2 * (batchEnd - batchStart) + 1, BATCH_ROWS) : 1;
        long next = batchEnd;
        try {
            if (row < next || row >= groupEnd) {
                next = openGroupOf(row);
            }
            for (; next < row; next++) {
                step.take(false);
            }
            batchEnd = row + fill((int) Math.min(rows, groupEnd - row));
            batchStart = row;
        } catch (RuntimeException | OutOfMemoryError e) {
            throw file.unreadable("column " + Slice.quote(field.name()) + " near row " + (row + 1), e);
        }
    }

    /** {@return how many rows it took}, which is fewer if they are long. */
    private int fill(int rows) {
        if (rows > kinds.length) {
            kinds = new CellKind[rows];
            bounds = new int[rows + 1];
        }
        batch.clear();
        boolean emptyString = false;
        int count = 0;
        for (; count < rows && batch.length() < BATCH_BYTES; count++) {
            kinds[count] = step.take(true);
            bounds[count + 1] = batch.length();
            emptyString |= kinds[count] == CellKind.STRING && bounds[count] == batch.length();
        }
        plain = !mayHaveAnyText || (!emptyString && CellFormat.isPlainAscii(batch.view(whole)));
        return count;
    }

    /** {@return the group's first row} */
    private long openGroupOf(long row) {
        MessageType schema = new MessageType("row", field.layout());
        ParquetFile.Group group = file.groupOf(row);
        PageReadStore pages = file.pagesOf(group, firstLeaf, schema.getColumns());
        groupEnd = group.firstRow() + pages.getRowCount();
        step = field.isNested() ? nested(schema, pages) : flat(schema, pages);
        return group.firstRow();
    }

    private Step flat(MessageType schema, PageReadStore pages) {
        ScalarText scalar = new ScalarText(field, batch);
        ColumnDescriptor leaf = schema.getColumns().get(0);
        ColumnReader reader = new ColumnReadStoreImpl(
                        pages, NestedText.groupOf(List.of(scalar), () -> {}), schema, file.createdBy())
                .getColumnReader(leaf);
        return wanted -> {
            CellKind kind = CellKind.NULL;
            boolean present = reader.getCurrentDefinitionLevel() == leaf.getMaxDefinitionLevel();
            if (present && wanted) {
                reader.writeCurrentValueToConverter();
                kind = scalar.unquoted ? CellKind.LITERAL : CellKind.STRING;
            } else if (present) {
                reader.skip();
            }
            reader.consume();
            return kind;
        };
    }

    private Step nested(MessageType schema, PageReadStore pages) {
        NestedText text = new NestedText(field, false);
        GroupConverter root = NestedText.groupOf(List.of(text.newConverter()), () -> {});
        RecordReader<NestedText> reader = new ColumnIOFactory(file.createdBy())
                .getColumnIO(schema)
                .getRecordReader(pages, new RecordMaterializer<>() {
                    @Override
                    public NestedText getCurrentRecord() {
                        return text;
                    }

                    @Override
                    public GroupConverter getRootConverter() {
                        return root;
                    }
                });
        return wanted -> {
            CellKind kind = reader.read().isNull() ? CellKind.NULL : CellKind.LITERAL;
            int start = batch.length();
            text.moveTo(batch);
            if (!wanted || kind == CellKind.NULL) {
                batch.truncate(start);
            }
            return kind;
        };
    }
}
