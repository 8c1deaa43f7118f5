package io.weir.internal.engine;

import io.weir.Dedup;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Op;
import io.weir.Reason;
import io.weir.Row;
import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.FrozenPages;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.Reserve;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import io.weir.internal.operator.Operator;
import io.weir.internal.snapshot.SnapshotWriter;
import io.weir.internal.state.Agenda;
import io.weir.internal.state.KeyClocks;
import io.weir.internal.state.KeyTable;
import io.weir.internal.state.Workspace;
import io.weir.internal.store.PageStore;
import io.weir.internal.store.StoreBuffers;
import io.weir.internal.time.Times;
import io.weir.internal.time.WatermarkState;
import io.weir.internal.time.Watermarks;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The single writer of some keys' state. It takes each message through verdict, operator and watermarks, in that order,
 * and then does a little due work. One thread at a time may use it, and after it has thrown it may only be closed.
 */
public final class Shard implements Partition {
    /** The most messages in one {@link #prefetch}. */
    public static final int PREFETCH_BATCH = Prefetcher.BATCH;

    // The pages that come home from the spill at a time.
    private static final int MOVES_PER_MESSAGE = 1;
    private static final int MOVES_WHEN_IDLE = 16;

    private final ShardLimits limits;
    private final Reserve reserve;
    private final Recipe<?> recipe;
    private final Listener<?> listener;
    private final Workspace workspace;
    private final Memory memory;
    private final Tally tally;
    private final Watermarks watermarks;
    private final KeyClocks clocks;
    private final Agenda agenda;
    private final Operator operator;
    private final KeyTable keys;
    private final Prefetcher prefetcher;
    private final Settler settler;
    private final ShardState state;
    private final Refusals refusals;
    private final @Nullable ShardWatcher<?> watcher;

    private boolean isRestored;

    /** A host that moves keys in groups sees the workspace while fields may still be declared. */
    <R extends Row> Shard(
            Recipe<R> recipe,
            ShardLimits limits,
            Memory memory,
            Tally tally,
            Listener<R> output,
            @Nullable ShardObserver observer,
            @Nullable Consumer<Workspace> host) {
        Objects.requireNonNull(output, "listener");
        ShardWatcher<R> watcher = observer == null ? null : observer.watcherOf(output);
        Listener<R> listener = watcher == null ? output : watcher;
        this.watcher = watcher;
        this.listener = listener;

        this.limits = limits;
        this.recipe = recipe;
        this.memory = memory;
        this.tally = tally;
        workspace = Workspace.of(recipe.plan(), recipe.dedups(), memory, tally, host != null);
        watermarks = workspace.watermarks();
        watermarks.guessAheadBy(recipe.softLead());
        clocks = workspace.clocks();
        agenda = workspace.agenda();
        operator = recipe.operators().apply(workspace, listener);
        if (host != null) {
            host.accept(workspace);
        }
        keys = workspace.keys();
        prefetcher = new Prefetcher(workspace, operator);
        settler = new Settler(workspace, operator, listener);
        int messagePages = limits.pagesPerMessage(operator.insertionsPerMessage());
        if (!memory.hasRoom(messagePages)) {
            throw limits.tooSmallFor(messagePages);
        }
        reserve = Reserve.of(limits.size().capacityPages(), messagePages);
        memory.reserve(reserve.pages());
        state = new ShardState(workspace, operator, reserve);
        refusals = new Refusals(listener, tally);

        if (watcher != null) {
            watcher.attach(new WatchedShard(
                    (message, source) -> process(source, message), tally, watermarks, List.of(workspace), limits));
        }
    }

    @Override
    public void accept(int source, Message message) {
        if (watcher == null || !watcher.wantsToTime(message)) {
            process(source, message);
        } else {
            watcher.time(source, message);
        }
    }

    void process(int source, Message message) {
        apply(source, message);
        shortStep();
    }

    /** Takes a message, and leaves the due work that it pays for to {@link #shortStep}. */
    void apply(int source, Message message) {
        if (message.op() == Op.INSERT) {
            insert(source, message);
        } else {
            acceptOther(source, message);
        }
        tally.publish();
    }

