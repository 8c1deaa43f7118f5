package io.weir.internal.store;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names that scratch files have for a moment. The JDK cannot make a file with no name, so a process that is killed
 * in that moment leaves one. The name says whose it is, which lets the next process remove it.
 *
 * <pre>
 *  weir-PLACE-PID-RANDOM.spill    PLACE stands for the machine and container within which PID means something
 * </pre>
 */
final class ScratchNames {
    private static final String SUFFIX = ".spill";
    private static final Pattern NAME = Pattern.compile("weir-(\\p{XDigit}+)-(\\d{1,18})-\\d+\\.spill");

    /** No live process takes this long to open a file, so it covers other places, and ids that have been reused. */
    private static final Duration SURELY_ABANDONED = Duration.ofMinutes(10);

    private static final String PLACE = place();

    private ScratchNames() {}

    /** Makes a file exclusively, with mode 600 where there are POSIX permissions. */
    static Path create(Path directory) throws IOException {
        return Files.createTempFile(
                directory, "weir-" + PLACE + "-" + ProcessHandle.current().pid() + "-", SUFFIX);
    }

    /** Removes the files of processes that have died, as far as this one may. */
    static void removeAbandoned(Path directory) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "weir-*" + SUFFIX)) {
            files.forEach(ScratchNames::removeIfAbandoned);
        } catch (IOException | DirectoryIteratorException ignored) {
            // If the directory is of no use, making a file in it says why.
        }
    }

    private static void removeIfAbandoned(Path file) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        if (!name.matches()) {
            return;
        }
        try {
            BasicFileAttributes found =
                    Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            boolean dead = name.group(1).equals(PLACE)
                    && ProcessHandle.of(Long.parseLong(name.group(2))).isEmpty();
            boolean old =
                    found.lastModifiedTime().toInstant().isBefore(Instant.now().minus(SURELY_ABANDONED));
            if (found.isRegularFile() && (dead || old)) {
                Files.delete(file);
            }
        } catch (IOException ignored) {
            // It has gone already, or is another user's.
        }
    }

    private static String place() {
        try {
            String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id"));
            return Integer.toHexString((boot + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))).hashCode());
        } catch (IOException | UnsupportedOperationException notLinux) {
            return "0";
        }
    }
}
