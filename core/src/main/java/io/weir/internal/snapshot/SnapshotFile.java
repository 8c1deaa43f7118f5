package io.weir.internal.snapshot;

import io.weir.Plan;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A snapshot on its way to a file. It is written under a name ending in {@code .partial}, and takes the real name only
 * once it is whole and on disk, so a crash at any point leaves the old file or the new.
 */
public final class SnapshotFile implements Closeable {
    /** Two snapshots that shared a partial file would mix their bytes, and then replace the good one. */
    private static final Set<Path> BEING_WRITTEN = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final Path partial;

    /** A stream and not a channel, which an interrupt of the writing shard would close. */
    private final FileOutputStream stream;

    private final SnapshotWriter writer;

    public SnapshotFile(Path file, Plan<?> plan, Map<String, String> offsets) throws IOException {
        this(file, plan, offsets, () -> {});
    }

    public SnapshotFile(Path file, Plan<?> plan, Map<String, String> offsets, Runnable afterChunk) throws IOException {
        Map<String, String> checked = SnapshotWriter.checkOffsets(offsets);
        this.file = file.toAbsolutePath();
        partial = this.file.resolveSibling("").toRealPath().resolve(this.file.getFileName() + ".partial");
        if (!BEING_WRITTEN.add(partial)) {
            throw new IOException("another snapshot is being written to " + file);
        }
        try {
            stream = new FileOutputStream(partial.toFile()) {
                @Override
                public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
                    super.write(bytes, offset, length);
                    afterChunk.run();
                }
            };
        } catch (IOException | RuntimeException e) {
            BEING_WRITTEN.remove(partial);
            throw e;
        }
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
        // Unlike a FileChannel, this kind is not closed by an interrupt, which would come too late to keep the old
        // file.
        AsynchronousFileChannel directory;
        try {
            directory = AsynchronousFileChannel.open(file.resolveSibling(""));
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
        try (Closeable removal = () -> Files.deleteIfExists(partial)) {
            // A shard may still be writing if its caller was interrupted, and must not find the descriptor reused.
            synchronized (stream) {
                stream.close();
            }
        } finally {
            BEING_WRITTEN.remove(partial);
        }
    }
}
