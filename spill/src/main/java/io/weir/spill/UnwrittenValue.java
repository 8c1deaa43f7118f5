package io.weir.spill;

import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.RandomDataInput;
import net.openhft.chronicle.bytes.RandomDataOutput;
import net.openhft.chronicle.hash.AbstractData;
import org.jspecify.annotations.Nullable;

/** A value of zeros for a new map, whose file has those already. Writing them would give the kernel every page to write back. */
final class UnwrittenValue extends AbstractData<byte[]> {
    private final int size;

    UnwrittenValue(int size) {
        this.size = size;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    @SuppressWarnings("rawtypes") // Chronicle declares it so.
    public void writeTo(RandomDataOutput target, long targetOffset) {}

    @Override
    public RandomDataInput bytes() {
        return BytesStore.wrap(get());
    }

    @Override
    public long offset() {
        return 0;
    }

    @Override
    public byte[] get() {
        return new byte[size];
    }

    @Override
    public byte[] getUsing(byte @Nullable [] using) {
        return get();
    }
}
