package io.weir.cli.read;

import io.weir.cli.shell.Console;
import io.weir.cli.shell.Failure;
import io.weir.cli.shell.Stop;
import java.io.File;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file or a set of files, which can be read again from the start, or a live stream, which cannot. */
public final class InputFile {
    private final String name;
    private final Path path;
    private final long size;
    private final @Nullable Pipe pipe;
    private final long openedNs = System.nanoTime();
    private long patienceNs = Long.MAX_VALUE;
    private long bytesRead;
    private byte[] sample = {};
    private boolean resumed;
    private boolean hurried;
    private List<InputFile> parts = List.of();

    private InputFile(String name, Path path, long size, @Nullable Pipe pipe) {
        this.name = name;
        this.path = path;
        this.size = size;
        this.pipe = pipe;
    }

    /** {@return the input that an argument names}; {@code -} is standard input. */
    public static InputFile of(String argument, Console console) {
        try {
            Path path = Path.of(argument);
            if (argument.equals("-")) {
                return new InputFile(nameOf(argument), path, 0, new Pipe(() -> Unpacking.open(console.in(), path)));
            }
            if (Listing.namesMany(path)) {
                return ofParts(argument, path, Listing.of(path));
            }
            path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
            return Files.isRegularFile(path)
                    ? new InputFile(argument, path, Files.size(path), null)
                    : new InputFile(
                            argument, path, 0, new Pipe(() -> Unpacking.open(new FileInputStream(argument), path)));
        } catch (IOException e) {
            throw Failure.usage("cannot read " + argument + ": " + Failure.why(e));
        } catch (InvalidPathException e) {
            throw Failure.usage("cannot read " + argument + ": the name does not fit this locale's character set");
        }
    }

    /** {@return a stream that has no path, as a live input} */
    public static InputFile from(String name, InputStream stream) {
        return new InputFile(name, Path.of(""), 0, new Pipe(() -> stream));
    }

    /** {@return whether an argument names a live input}, without opening it. */
    public static boolean isLive(String argument) {
        File file = new File(argument);
        return argument.equals("-") || (file.exists() && !file.isFile() && !file.isDirectory());
    }

    /** {@return what messages call the input that an argument names} */
    public static String nameOf(String argument) {
        return argument.equals("-") ? "standard input" : argument;
    }

    /** {@return what messages call it} */
    public String name() {
        return name;
    }

    /** {@return the path as it was given} */
    public Path path() {
        return path;
    }

    /** {@return the files of a directory or a pattern, in the order in which they are read; or else just this} */
    public List<InputFile> files() {
        return parts.isEmpty() ? List.of(this) : parts;
    }

    boolean hasParts() {
        return !parts.isEmpty();
    }

    void setBytesRead(long bytes) {
        bytesRead = bytes;
    }

    /** {@return whether it is a Parquet file} One that is encrypted starts like the word PARENT, and ends the same way. */
    boolean isParquet() throws IOException {
        if (pipe != null) {
            return false;
        }
        try (InputStream in = Files.newInputStream(path)) {
            String magic = new String(in.readNBytes(4), StandardCharsets.ISO_8859_1);
            if (magic.equals("PARE") && size >= 12) {
                in.skipNBytes(size - 8);
                return new String(in.readNBytes(4), StandardCharsets.ISO_8859_1).equals(magic);
            }
            return magic.equals("PAR1");
        }
    }

    private static InputFile ofParts(String name, Path path, List<Path> files) throws IOException {
        List<InputFile> parts = new ArrayList<>();
        for (Path file : files) {
            parts.add(new InputFile(file.toString(), file, Files.size(file), null));
        }
        InputFile whole = new InputFile(
                name, path, parts.stream().mapToLong(InputFile::size).sum(), null);
        whole.parts = parts;
        return whole;
    }

    public boolean isLive() {
        return pipe != null;
    }

    /** {@return the bytes on disk, or zero if it is live} */
    public long size() {
        return size;
    }

    /** {@return how many of those bytes have been read} */
    public long bytesRead() {
        return bytesRead + parts.stream().mapToLong(InputFile::bytesRead).sum();
    }

    /** Sets what the reading thread does before it waits for a live input, and now and then while that is busy. */
    public void beforeWaiting(Runnable action) {
        if (pipe != null) {
            pipe.beforeWaiting(action);
        }
    }

    /** Sets how long after its opening the run starts without a first row from this input. {@return this input} */
    public InputFile withPatience(long spanNs) {
        patienceNs = spanNs;
        return this;
    }

    /** Says whether a first line that looks like the header is taken before a second has come. {@return this input} */
    public InputFile withHurriedHeader(boolean hurry) {
        hurried = hurry;
        return this;
    }

    boolean hasHurriedHeader() {
        return hurried && isLive();
    }

    /** Has signals stop a live input, whose reader then throws {@link Stopped}. */
    public void stopOn(Stop stop) {
        if (pipe != null) {
            pipe.stopOn(stop);
            stop.listen();
        }
    }

    /** {@return the text of a live input that the survey saw} */
    public byte[] sample() {
        return sample;
    }

    /** Has the survey see an earlier run's sample instead, so that it settles on the same columns and times. */
    public void resumeAfter(byte[] earlierSample) {
        sample = earlierSample;
        resumed = true;
    }

    public boolean isResumed() {
        return resumed;
    }

    void keepSample(byte[] text) {
        sample = text;
    }

    /** Waits for a live input to say more, and returns true if patience runs out first. */
    boolean outlastsPatience() throws IOException {
        return pipe != null && pipe.staysSilentFor(patienceNs - (System.nanoTime() - openedNs));
    }

    boolean isSilent() throws IOException {
        return pipe != null && pipe.isSilent();
    }

    /** {@return the bytes, unpacked} */
    InputStream open() throws IOException {
        if (pipe != null) {
            return pipe;
        }
        bytesRead = 0;
        InputStream counted = new FilterInputStream(Files.newInputStream(path)) {
            @Override
            public int read() throws IOException {
                int value = super.read();
                bytesRead += value < 0 ? 0 : 1;
                return value;
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = super.read(target, offset, length);
                bytesRead += Math.max(0, count);
                return count;
            }
        };
        return Unpacking.open(counted, path);
    }
}
