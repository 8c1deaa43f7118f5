package io.weir.cli.trace;

import com.fasterxml.jackson.core.JsonGenerator;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Op;
import io.weir.Orphan;
import io.weir.Refusal;
import io.weir.Row;
import java.io.IOException;

/** Turns rows and refusals into output lines. All shards share one. */
final class TraceListener<R extends Row> implements Listener<R> {
    private final TraceOperator<R> operator;
    private final boolean twoInputs;
    private final TraceWriter out;

    TraceListener(TraceOperator<R> operator, boolean twoInputs, TraceWriter out) {
        this.operator = operator;
        this.twoInputs = twoInputs;
        this.out = out;
    }

    @Override
    public void onRow(R row) {
        out.line(() -> operator.writeRow(row, out));
    }

    @Override
    public void onOrphan(Orphan orphan) {
        out.line(() -> ReorderTrace.writeOrphan(orphan, out));
    }

    @Override
    public void onRefusal(Refusal refusal) {
        out.line(() -> writeRefusal(refusal));
    }

    private void writeRefusal(Refusal refusal) throws IOException {
        JsonGenerator json = out.json();
        Message message = refusal.message();
        boolean advance = message.op() == Op.ADVANCE_KEY;
        json.writeStringField("out", "refused");
        json.writeStringField("reason", TraceLine.word(refusal.reason()));
        json.writeStringField("op", advance ? "advance" : TraceLine.word(message.op()));
        if (twoInputs) {
            json.writeStringField("input", TraceLine.word(refusal.side()));
        }
        if (refusal.source() != 0 && !advance) {
            json.writeNumberField("source", refusal.source());
        }
        out.key(message.key());
        json.writeNumberField("time", message.time());
        if (!advance) {
            json.writeNumberField("id", message.id());
        }
        if (message.op() == Op.INSERT) {
            operator.writeContent(message, out);
        }
    }
}
