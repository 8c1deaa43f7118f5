package io.weir.ring.internal;

import io.weir.Message;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * How one value column lies in a slot's body.
 *
 * <pre>
 *  byte 0       a decimal's scale, or the code of another type
 *  bytes 1-8    a long, a double's bits, or a decimal's low word
 *  bytes 9-16   a decimal's high word
 * </pre>
 */
final class ValueCodec {
    static final int BYTES = 1 + 2 * Long.BYTES;

    private static final int LOW = 1;
    private static final int HIGH = LOW + Long.BYTES;
    private static final byte ABSENT = -1;
    private static final byte LONG = -2;
    private static final byte DOUBLE = -3;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private ValueCodec() {}

    static void write(Message message, int column, byte[] body, int at) {
        switch (message.valueType(column)) {
            case ABSENT -> body[at] = ABSENT;
            case LONG -> write(body, at, LONG, message.unscaledLow(column));
            case DOUBLE -> write(body, at, DOUBLE, Double.doubleToRawLongBits(message.doubleValue(column)));
            case DECIMAL -> {
                write(body, at, (byte) message.scale(column), message.unscaledLow(column));
                WORD.set(body, at + HIGH, message.unscaledHigh(column));
            }
        }
    }

    static void read(byte[] body, int at, Message message, int column) {
        long low = (long) WORD.get(body, at + LOW);
        switch (body[at]) {
            case ABSENT -> message.absent(column);
            case LONG -> message.value(column, low);
            case DOUBLE -> message.value(column, Double.longBitsToDouble(low));
            default -> message.decimal(column, (long) WORD.get(body, at + HIGH), low, body[at]);
        }
    }

    private static void write(byte[] body, int at, byte form, long low) {
        body[at] = form;
        WORD.set(body, at + LOW, low);
    }
}
