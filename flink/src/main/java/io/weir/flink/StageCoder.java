package io.weir.flink;

import io.weir.Message;
import io.weir.Op;
import io.weir.Row;
import io.weir.internal.pipeline.StageKind;
import io.weir.internal.pipeline.TableRow;
import io.weir.internal.pipeline.Vertex;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.SerializableSupplier;
import org.jspecify.annotations.Nullable;

/** Turns rows into the events of one stage's operator, and its rows back. Each subtask has its own copies. */
final class StageCoder<R extends Row> implements Encoder<byte[]>, RowFunction<String, R, byte[]> {
    private static final long serialVersionUID = 1;

    private final SerializableSupplier<Parts<R>> supplier;
    private transient @Nullable Parts<R> parts;

    /** What is needed of a stage, for one of its inputs. */
    record Parts<R extends Row>(StageKind.Translator<R> translator, int input, WireRows rows, long shift) {
        Parts(StageKind<R> kind, int input, Vertex source) {
            this(kind.newTranslator(), input, new WireRows(source.layout), kind.shift(input));
        }
    }

    StageCoder(SerializableSupplier<Parts<R>> supplier) {
        this.supplier = supplier;
    }

    @Override
    public void encode(byte[] wire, Message message) {
        Parts<R> own = parts();
        TableRow row = own.rows().read(wire);
        message.op(row.diff() > 0 ? Op.INSERT : Op.RETRACT)
                .time(row.time() + own.shift())
                .id(row.id());
        own.translator().write(own.input(), row, message);
    }

    @Override
    public void onRow(String key, R row, Collector<byte[]> out) {
        out.collect(WireRows.of(parts().translator().read(row)));
    }

    private Parts<R> parts() {
        if (parts == null) {
            parts = supplier.get();
        }
        return parts;
    }
}
