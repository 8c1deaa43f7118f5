package io.weir.internal.aggregate;

import io.weir.Message;
import io.weir.ValueType;
import java.math.BigDecimal;

/**
 * Sums longs in 127 bits.
 *
 * <pre>
 *  word 0   the low 64 bits
 *  word 1   the bits above | 1 if there has been a value
 * </pre>
 */
final class LongSum extends Total {
    private final int column;
    private final long[] scratch = new long[2];

    LongSum(int at, int column) {
        super(at, 2);
        this.column = column;
    }

    @Override
    void add(long[] state, Message event) {
        if (event.hasValue(column)) {
            long value = event.unscaledLow(column);
            add(state, value >> 63 | 1, value);
        }
    }

    @Override
    void merge(long[] into, long[] from) {
        add(into, from[at + 1], from[at]);
    }

    private void add(long[] state, long upper, long low) {
        long sum = state[at] + low;
        state[at + 1] = (state[at + 1] + (upper & ~1L) + (Wide.carry(state[at], low, sum) << 1)) | (upper & 1);
        state[at] = sum;
    }

    @Override
    ValueType type(long[] state) {
        if (state[at + 1] == (state[at] >> 63 | 1)) {
            return ValueType.LONG;
        }
        return state[at + 1] == 0 ? ValueType.ABSENT : ValueType.DECIMAL;
    }

    @Override
    long unscaled(long[] state, int word) {
        return state[at + word] >> word;
    }

    @Override
    double toDouble(long[] state) {
        widen(state, scratch);
        return Wide.toDouble(scratch, 0, scratch.length, 0);
    }

    @Override
    BigDecimal toDecimal(long[] state) {
        widen(state, scratch);
        return new BigDecimal(Wide.toBigInteger(scratch, 0, scratch.length));
    }
}
