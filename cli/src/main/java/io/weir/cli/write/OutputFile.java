package io.weir.cli.write;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.weir.cli.shell.Console;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.ByteBuilder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Standard output, or a file that is written under another name and takes its own only when it is complete. */
public final class OutputFile implements AutoCloseable {
    private final Path path;
    private final @Nullable Path partial;
    private final OutputStream stream;

    private OutputFile(Path path, @Nullable Path partial, OutputStream stream) {
        this.path = path;
        this.partial = partial;
        this.stream = stream;
    }

    /** Opens a path; {@code -} is standard output, and a name that ends in {@code .gz} is compressed. */
    public static OutputFile open(Path path, Console console) {
        if (path.toString().equals("-")) {
            return new OutputFile(path, null, console.out());
        }
        try {
            if (Files.isDirectory(path)) {
                throw new IOException("it is a directory");
            }
            if (isStream(path)) {
                return new OutputFile(path, null, Files.newOutputStream(path, StandardOpenOption.APPEND));
            }
            boolean exists = Files.exists(path);
            if (exists && !Files.isWritable(path)) {
                throw new IOException("permission denied");
            }
            Path target = exists ? path.toRealPath() : path;
            String name =
                    ".weir-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part";
            Path partial = console.leftovers().add(() -> Files.createFile(target.resolveSibling(name)));
            if (exists && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(target));
            }
            OutputStream stream = Files.newOutputStream(partial, StandardOpenOption.WRITE);
            boolean packed = path.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
            return new OutputFile(target, partial, packed ? new GZIPOutputStream(stream, 64 << 10) : stream);
        } catch (IOException e) {
            throw Failure.usage("cannot write " + path + ": " + Failure.why(e));
        }
    }

    /** {@return whether a path is a device, a pipe or an open descriptor, which must be written in place} */
    public static boolean isStream(Path path) {
        return path.toString().matches("-|/dev/(stdout|stderr|fd/\\d+)")
                || (Files.exists(path) && !Files.isRegularFile(path));
    }

    /** Writes some bytes and clears them. Any thread may call it. */
    public synchronized void drain(ByteBuilder bytes) {
        try {
            if (bytes.length() > 0) {
                stream.write(bytes.bytes(), 0, bytes.length());
            }
            bytes.clear();
        } catch (IOException e) {
            throw Failure.of("cannot write " + path, e);
        }
    }

    /** Gives the file its name. */
    public synchronized void complete() {
        try {
            stream.close();
            if (partial != null) {
                Files.move(partial, path, ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw Failure.of("cannot write " + path, e);
        }
    }

    @Override
    public synchronized void close() {
        try {
            stream.close();
        } catch (IOException ignored) {
            // Either complete() has reported it, or the file is being thrown away.
        }
    }
}
