package io.weir.internal.range;

import io.weir.Bytes;
import io.weir.internal.holistic.HolisticState;
import io.weir.internal.operator.EventLog;
import io.weir.internal.operator.LogCodec;
import io.weir.internal.operator.StateSink;
import io.weir.internal.state.Workspace;
import io.weir.internal.time.Times;
import org.jspecify.annotations.Nullable;

/** Saves and loads the logs, and how far each key's rows have gone out. */
sealed class RangeCodec extends LogCodec permits RollingCodec {
    private final @Nullable Line line;
    private final HolisticState holistic;

    /** @param line null if subjects lie by time, and so leave as their rows go out */
    RangeCodec(Workspace workspace, @Nullable Line line, HolisticState holistic, EventLog... logs) {
        super(workspace, logs);
        this.line = line;
        this.holistic = holistic;
    }

    @Override
    protected void saveOperator(long key, StateSink sink) {
        super.saveOperator(key, sink);
        holistic.save(key, sink);
        if (line != null && line.moves && line.time(key) != Times.START) {
            sink.rowsOut(0, line.time(key));
        }
    }

    @Override
    public void element(long slice, int multiset, long weight, Bytes element) {
        holistic.load(current(), slice, multiset, weight, element);
    }

    @Override
    public void rowsOut(int input, long before) {
        expect(input == 0 && (line == null || line.moves));
        if (line != null) {
            line.set(current(), before, Line.LEAST_ID);
        }
    }
}
