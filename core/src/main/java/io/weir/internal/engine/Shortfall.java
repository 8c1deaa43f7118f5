package io.weir.internal.engine;

import static io.weir.internal.store.PageStore.PAGE_BYTES;

import io.weir.SnapshotException;
import io.weir.Spill;
import io.weir.internal.memory.MemorySize;
import io.weir.internal.memory.Reserve;
import io.weir.internal.store.FileStoreFactory;
import io.weir.internal.store.PageStoreFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Works out the memory that a snapshot needs, once it has been found not to fit. Only loading tells, so it is loaded into
 * small shards that spill to a scratch directory.
 */
public final class Shortfall {
    /** A shard with more memory than this lays its state out no more tightly. */
    private static final long TRIAL_BYTES = 5 << 20;

    private static final long KIB = 1024;

    /** Loads the snapshot into new shards, and returns the bytes of pages that the fullest needs. */
    @FunctionalInterface
    public interface Trial {
        long fullestShardBytes(long memoryBytes, Spill spill) throws IOException;
    }

    private final Trial trial;
    private final Spill scratch;
    private final int shards;
    private final ShardLimits limits;
    private final long spillShare;
    private final int messagePages;

    Shortfall(List<Shard> refused, Path scratch, Trial trial) {
        this(refused.get(0).limits(), refused.size(), refused.get(0).reserve().message(), scratch, trial);
    }

    public Shortfall(SharedMemory refused, int shards, Path scratch, Trial trial) {
        this(refused.limits, shards, refused.messagePages(), scratch, trial);
    }

    private Shortfall(ShardLimits limits, int shards, int messagePages, Path scratch, Trial trial) {
        this.limits = limits;
        this.shards = shards;
        this.messagePages = messagePages;
        this.trial = trial;
        this.scratch = new FileStoreFactory(scratch, Long.MAX_VALUE);
        PageStoreFactory stores = limits.stores();
        spillShare = stores == null ? 0 : stores.limitBytes() / shards;
    }

    /** Returns a refusal for lack of room with the amount, and any other as it is. Damage further on in the file is thrown instead. */
    public SnapshotException explain(SnapshotException refusal) {
        if (refusal.problem() != SnapshotException.Problem.NO_ROOM) {
            return refusal;
        }
        try {
            long share = shareFor(trial.fullestShardBytes(TRIAL_BYTES * shards, scratch));
            // A small shard's layout depends on its size, so the answer is tried in turn.
            for (long tried = 0; tried < share && share < TRIAL_BYTES; ) {
                tried = share;
                share = Math.max(share, shareFor(trial.fullestShardBytes(tried * shards, scratch)));
            }
            String remedy = share > MemorySize.MOST_BYTES ? "more shards" : "more memory";
            return new SnapshotException(
                    SnapshotException.Problem.NO_ROOM,
                    "there is no room for the snapshot's state: it needs memory of " + share * shards + " bytes with "
                            + shards + (shards == 1 ? " shard" : " shards")
                            + (spillShare == 0 ? " and no spill" : " and this spill")
                            + ", and the engine has " + limits.engineCapBytes() + ". Give it " + remedy
                            + ", or a larger spill");
        } catch (IOException | UncheckedIOException | IllegalArgumentException noTrial) {
            refusal.addSuppressed(noTrial);
            return refusal;
        }
    }

    /** The least share of the cap, in whole KiB and above the refused one, that holds some state beside its reserve. */
    private long shareFor(long stateBytes) {
        long tooFew = limits.engineCapBytes() / shards / KIB;
        long enough = 2 * (tooFew + stateBytes / KIB + messagePages);
        while (enough - tooFew > 1) {
            long middle = (tooFew + enough) / 2;
            MemorySize size =
                    MemorySize.of(middle * KIB, spillShare, limits.size().stages());
            int capacity = size.capacityPages();
            if (capacity - Reserve.of(capacity, messagePages).pages() - size.headroomPages()
                    >= stateBytes / PAGE_BYTES) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return enough * KIB;
    }
}
