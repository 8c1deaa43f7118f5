package io.weir.cli.checkpoint;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.weir.cli.read.Compression;
import io.weir.cli.shell.Failure;
import io.weir.cli.write.OutputFile;
import io.weir.cli.write.Packing;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An output that grows in the checkpoint directory, and moves to its own name when the run is complete. */
final class DurableOutput extends OutputStream {

    final Path named;

    private final Path part;
    private final Path target;
    private @Nullable SyncedFile file;

    /** A compressed file may have many members. Each checkpoint ends one, so the file can be cut there and go on. */
    private @Nullable OutputStream member;

    private boolean packed;

    DurableOutput(Path named, Path part) {
        this.named = named;
        this.part = part;
        try {
            target = OutputFile.targetOf(named);
            // A run that takes hours should not find this out at its end.
            Path directory = target.toAbsolutePath().resolveSibling("").toRealPath();
            if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
                throw new IOException(Files.isDirectory(directory) ? "permission denied" : "not a directory");
            }
        } catch (IOException e) {
            throw Failure.usage("cannot write " + named + ": " + Failure.why(e));
        }
    }

    void create() throws IOException {
        packed = Compression.ofName(named.toString()) != null;
        if (Compression.ofName(named.toString()) == Compression.ZIP) {
            throw Failure.usage(
                    "--checkpoint cannot add to a zip, so it cannot write " + named + "; name it .zst or .gz");
        }
        file = SyncedFile.create(part);
        OutputFile.copyPermissions(target, part);
        // Even a file with no rows must have a member.
        stream();
    }

    /** Goes back to what a checkpoint saw, and returns false if the file no longer starts with that. */
    boolean resume(String fingerprint) throws IOException {
        Fingerprint start = Files.exists(part) ? Fingerprint.ofStart(part, Fingerprint.lengthIn(fingerprint)) : null;
        if (start == null || !start.toString().equals(fingerprint)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(part)) {
            // An earlier release wrote plain text under any name but .gz.
            packed =
                    Compression.ofMagic(new String(in.readNBytes(Compression.MAGIC_BYTES), StandardCharsets.ISO_8859_1))
                            != null;
        }
        file = SyncedFile.resume(part, start);
        return true;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        stream().write(bytes, offset, length);
    }

    @Override
    public synchronized void flush() throws IOException {
        if (member != null) {
            member.flush();
        }
    }

    /** {@return the fingerprint of the output so far}, once that is on the disk. */
    synchronized String sync() {
        try {
            if (member != null) {
                member.close();
                member = null;
            }
            return Objects.requireNonNull(file).sync();
        } catch (IOException e) {
            throw Failure.of("cannot write " + part, e);
        }
    }

    /** Gives the file its name, unless it has it already. A crash at any point leaves the part or the whole target. */
    void publish() {
        try {
            release();
            if (Files.exists(part)) {
                move();
            }
        } catch (IOException e) {
            throw Failure.of("cannot write " + named, e);
        }
    }

    /** Puts a copy of the output so far under its name, and keeps the part for the next run to add to. */
    synchronized void publishCopy() {
        sync();
        try {
            copy();
        } catch (IOException e) {
            throw Failure.of("cannot write " + named, e);
        }
    }

    /** As {@link #publishCopy}, and keeps the copy up to date. */
    synchronized void reveal() throws IOException {
        publishCopy();
        Objects.requireNonNull(file).copyTo(target);
    }

    boolean isPublishedAs(@Nullable String fingerprint) throws IOException {
        return Files.exists(target) && Fingerprint.of(target).equals(fingerprint);
    }

    /** Closes the file. {@link #close} does not, since the last sync comes after the writer has finished. */
    synchronized void release() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private void move() throws IOException {
        try {
            Files.move(part, target, ATOMIC_MOVE);
        } catch (AtomicMoveNotSupportedException otherFileSystem) {
            copy();
            Files.delete(part);
        }
    }

    private void copy() throws IOException {
        // A fixed name, so that the next run overwrites a copy that was cut short.
        Path copy = target.resolveSibling(
                ".weir-" + Integer.toHexString(target.toString().hashCode()) + ".part");
        try (SyncedFile out = SyncedFile.create(copy)) {
            OutputFile.copyPermissions(part, copy);
            Files.copy(part, out);
            out.sync();
        }
        Files.move(copy, target, ATOMIC_MOVE);
        CheckpointDirectory.sync(target.toAbsolutePath().resolveSibling(""));
    }

    private OutputStream stream() throws IOException {
        SyncedFile plain = Objects.requireNonNull(file);
        if (member == null && packed) {
            member = Packing.byName(named, new KeptOpen(plain));
        }
        return member == null ? plain : member;
    }

    private static final class KeptOpen extends FilterOutputStream {
        KeptOpen(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() {}
    }
}
