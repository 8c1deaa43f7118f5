package io.weir.spill;

import io.weir.internal.store.PageStore;
import io.weir.internal.store.PageStoreFactory;
import io.weir.internal.store.ScratchDirectory;
import java.nio.file.Path;
import java.util.Optional;

/** The engine's side of a {@link ChronicleSpill}. */
final class ChronicleStoreFactory implements ChronicleSpill, PageStoreFactory {
    private final Path directory;
    private final long limitBytes;
    private final boolean onDemand;

    ChronicleStoreFactory(Path directory, long limitBytes, boolean onDemand) {
        this.directory = directory;
        this.limitBytes = PageStoreFactory.checkLimit(limitBytes);
        this.onDemand = onDemand;
    }

    @Override
    public ChronicleSpill openOnDemand() {
        return new ChronicleStoreFactory(directory, limitBytes, true);
    }

    @Override
    public ChronicleSpill limit(long bytes) {
        return new ChronicleStoreFactory(directory, bytes, onDemand);
    }

    @Override
    public long limitBytes() {
        return limitBytes;
    }

    @Override
    public PageStore open(long slots) {
        Optional<String> reason = ChronicleRuntime.unavailableReason();
        if (reason.isPresent()) {
            throw new IllegalStateException(reason.get());
        }
        ScratchDirectory scratch = new ScratchDirectory(directory);
        scratch.checkUsable();
        Grower grower = Grower.start(new BlockMaps(scratch, slots));
        if (!onDemand && slots > 0) {
            try {
                grower.await(1);
            } catch (RuntimeException e) {
                grower.close();
                throw e;
            }
        }
        return new ChroniclePageStore(grower, slots);
    }

    @Override
    public String toString() {
        return "a Chronicle Map spill in " + directory;
    }
}
