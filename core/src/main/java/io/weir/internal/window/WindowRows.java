package io.weir.internal.window;

import io.weir.Key;
import io.weir.WindowRow;
import io.weir.internal.aggregate.Aggregation;
import io.weir.internal.aggregate.Results;
import io.weir.internal.memory.Memory;
import io.weir.internal.operator.Output;
import io.weir.internal.state.KeyView;

/** Sends a window's rows, and is the view of the one being sent. */
final class WindowRows extends Results implements WindowRow {
    private final Output<WindowRow> output;
    private final KeyView keyView;
    private int diff;
    private long key;
    private long start;
    private long end;

    WindowRows(Memory memory, Aggregation aggregation, Output<WindowRow> output) {
        super(aggregation);
        this.output = output;
        keyView = new KeyView(memory);
    }

    /** The state of the next row. Working it out in here spares a copy. */
    long[] draft() {
        return state;
    }

    void send(int diff, long key, long start, long end, long[] values) {
        if (values != state) {
            Aggregation.copy(values, state);
        }
        this.diff = diff;
        this.key = key;
        this.start = start;
        this.end = end;
        output.send(this);
    }

    @Override
    public int diff() {
        return diff;
    }

    @Override
    public Key key() {
        return keyView.of(key);
    }

    @Override
    public long time() {
        return end;
    }

    @Override
    public long start() {
        return start;
    }

    @Override
    public long end() {
        return end;
    }

    @Override
    public WindowRow copy() {
        return new CopiedRow(this);
    }

    @Override
    public String toString() {
        return copy().toString();
    }
}
