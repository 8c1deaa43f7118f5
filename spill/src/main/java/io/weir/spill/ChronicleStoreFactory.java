package io.weir.spill;

import io.weir.internal.store.PageStore;
import io.weir.internal.store.PageStoreFactory;
import io.weir.internal.store.ScratchDirectory;
import io.weir.internal.store.StoreBuffers;
import io.weir.internal.store.WriteBehindStore;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongConsumer;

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
    public PageStore open(int slots, StoreBuffers buffers, LongConsumer diskBytes) {
        Optional<String> reason = ChronicleRuntime.unavailableReason();
        if (reason.isPresent()) {
            throw new IllegalStateException(reason.get());
        }
        ScratchDirectory scratch = ScratchDirectory.ofSpill(directory);
        scratch.checkUsable();
        ChronicleVolume volume = new ChronicleVolume(scratch, slots, buffers.piecePages());
        if (!onDemand) {
            volume.resize(1);
        }
        return new WriteBehindStore(volume, slots, buffers, diskBytes);
    }

    @Override
    public String toString() {
        return "a Chronicle Map spill in " + directory;
    }
}
