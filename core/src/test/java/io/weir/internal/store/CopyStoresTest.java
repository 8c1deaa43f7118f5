package io.weir.internal.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Once the directory is gone, only a store whose files were opened beforehand can work. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "an open file keeps its directory")
class CopyStoresTest {
    private static final int PAGES = 40;

    @TempDir
    Path root;

    @Test
    void filesAreOpenedAheadOnlyWhileSnapshotsShareADirectory() throws IOException {
        Path usual = Files.createDirectory(root.resolve("usual"));
        Path other = Files.createDirectory(root.resolve("other"));
        try (CopyStores stores = new CopyStores()) {
            snapshot(stores, other);
            Files.delete(other);
            assertThrows(UncheckedIOException.class, () -> snapshot(stores, other));

            snapshot(stores, usual);
            snapshot(stores, usual);
            Files.delete(usual);
            snapshot(stores, usual);
            assertThrows(UncheckedIOException.class, () -> snapshot(stores, usual));
        }
    }

    private static void snapshot(CopyStores stores, Path directory) {
        try (PageStore store = stores.take(directory, StoreBuffers.forWriting(4))) {
            for (int page = 0; page < PAGES; page++) {
                store.write(page, content(page), 0);
            }
            long[] read = new long[PageStore.PAGE_WORDS];
            for (int page = 0; page < PAGES; page++) {
                store.read(page, read, 0);
                assertArrayEquals(content(page), read);
            }
        } finally {
            stores.restock(directory);
        }
    }

    private static long[] content(int page) {
        long[] words = new long[PageStore.PAGE_WORDS];
        Arrays.fill(words, page + 1);
        return words;
    }
}
