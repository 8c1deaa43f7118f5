package io.weir.spill;

import static io.weir.internal.store.PageStore.PAGE_BYTES;
import static io.weir.spill.BlockMaps.BLOCK_PAGES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weir.Spill;
import io.weir.internal.store.PageStore;
import io.weir.internal.store.PageStoreFactory;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ChroniclePageStoreTest extends PageStoreContract {
    private static final long NO_LIMIT = Long.MAX_VALUE / PAGE_BYTES;
    private static final long BLOCK_BYTES = (long) BLOCK_PAGES * PAGE_BYTES;

    @Override
    Spill spillIn(Path directory) {
        return ChronicleSpill.in(directory);
    }

    @Test
    void diskUseStaysWithinTheSlotsGiven() throws IOException {
        int slots = 9 * BLOCK_PAGES + 5;
        try (PageStore store = open(directory, slots)) {
            store.expect(Long.MAX_VALUE);
            for (int slot = 0; slot < slots; slot++) {
                store.write(slot, page(slot), 0);
            }
            for (int slot = 0; slot < slots; slot++) {
                assertArrayEquals(page(slot), read(store, slot));
            }
            long overhead = bytesOfOpenFiles() - (long) slots * PAGE_BYTES;
            assertTrue(overhead >= 0 && overhead < 64 << 10, overhead + " bytes beyond the pages");
        }
        assertEquals(0, bytesOfOpenFiles());
    }

    @Test
    void onDemandTakesNoDiskUntilItExpectsPagesAndThenGrowsByItself() throws Exception {
        try (PageStore store = openOnDemand(directory)) {
            Thread.sleep(100);
            assertEquals(0, bytesOfOpenFiles());
            store.expect(20 * BLOCK_PAGES);
            while (bytesOfOpenFiles() < 20 * BLOCK_BYTES) {
                Thread.sleep(5);
            }
            store.write(0, page(1), 0);
            assertArrayEquals(page(1), read(store, 0));
        }
        assertEquals(0, bytesOfOpenFiles());
    }

    @Test
    void onDemandStillChecksTheDirectoryAtOnce() {
        assertThrows(UncheckedIOException.class, () -> openOnDemand(directory.resolve("missing")));
    }

    @Test
    void failingToGrowHarmsOnlyTheWriteThatNeedsTheRoom() throws IOException {
        Path inner = Files.createDirectory(directory.resolve("inner"));
        try (PageStore store = open(inner, NO_LIMIT)) {
            Files.delete(inner);
            store.expect(100 * BLOCK_PAGES);
            store.write(2 * BLOCK_PAGES, page(1), 0);
            assertEquals(
                    "cannot create a file in the spill directory " + inner + ": it does not exist",
                    assertThrows(UncheckedIOException.class, () -> store.write(50 * BLOCK_PAGES, page(2), 0))
                            .getMessage());
            assertArrayEquals(page(1), read(store, 2 * BLOCK_PAGES));
        }
    }

    @Test
    void aMistakeThrowsAndTouchesNoStrayMemory() {
        PageStore store = open(directory, NO_LIMIT);
        store.write(0, page(1), 0);
        assertThrows(IndexOutOfBoundsException.class, () -> store.read(0, page(1), 1));
        assertThrows(IndexOutOfBoundsException.class, () -> store.write(0, page(1), -1));
        assertThrows(IndexOutOfBoundsException.class, () -> read(store, 1L << 40));
        store.close();
        store.close();
        assertThrows(IndexOutOfBoundsException.class, () -> read(store, 0));
        assertThrows(IllegalStateException.class, () -> store.write(0, page(1), 0));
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
        assertTrue(output.contains("io.weir.spill.ChroniclePageStore "));
        assertFalse(output.contains("net.openhft.chronicle.core.Jvm "));
    }

    static final class RoundTrip {
        public static void main(String[] arguments) {
            try (PageStore store = openOnDemand(Path.of(arguments[0]))) {
                long[] words = new long[PageStore.PAGE_WORDS];
                words[5] = 42;
                store.write(0, words, 0);
                System.out.println("read back " + read(store, 0)[5]);
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    static final class Unused {
        public static void main(String[] arguments) {
            openOnDemand(Path.of(arguments[0])).close();
        }
    }

    private static PageStore openOnDemand(Path directory) {
        return ((PageStoreFactory) ChronicleSpill.in(directory).openOnDemand()).open(NO_LIMIT);
    }

    /** The files have no names, so they are found through this process's descriptors. */
    private long bytesOfOpenFiles() throws IOException {
        File[] descriptors = new File("/proc/self/fd").listFiles();
        assumeTrue(descriptors != null, "open files cannot be listed here");
        Path realDirectory = directory.toRealPath();
        long bytes = 0;
        for (File descriptor : descriptors) {
            try {
                if (Files.readSymbolicLink(descriptor.toPath()).startsWith(realDirectory)) {
                    bytes += descriptor.length();
                }
            } catch (IOException closedSinceListing) {
                // It takes no room any more.
            }
        }
        return bytes;
    }
}
