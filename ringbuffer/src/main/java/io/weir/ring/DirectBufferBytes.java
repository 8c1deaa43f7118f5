package io.weir.ring;

import io.weir.Bytes;
import java.nio.ByteOrder;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Part of an Agrona buffer as a key or payload, for any engine: {@code message.payload(view.wrap(buffer, offset,
 * length))}. It copies nothing, so the bytes must stay as they are until the message is sent. Make one for each sending
 * thread and reuse it.
 */
public final class DirectBufferBytes implements Bytes {
    private @Nullable DirectBuffer buffer;
    private int start;
    private int length;

    /** Makes a view of no bytes. */
    public DirectBufferBytes() {}

    /**
     * {@return this view, now of these bytes}
     *
     * @throws IndexOutOfBoundsException if they do not lie within the buffer
     */
    public DirectBufferBytes wrap(DirectBuffer buffer, int offset, int length) {
        this.start = Objects.checkFromIndexSize(offset, length, buffer.capacity());
        this.length = length;
        this.buffer = buffer;
        return this;
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public byte getByte(int offset) {
        int index = start + Objects.checkIndex(offset, length);
        return Objects.requireNonNull(buffer).getByte(index);
    }

    @Override
    public long getLong(int offset) {
        int index = start + Objects.checkFromIndexSize(offset, Long.BYTES, length);
        return Objects.requireNonNull(buffer).getLong(index, ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public void copyTo(byte[] target, int offset) {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (buffer != null) {
            buffer.getBytes(start, target, offset, length);
        }
    }
}
