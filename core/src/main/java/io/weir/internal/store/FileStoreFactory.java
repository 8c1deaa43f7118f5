package io.weir.internal.store;

import io.weir.Spill;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/** The spill behind {@code FileSpill}. */
public final class FileStoreFactory implements PageStoreFactory {
    private final Path directory;
    private final long limitBytes;

    public FileStoreFactory(Path directory, long limitBytes) {
        this.directory = directory;
        this.limitBytes = PageStoreFactory.checkLimit(limitBytes);
    }

    @Override
    public Spill limit(long bytes) {
        return new FileStoreFactory(directory, bytes);
    }

    @Override
    public long limitBytes() {
        return limitBytes;
    }

    @Override
    public PageStore open(int slots, StoreBuffers buffers, LongConsumer diskBytes) {
        FileVolume volume = new FileVolume(ScratchDirectory.ofSpill(directory), buffers.piecePages());
        volume.open();
        return new WriteBehindStore(volume, slots, buffers, diskBytes);
    }

    @Override
    public String toString() {
        return "a file spill in " + directory;
    }
}
