package io.weir.spill;

import static io.weir.internal.store.PageStore.PAGE_BYTES;
import static io.weir.spill.BlockMaps.BLOCK_PAGES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weir.Spill;
import io.weir.internal.store.PageStore;
import io.weir.internal.store.PageStoreFactory;
import io.weir.internal.store.ScratchDirectory;
import io.weir.internal.store.StoreBuffers;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ChroniclePageStoreTest extends PageStoreContract {

    @Override
    Spill spillIn(Path directory) {
        return ChronicleSpill.in(directory);
    }

    @Test
    void diskUseStaysWithinTheSlotsGiven() throws IOException {
        int slots = 9 * BLOCK_PAGES + 5;
        try (PageStore store = open(directory, slots, StoreBuffers.forWriting(1))) {
            for (int page = 0; page < slots; page++) {
                store.write(page, page(page), 0);
            }
            store.discard(0);
            store.write(0, page(0), 0);
            for (int page = 0; page < slots; page++) {
                assertArrayEquals(page(page), read(store, page));
            }
            long overhead = bytesOfOpenFiles() - (long) slots * PAGE_BYTES;
            assertTrue(overhead >= 0 && overhead < 256 << 10, overhead + " bytes beyond the pages");
        }
    }

    /** With so short a queue, the test's own thread writes. */
    @Test
    void pagesAreWrittenThroughTheFileAndNotTheMapping() throws IOException {
        Path counts = Path.of("/proc/thread-self/io");
        assumeTrue(Files.isReadable(counts), "a thread's writes are not counted here");
        try (PageStore store = open(directory, 10, StoreBuffers.forWriting(1))) {
            store.write(0, page(0), 0);
            store.write(1, page(1), 0);
            long before = bytesWritten(counts);
            for (int i = 0; i < 100; i++) {
                store.write(i % 10, page(i), 0);
            }
            long bytes = bytesWritten(counts) - before;
            assertTrue(bytes >= 100 * PAGE_BYTES, bytes + " bytes");
            assertArrayEquals(page(90), read(store, 0));
        }
    }

    private static long bytesWritten(Path counts) throws IOException {
        return Long.parseLong(Files.readString(counts).replaceFirst("(?s).*wchar: (\\d+).*", "$1"));
    }

    @Test
    void onDemandTakesNoDiskUntilAPageIsWritten() throws Exception {
        try (PageStore store = openOnDemand(directory)) {
            store.expectWrites();
            assertEquals(0, bytesOfOpenFiles());
            store.write(0, page(1), 0);
            store.write(1, page(2), 0);
            assertTrue(bytesOfOpenFiles() > 0);
            assertArrayEquals(page(1), read(store, 0));
        }
    }

    /** JNR cannot load without a directory to unpack its library into. */
    @Test
    void spaceIsReservedEvenWhereJnrCannotLoad() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/stat")) && Files.isDirectory(Path.of("/proc/self/fd")));
        List<String> flags =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        flags.add("-Djffi.extract.dir=" + directory.resolve("missing"));
        String output = ChildJvm.run(List.of(), flags, Holes.class, directory.toString());
        assertTrue(output.endsWith("fallocate works: false, holes: false"), output);
    }

    @Test
    void onDemandStillChecksTheDirectoryAtOnce() {
        assertThrows(UncheckedIOException.class, () -> openOnDemand(directory.resolve("missing")));
    }

    @Test
    void missingFlagsGiveOneMessageWhoseFlagsAreEnough() throws Exception {
        assertEquals(Optional.empty(), ChronicleSpill.unavailableReason());
        String refusal = ChildJvm.run(List.of(), List.of(), RoundTrip.class, directory.toString());
        assertTrue(refusal.startsWith("Chronicle Map needs these JVM flags: --"), refusal);
        List<String> flags = List.of(refusal.substring(refusal.indexOf("--")).split(" "));
        String output = ChildJvm.run(List.of(), flags, RoundTrip.class, directory.toString());
        assertTrue(output.endsWith("read back 42"), output);
    }

    @Test
    void anUnusedStoreOnDemandNeverStartsChronicle() throws Exception {
        List<String> flags =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        flags.add("-verbose:class");
        String output = ChildJvm.run(List.of(), flags, Unused.class, directory.toString());
        assertTrue(output.contains("io.weir.spill.ChronicleVolume "));
        assertFalse(output.contains("net.openhft.chronicle.core.Jvm "));
    }

    static final class RoundTrip {
        public static void main(String[] arguments) {
            try (PageStore store = openOnDemand(Path.of(arguments[0]))) {
                long[] words = new long[PageStore.PAGE_WORDS];
                words[5] = 42;
                store.write(0, words, 0);
                store.write(1, words, 0);
                System.out.println("read back " + read(store, 0)[5]);
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    static final class Holes {
        public static void main(String[] arguments) throws IOException {
            try (BlockMaps maps = new BlockMaps(ScratchDirectory.ofSpill(Path.of(arguments[0])), NO_LIMIT, 1)) {
                // The forty-first block starts a map with room for one more.
                maps.resize(41);
                long held = 0;
                Set<Path> seen = new HashSet<>();
                for (File descriptor :
                        new File("/proc/" + ProcessHandle.current().pid() + "/fd").listFiles()) {
                    Path file = descriptor.exists() ? Files.readSymbolicLink(descriptor.toPath()) : descriptor.toPath();
                    // A map's file is open twice.
                    if (file.toString().contains(".spill") && seen.add(file)) {
                        Process stat =
                                new ProcessBuilder("/usr/bin/stat", "-L", "-c", "%b", descriptor.getPath()).start();
                        held += 512
                                * Long.parseLong(
                                        new String(stat.getInputStream().readAllBytes(), UTF_8).strip());
                    }
                }
                System.out.println(
                        "fallocate works: " + BlockMaps.chronicleReserves() + ", holes: " + (held < maps.diskBytes()));
            }
        }
    }

    static final class Unused {
        public static void main(String[] arguments) {
            openOnDemand(Path.of(arguments[0])).close();
        }
    }

    private static PageStore openOnDemand(Path directory) {
        return ((PageStoreFactory) ChronicleSpill.in(directory).openOnDemand())
                .open(NO_LIMIT, StoreBuffers.forWriting(1), bytes -> {});
    }
}
