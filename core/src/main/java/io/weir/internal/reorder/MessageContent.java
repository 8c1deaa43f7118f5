package io.weir.internal.reorder;

import io.weir.Bytes;
import io.weir.Message;

/**
 * A message's dependencies and payload as one run of bytes, to store and to compare. {@link StoredEvent} reads it back.
 *
 * <pre>
 *  8 bytes        how many dependencies
 *  8 bytes each   their ids, ascending
 *  the rest       the payload
 * </pre>
 */
final class MessageContent implements Bytes {
    private Message message = new Message();
    private int payloadStart;

    static int payloadStart(int dependencies) {
        return (1 + dependencies) * Long.BYTES;
    }

    MessageContent of(Message message) {
        this.message = message;
        payloadStart = payloadStart(message.dependencyCount());
        return this;
    }

    @Override
    public int length() {
        return payloadStart + message.payload().length();
    }

    @Override
    public byte getByte(int offset) {
        return offset >= payloadStart
                ? message.payload().getByte(offset - payloadStart)
                : (byte) (headerWord(offset / Long.BYTES) >>> (offset % Long.BYTES * Byte.SIZE));
    }

    @Override
    public long getLong(int offset) {
        if (offset >= payloadStart) {
            return message.payload().getLong(offset - payloadStart);
        }
        return offset % Long.BYTES == 0 ? headerWord(offset / Long.BYTES) : Bytes.super.getLong(offset);
    }

    private long headerWord(int index) {
        return index == 0 ? message.dependencyCount() : message.dependency(index - 1);
    }
}
