package io.weir.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Engine;
import io.weir.Listener;
import io.weir.Refusal;
import io.weir.local.LocalEngine;
import io.weir.pipeline.InputTable;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Tuple;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Sends events to a query's engine, and nets its rows. */
final class Runs implements Listener<Tuple> {
    final List<List<Object>> rows = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private final Query query;

    record Event(String table, long id, List<Object> cells) {}

    Runs(Query query) {
        this.query = query;
    }

    static List<List<Object>> local(Query query, List<Event> events) throws InterruptedException {
        Runs run = new Runs(query);
        try (Engine engine = LocalEngine.builder(query.pipeline()).start(run)) {
            run.feed(engine, events);
        }
        return run.rows;
    }

    void feed(Engine engine, List<Event> events) throws InterruptedException {

        for (Event event : events) {
            for (InputTable input : query.pipeline().inputs()) {
                if (input.name().equals(event.table)) {
                    input.source(engine).put(rowOf(input, event.cells).toMessage(event.id));
                }
            }
        }
        engine.finish();
        assertEquals(List.of(), refusals);
    }

    @Override
    public synchronized void onRow(Tuple row) {
        List<Object> cells = new ArrayList<>();
        for (int i = 0; i < row.valueCount(); i++) {
            cells.add(
                    switch (row.valueType(i)) {
                        case ABSENT -> null;
                        case LONG, DECIMAL -> plain(row.decimalValue(i));
                        case DOUBLE -> row.doubleValue(i) + 0.0;
                        case TEXT -> row.text(i).toText();
                    });
        }
        if (row.diff() > 0) {
            rows.add(cells);
        } else {
            assertTrue(query.pipeline().canRetract() && rows.remove(cells), () -> "retracts " + cells);
        }
    }

    @Override
    public synchronized void onRefusal(Refusal refusal) {
        refusals.add(refusal.reason() + " at " + refusal.stage());
    }

    static BigDecimal plain(BigDecimal number) {
        return new BigDecimal(number.stripTrailingZeros().toPlainString());
    }

    /** Leaves out what the query says that it does not read. */
    private MutableTuple rowOf(InputTable input, List<Object> cells) {
        MutableTuple row = input.newRow();
        for (int i = 0; i < cells.size(); i++) {
            String name = input.schema().names().get(i);
            Object cell = query.columnsRead(input.name()).contains(name) ? cells.get(i) : null;
            if (cell instanceof Long number) {
                row.setLong(i, number);
            } else if (cell instanceof Double number) {
                row.setDouble(i, number);
            } else if (cell instanceof BigDecimal number) {
                input.schema().decimalColumn(name).set(row, number);
            } else if (cell instanceof String text) {
                row.setText(i, text);
            }
        }
        return row;
    }
}