    void shortStep() {
        settler.shortStep();
        if (memory.isUntidy()) {
            memory.tidy(MOVES_PER_MESSAGE);
        }
    }

    @Override
    public void prefetch(int[] sources, Message[] messages, int count) {
        if (gainsFromPrefetch()) {
            prefetcher.prefetch(sources, messages, count);
        }
    }

    @Override
    public boolean gainsFromPrefetch() {
        // A batch that met a full memory would do the work of finding room for all its messages in one call.
        return prefetcher.isWorthwhile() && memory.hasRoom(2 * PREFETCH_BATCH);
    }

    @Override
    public void observe(int source, Op op, long time) {
        if (op == Op.INSERT ? watermarks.onInsert(source, time) : op == Op.RETRACT && watermarks.onRetract(source)) {
            agenda.wake();
        }
        settler.shortStep();
    }

    @Override
    public int work() {
        int units = settler.step(Settler.LONG_STEP);
        return units == 0 && memory.isUntidy() && memory.tidy(MOVES_WHEN_IDLE) ? 1 : units;
    }

    @Override
    public void drain() {
        settler.drain();
        if (memory.isUntidy()) {
            memory.tidy(MOVES_WHEN_IDLE);
        }
    }

    @Override
    public void mark(long mark) {
        drain();
        listener.onMark(mark);
    }

    /** Does all due work, tells the listener, and adds this shard's part to a snapshot. */
    public void snapshot(SnapshotWriter writer) {
        drain();
        listener.onSnapshot(writer.offsets());
        writer.addShard(tally, watermarks.save(), state::save);
    }

    @Override
    public FrozenShard freeze(Map<String, String> offsets, Function<StoreBuffers, PageStore> copies) {
        listener.onSnapshot(offsets);
        return freeze(copies);
    }

    FrozenShard freeze(Function<StoreBuffers, PageStore> copies) {
        FrozenPages pages = memory.freeze(copies.apply(memory.size().snapshotBuffers()));
        return new FrozenShard(recipe, memory.size(), pages, tally.copy(), watermarks.save());
    }

    @Override
    public boolean isFinished(int source) {
        return watermarks.isFinished(source);
    }

    @Override
    public OptionalLong restoredWatermark(int source) {
        return !isRestored
                ? OptionalLong.empty()
                : OptionalLong.of(isFinished(source) ? Times.END : watermarks.ofSource(source));
    }

    void endRestore() {
        state.endLoading();
        isRestored = true;
    }

    /** The progress that it promises once its due work is done. */
    public long progress() {
        return operator.progressAt(watermarks.frontier());
    }

    @Override
    public List<WatermarkState.SourceState> sourceStates() {
        return watermarks.save().sources();
    }

    @Override
    public Readings readings() {
        return new Readings(tally, List.of(tally), watermarks, limits.engineCapBytes(), Map.of());
    }

    @Override
    public long usableBytes() {
        return memory.usableBytes();
    }

    @Override
    public long committedBytes() {
        return memory.committedBytes();
    }

    @Override
    public void audit() {
        ShardAudit.run(memory, List.of(this::audit));
    }

    void audit(Audit audit) {
        new ShardAudit(workspace, audit).check(operator);
    }

    @Override
    public void degrade(int level) {
        listener.onDegrade(level);
    }

    ShardState state() {
        return state;
    }

    @Override
    public void close() {
        memory.close();
    }

    ShardLimits limits() {
        return limits;
    }

    Reserve reserve() {
        return reserve;
    }

    Tally tally() {
        return tally;
    }

    Workspace workspace() {
        return workspace;
    }

    Watermarks watermarks() {
        return watermarks;
    }

    private void acceptOther(int source, Message message) {
        Op op = message.op();
        if (op == Op.RETRACT) {
            retract(source, message);
        } else if (op == Op.ADVANCE_KEY) {
            advanceKey(source, message);
        } else {
            control(source, op, message.time());
            settler.step(Settler.LONG_STEP);
        }
    }

