package io.weir.spill;

import static io.weir.internal.store.PageStore.PAGE_WORDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.weir.Spill;
import io.weir.internal.store.PageStore;
import io.weir.internal.store.PageStoreFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What every page store must do. */
@Timeout(60)
abstract class PageStoreContract {
    @TempDir
    Path directory;

    abstract Spill spillIn(Path directory);

    final PageStore open(Path directory, long slots) {
        return ((PageStoreFactory) spillIn(directory)).open(slots);
    }

    static long[] page(long seed) {
        return new SplittableRandom(seed).longs(PAGE_WORDS).toArray();
    }

    static long[] read(PageStore store, long slot) {
        long[] words = new long[PAGE_WORDS];
        store.read(slot, words, 0);
        return words;
    }

    @Test
    void readsGiveWhatWasLastWritten() {
        int slots = 20_000;
        SplittableRandom random = new SplittableRandom(1);
        Map<Long, Long> twin = new HashMap<>();
        try (PageStore store = open(directory, slots)) {
            for (long step = 0; step < 60_000; step++) {
                long slot = random.nextLong(Math.min(slots, step + 1));
                if (twin.containsKey(slot) && random.nextBoolean()) {
                    assertArrayEquals(page(twin.get(slot)), read(store, slot));
                } else {
                    store.write(slot, page(step), 0);
                    twin.put(slot, step);
                }
            }
            twin.forEach((slot, seed) -> assertArrayEquals(page(seed), read(store, slot)));
        }
    }

    @Test
    void touchesOnlyThePageAtTheOffset() {
        long[] source = new SplittableRandom(2).longs(3 * PAGE_WORDS).toArray();
        long[] target = new long[3 * PAGE_WORDS];
        try (PageStore store = open(directory, 1)) {
            store.write(0, source, 7);
            store.read(0, target, PAGE_WORDS);
        }
        long[] expected = new long[3 * PAGE_WORDS];
        System.arraycopy(source, 7, expected, PAGE_WORDS, PAGE_WORDS);
        assertArrayEquals(expected, target);
    }

    @Test
    void refusesASlotBeyondItsShare() {
        try (PageStore store = open(directory, 3)) {
            store.write(2, page(1), 0);
            assertThrows(IndexOutOfBoundsException.class, () -> store.write(3, page(1), 0));
        }
    }

    @Test
    void storesThatShareADirectoryKeepApartAndShowNoFile() {
        try (PageStore first = open(directory, 1);
                PageStore second = open(directory, 1)) {
            first.write(0, page(1), 0);
            second.write(0, page(2), 0);
            assertArrayEquals(page(1), read(first, 0));
            assertArrayEquals(page(2), read(second, 0));
            assertEquals(List.of(), Arrays.asList(directory.toFile().list()));
        }
    }

    @Test
    void anInterruptLosesNoPageAndStaysSet() {
        Thread.currentThread().interrupt();
        try (PageStore store = open(directory, 100_000)) {
            store.write(0, page(1), 0);
            store.write(10_000, page(2), 0);
            assertArrayEquals(page(1), read(store, 0));
            assertArrayEquals(page(2), read(store, 10_000));
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @Test
    void writingAndReadingAllocateNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] words = page(1);
        int pages = 20_000;
        long least = Long.MAX_VALUE;
        try (PageStore store = open(directory, 1000)) {
            for (int round = 0; round < 10 && least > 0; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < pages; i++) {
                    store.write(i % 1000, words, 0);
                    store.read(i % 1000 / 2, words, 0);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
        }
        assertEquals(0, least);
    }

    @Test
    void aMissingDirectoryIsNamed() {
        Path missing = directory.resolve("missing");
        assertEquals(
                "cannot create a file in the spill directory " + missing + ": it does not exist",
                assertThrows(UncheckedIOException.class, () -> open(missing, 1)).getMessage());
    }

    @Test
    void aFileInPlaceOfTheDirectoryIsNamed() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));
        assertEquals(
                "cannot create a file in the spill directory " + file + ": it is not a directory",
                assertThrows(UncheckedIOException.class, () -> open(file, 1)).getMessage());
    }

    @Test
    void aReadOnlyDirectoryIsNamed() throws Exception {
        assertEquals(
                "cannot create a file in the spill directory " + directory + ": permission denied",
                ReadOnlyDirectory.errorOfOpening(this, directory));
    }

    @Test
    void aLimitGivesANewSpillAndMustNotBeNegative() {
        Spill unlimited = spillIn(directory);
        assertEquals(4096, ((PageStoreFactory) unlimited.limit(4096)).limitBytes());
        assertEquals(Long.MAX_VALUE, ((PageStoreFactory) unlimited).limitBytes());
        assertThrows(IllegalArgumentException.class, () -> unlimited.limit(-1));
    }
}
