package io.weir.internal.store;

import io.weir.Spill;
import java.nio.file.Path;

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
    public PageStore open(long slots) {
        return new FilePageStore(new ScratchDirectory(directory), slots);
    }

    @Override
    public String toString() {
        return "a file spill in " + directory;
    }
}