    private void insert(int source, Message message) {
        boolean hasRoom = findRoom(Cells.extraPagesFor(operator.contentBytes(message)));
        long key = keys.find(message.key());
        long time = message.time();
        int input = watermarks.inputOf(source);
        long frontier = clocks.frontier(key);
        boolean isNewKey = key == 0;
        Reason refusal;
        if (time < frontier && operator.lateAfter(time) < frontier) {
            refusal = Reason.LATE;
        } else {
            // Even a full event moves its key's watermark, if there is room for that much.
            if (isNewKey && (hasRoom || (clocks.isEnabled() && memory.hasRoom(0)))) {
                key = keys.create(message.key());
            }
            refusal = key == 0 ? Reason.FULL : operator.insert(key, input, message, frontier, hasRoom);
        }
        conclude(refusal, source, message, frontier);
        if (watermarks.onInsert(source, time)) {
            agenda.wake();
        }
        if (key != 0 && (isNewKey || clocks.isEnabled())) {
            boolean moves = watermarks.insertsMoveWatermarks() && (refusal == null || refusal == Reason.FULL);
            boolean moved = moves
                    && clocks.isEnabled()
                    && clocks.raise(key, input, Math.min(time, watermarks.ofSource(source)));
            settleIfNeeded(key, moved && agenda.mayBeDue(key, clocks.frontier(key)));
        }
    }

    private void retract(int source, Message message) {
        boolean retractionsMayComeFirst = workspace.dedup(watermarks.inputOf(source)) == Dedup.EXACT;
        boolean hasRoom = findRoom(0);
        long key = keys.find(message.key());
        long frontier = clocks.frontier(key);
        Reason refusal;
        if (operator.lateAfter(message.time()) < frontier) {
            refusal = Reason.LATE;
        } else if (key == 0 && !(retractionsMayComeFirst && hasRoom)) {
            refusal = retractionsMayComeFirst ? Reason.FULL : Reason.UNKNOWN;
        } else {
            key = key == 0 ? keys.create(message.key()) : key;
            refusal = operator.retract(key, watermarks.inputOf(source), message, frontier, hasRoom);
            settleIfNeeded(key, false);
        }
        conclude(refusal, source, message, frontier);
        if (watermarks.onRetract(source)) {
            agenda.wake();
        }
    }

    private void advanceKey(int source, Message message) {
        Reason refusal = null;
        if (clocks.isEnabled()) {
            long key = keys.find(message.key());
            if (key == 0 && findRoom(0)) {
                key = keys.create(message.key());
            }
            if (key == 0) {
                refusal = Reason.FULL;
            } else {
                settleIfNeeded(key, clocks.raise(key, watermarks.inputOf(source), message.time()));
            }
        }
        conclude(refusal, source, message, watermarks.frontier());
    }

    void control(int source, Op op, long time) {
        boolean moved = switch (op) {
            case ADVANCE -> watermarks.onAdvance(source, time);
            case IDLE -> watermarks.onIdle(source);
            case FINISH -> watermarks.onFinish(source);
            case INSERT, RETRACT, ADVANCE_KEY -> throw new IllegalArgumentException(op + " has a key");
        };
        if (moved) {
            agenda.wake();
        }
        // A finished input holds no key back any more, which may move the frontier of each.
        if (op == Op.FINISH && clocks.isEnabled() && watermarks.isInputFinished(watermarks.inputOf(source))) {
            agenda.sweep();
        }
    }

    /** Whether there is room for a message, if need be after due work, which may forget or move its key. */
    boolean findRoom(int contentPages) {
        return memory.hasRoom(contentPages) || settler.makeRoom(contentPages, reserve.overdraft());
    }

    private void settleIfNeeded(long key, boolean mayHaveWork) {
        if (mayHaveWork || (keys.holds(key) == 0 && !agenda.isListed(key))) {
            settler.settleNow(key);
        }
    }

    private void conclude(@Nullable Reason refusal, int source, Message message, long frontier) {
        if (refusal == null) {
            tally.add(Count.ACCEPTED, 1);
        } else {
            refusals.send(refusal, "", watermarks.inputOf(source), watermarks.indexInInput(source), message, frontier);
        }
    }
}
