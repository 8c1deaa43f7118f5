package io.weir.internal.engine;

import io.weir.Message;
import io.weir.Spill;
import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.FrozenPages;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.MemorySize;
import io.weir.internal.memory.Reserve;
import io.weir.internal.memory.Tally;
import io.weir.internal.store.PageStore;
import io.weir.internal.store.StoreBuffers;
import io.weir.internal.time.StreamGauges;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** One partition's memory, for the shards of several stages. */
public final class SharedMemory implements AutoCloseable {
    final ShardLimits limits;
    final Memory memory;
    private final List<Shard> shards = new ArrayList<>();
    private final int headroomPages;

    private SharedMemory(ShardLimits limits, Memory memory) {
        this.limits = limits;
        this.memory = memory;
        headroomPages = limits.size().headroomPages();
    }

    /** Makes something of each partition's memory: all of them, or none. */
    public static <T> List<T> open(
            long capBytes,
            @Nullable Spill spill,
            int partitions,
            int stages,
            BiFunction<Integer, SharedMemory, T> user) {
        ShardLimits whole = ShardLimits.of(capBytes, spill, partitions);
        long spillBytes = whole.stores() == null ? 0 : whole.stores().limitBytes() / partitions;
        ShardLimits limits =
                new ShardLimits(capBytes, MemorySize.of(capBytes / partitions, spillBytes, stages), whole.stores());
        return Shards.openAll(
                limits, partitions, (number, memory) -> user.apply(number, new SharedMemory(limits, memory)));
    }

    /** Builds a second set of stages over a frozen memory. They may only be saved. */
    public static <T> T view(FrozenPages pages, MemorySize size, Function<SharedMemory, T> stages) {
        Memory memory = new Memory(size.ofView(), pages, new Tally());
        T built = stages.apply(new SharedMemory(new ShardLimits(0, memory.size(), null), memory));
        memory.show(pages);
        return built;
    }

    void add(Shard shard) {
        shards.add(shard);
        reserve();
    }

    /** Keeps back what one message may need in every stage, since it may pass through all. */
    void reserve() {
        int messagePages = messagePages();
        memory.reserve(Reserve.of(limits.size().capacityPages(), messagePages).pages());
        if (memory.reservedPages() + headroomPages >= limits.size().capacityPages()) {
            throw limits.tooSmallFor(messagePages);
        }
    }

    int messagePages() {
        return shards.stream().mapToInt(shard -> shard.reserve().message()).sum();
    }

    /** Whether an input may take a row of this length, if need be after due work in every stage. */
    public boolean findRoom(int bytes) {
        int pages = Cells.extraPagesFor(bytes) + headroomPages;
        if (memory.hasRoom(pages)) {
            return true;
        }
        boolean found = false;
        for (int i = 0; !found && i < shards.size(); i++) {
            found = shards.get(i).findRoom(pages);
        }
        return found || shards.isEmpty();
    }

    /** The state that fits in memory before inputs refuse. */
    public long usableBytes() {
        long pages = (long) limits.size().capacityPages() - memory.reservedPages() - headroomPages;
        return Math.min(memory.usableBytes(), pages * PageStore.PAGE_BYTES);
    }

    public FrozenPages freeze(Function<StoreBuffers, PageStore> copies) {
        return memory.freeze(copies.apply(memory.size().snapshotBuffers()));
    }

    public Memory memory() {
        return memory;
    }

    /** All the stages, for a watcher. */
    public WatchedShard watched(ObjIntConsumer<Message> process, StreamGauges stream) {
        return new WatchedShard(
                process,
                memory.tally(),
                stream,
                shards.stream().map(Shard::workspace).toList(),
                limits);
    }

    public long engineCapBytes() {
        return limits.engineCapBytes();
    }

    public void audit() {
        ShardAudit.run(
                memory,
                shards.stream().<Consumer<Audit>>map(shard -> shard::audit).toList());
    }

    @Override
    public void close() {
        memory.close();
    }
}
