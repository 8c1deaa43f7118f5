package io.weir.internal.snapshot;

import io.weir.Plan;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/**
 * A snapshot on its way to a file. It is written under a name ending in {@code .partial}, and takes the real name only
 * once it is whole and on disk, so a crash at any point leaves the old file or the new.
 */
public final class SnapshotFile implements Closeable {
    private final Path file;
    private final Path partial;

    /** A stream and not a channel, which an interrupt of the writing shard would close. */
    private final FileOutputStream stream;

    private final SnapshotWriter writer;

    public SnapshotFile(Path file, Plan<?> plan, Map<String, String> offsets) throws IOException {
        Map<String, String> checked = SnapshotWriter.checkOffsets(offsets);
        this.file = file.toAbsolutePath();
        partial = this.file.resolveSibling(this.file.getFileName() + ".partial");
        stream = new FileOutputStream(partial.toFile());
        writer = new SnapshotWriter(stream, plan, checked);
    }

    public SnapshotWriter writer() {
        return writer;
    }

    /** Called once every shard has added itself to the {@link #writer}. */
    public void commit() throws IOException {
        writer.finish();
        stream.getFD().sync();
        stream.close();
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        syncDirectory();
    }

    private void syncDirectory() throws IOException {
        FileChannel directory;
        try {
            directory = FileChannel.open(file.resolveSibling(""));
        } catch (AccessDeniedException e) {
            // Windows cannot open a directory, and journals the rename without being asked.
            return;
        }
        try (directory) {
            directory.force(true);
        }
    }

    /** Removes what was written, unless it was committed. */
    @Override
    public void close() throws IOException {
        try {
            stream.close();
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
