package io.weir.internal.pipeline;

import io.weir.Message;
import io.weir.internal.time.Times;
import io.weir.tuple.Mapper;
import io.weir.tuple.Tuple;
import java.util.function.Predicate;

/** Work on one row at a time, with no state. Immutable: each thread gets a sink of its own. */
public sealed interface Step {
    TableSink before(TableSink next, Refuser refuser);

    /** Takes a row that a step cannot pass on. */
    @FunctionalInterface
    interface Refuser {
        void refuse(String step, TableRow row, long frontier);
    }

    /** Keeps the rows that pass a test. */
    record Filter(Predicate<? super Tuple> test) implements Step {
        @Override
        public TableSink before(TableSink next, Refuser refuser) {
            return new Passing(next) {
                @Override
                public void row(TableRow row) {
                    if (test.test(row)) {
                        next.row(row);
                    }
                }
            };
        }
    }

    /** Makes other columns of a row's. */
    record Transform(RowLayout layout, Mapper mapper) implements Step {
        @Override
        public TableSink before(TableSink next, Refuser refuser) {
            Mapper own = mapper.fork();
            RowBuffer made = new RowBuffer(layout);
            return new Passing(next) {
                @Override
                public void row(TableRow row) {
                    made.head(row.diff(), row.key(), row.time(), row.id());
                    made.clear();
                    if (own.map(row, made)) {
                        next.row(made);
                    }
                }
            };
        }
    }

    /** Takes a row's key from its columns. */
    record Rekey(RowLayout layout, KeyColumns key) implements Step {
        @Override
        public TableSink before(TableSink next, Refuser refuser) {
            KeyColumns own = key.fork();
            Message holder = new Message();
            RowBuffer made = new RowBuffer(layout);
            return new Passing(next) {
                @Override
                public void row(TableRow row) {
                    own.encode(made.fill(row.bytes()), holder);
                    next.row(made.head(row.diff(), holder.key(), row.time(), row.id()));
                }
            };
        }
    }

    /** Takes a row's time from a column, which is at most {@code slack} before the time that it had. */
    record Retime(RowLayout layout, int column, long slack) implements Step {
        @Override
        public TableSink before(TableSink next, Refuser refuser) {
            RowBuffer made = new RowBuffer(layout);
            String name = "withTime(" + layout.schema.names().get(column) + ")";
            return new TableSink() {
                @Override
                public void row(TableRow row) {
                    long least = earliest(row.time());
                    long time = row.hasValue(column) ? row.longValue(column) : Times.START;
                    if (time < least || !Graph.isTime(time)) {
                        refuser.refuse(name, row, least);
                    } else {
                        next.row(made.fill(row.bytes()).head(row.diff(), row.key(), time, row.id()));
                    }
                }

                @Override
                public void progress(long time) {
                    next.progress(time == Times.START || time == Times.END ? time : earliest(time));
                }
            };
        }

        private long earliest(long time) {
            return Times.due(time, -slack);
        }
    }

    /** A sink that leaves times alone. */
    abstract class Passing implements TableSink {
        private final TableSink after;

        Passing(TableSink after) {
            this.after = after;
        }

        @Override
        public final void progress(long time) {
            after.progress(time);
        }

        @Override
        public final void advanceKey(Message message) {
            after.advanceKey(message);
        }
    }
}
