package io.weir.internal.pipeline;

import io.weir.Event;
import io.weir.PairCondition;
import io.weir.tuple.Tuple;
import java.util.function.BiPredicate;

/** A join's condition that reads its two events as rows. Each thread needs its own {@link #fork}. */
public final class RowCondition implements PairCondition {
    private final String name;
    private final int version;
    private final BiPredicate<? super Tuple, ? super Tuple> test;
    private final Vertex leftTable;
    private final Vertex rightTable;
    private final RowView leftRow;
    private final RowView rightRow;

    public RowCondition(
            String name, int version, BiPredicate<? super Tuple, ? super Tuple> test, Vertex left, Vertex right) {
        this.name = name;
        this.version = version;
        this.test = test;
        leftTable = left;
        rightTable = right;
        leftRow = new RowView(left.layout, left.layout);
        rightRow = new RowView(right.layout, right.layout);
    }

    RowCondition fork() {
        return new RowCondition(name, version, test, leftTable, rightTable);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public int version() {
        return version;
    }

    @Override
    public boolean test(Event left, Event right) {
        return test.test(read(left, leftRow), read(right, rightRow));
    }

    private static TableRow read(Event event, RowView row) {
        return row.show(0, event.payload()).head(1, event.key(), event.time(), event.id());
    }
}
