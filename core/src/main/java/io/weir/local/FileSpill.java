package io.weir.local;

import io.weir.Spill;
import io.weir.internal.store.FileStoreFactory;
import java.nio.file.Path;
import java.util.Objects;

/** A spill in plain files, one for each shard. It needs no library and no JVM flag, and serves any engine. */
public final class FileSpill {
    private FileSpill() {}

    /**
     * {@return a spill with no limit in this directory} The directory must exist and be writable when an engine starts,
     * or the start throws {@link java.io.UncheckedIOException}. Engines and processes may share it.
     */
    public static Spill in(Path directory) {
        return new FileStoreFactory(Objects.requireNonNull(directory, "directory"), Long.MAX_VALUE);
    }
}
