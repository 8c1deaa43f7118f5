package io.weir.spill;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weir.Spill;
import io.weir.internal.store.PageStore;
import io.weir.internal.store.ScratchDirectory;
import io.weir.local.FileSpill;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

class FilePageStoreTest extends PageStoreContract {
    @Override
    Spill spillIn(Path directory) {
        return FileSpill.in(directory);
    }

    @Test
    void aScratchFileIsForItsOwnerAlone() {
        assumeTrue(directory.getFileSystem().supportedFileAttributeViews().contains("posix"));
        try (ScratchDirectory scratch = new ScratchDirectory(directory)) {
            assertEquals(
                    PosixFilePermissions.fromString("rw-------"),
                    scratch.open(file -> Files.getPosixFilePermissions(file.toPath())));
        }
    }

    @Test
    void aFailedReadNamesTheDirectoryAndSpoilsNoOtherPage() {
        try (PageStore store = open(directory, 10)) {
            store.write(0, page(1), 0);
            String message = assertThrows(UncheckedIOException.class, () -> read(store, 5))
                    .getMessage();
            assertTrue(message.startsWith("cannot read a page in the spill directory " + directory), message);
            store.write(1, page(2), 0);
            assertArrayEquals(page(2), read(store, 1));
        }
    }
}
