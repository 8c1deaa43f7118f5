package io.weir.internal.engine;

import io.weir.Counters;
import io.weir.Key;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.Reason;
import io.weir.Row;
import io.weir.SnapshotException;
import io.weir.Spill;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.Tally;
import io.weir.internal.snapshot.SnapshotReader;
import io.weir.internal.state.KeyChains;
import io.weir.internal.state.KeyView;
import io.weir.internal.state.Workspace;
import io.weir.internal.store.CopyStores;
import io.weir.internal.store.FileStoreFactory;
import io.weir.internal.time.Times;
import io.weir.internal.time.WatermarkState;
import io.weir.internal.time.Watermarks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A shard inside a host that moves keys between machines in groups, and has watermarks of its own. Each group is saved
 * as a whole snapshot, so a shard can start from any groups of any others. The plan has one source for each input.
 *
 * <p>Every call does all the work that it makes due. One thread at a time may use it, and after it has thrown it may
 * only be closed.
 */
public final class GroupedShard implements AutoCloseable {
    /** The groups that a shard holds, numbered from zero. */
    public record Groups(int count, ToIntFunction<Key> ofKey) {}

    /** A host's saved groups, which can be read more than once. */
    @FunctionalInterface
    public interface Saved {
        /** Calls {@link GroupedShard#load} for each. */
        void loadInto(GroupedShard shard) throws IOException;
    }

    private final Recipe<?> recipe;
    private final Plan<?> plan;
    private final Groups groups;
    private final Shard shard;
    private final Workspace workspace;

    private final KeyView keyView;
    private final Refusals refusals;
    private final MessageChecks checks;
    private final Message control = new Message();
    private final List<WatermarkState> loaded;

    private @Nullable GroupWatermarks ahead;
    private @Nullable FrozenGroups frozen;

    /** While some groups are ahead, the group of the message being taken, whose key may have no record yet. */
    private int currentGroup;

    private <R extends Row> GroupedShard(
            Recipe<R> recipe, ShardLimits limits, Memory memory, Groups groups, Listener<R> listener) {
        this.recipe = recipe;
        plan = recipe.plan();
        this.groups = groups;
        List<Workspace> workspaces = new ArrayList<>();
        shard = new Shard(recipe, limits, memory, memory.tally(), listener, null, made -> {
            KeyChains.declare(made);
            workspaces.add(made);
        });
        workspace = workspaces.get(0);
        keyView = new KeyView(workspace.memory());
        refusals = new Refusals(listener, workspace.tally());
        checks = new MessageChecks(plan, 0);
        workspace.watermarks().leaveSourcesToHost();
        loaded = new ArrayList<>(
                Collections.nCopies(groups.count(), workspace.watermarks().save()));
    }

    public static <R extends Row> GroupedShard open(
            Recipe<R> recipe, long memoryBytes, Spill spill, Groups groups, Listener<R> listener) {
        ShardLimits limits = ShardLimits.of(memoryBytes, spill, 1);
        Memory memory = limits.open(new Tally());
        try {
            return new GroupedShard(recipe, limits, memory, groups, listener);
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }

    /** Throws what {@link #open} would for this cap, without touching a disk. */
    public static void checkCap(long memoryBytes) {
        ShardLimits.of(memoryBytes, new FileStoreFactory(Path.of(""), Long.MAX_VALUE), 1);
    }

    /**
     * Loads a group that was saved, and reads no byte past it. Only a {@link Saved} calls this.
     *
     * @param checkLabel takes what the host saved with the group, before any key is read, and throws to refuse it
     */
    public void load(int group, InputStream in, Consumer<Map<String, String>> checkLabel) throws IOException {
        SnapshotReader.Summary summary = SnapshotReader.read(in, header -> {
            checkLabel.accept(header.offsets());
            header.checkPlan(plan);
            return new KeyRouter(List.of(shard));
        });
        loaded.set(group, summary.header().watermarks());
    }

    /**
     * Loads and checks the groups, and takes on their watermarks. The listener hears nothing until the next call.
     *
     * @param scratch takes the state if it does not fit, to find out what would
     */
    public void restore(Saved saved, Path scratch) throws IOException {
        try {
            saved.loadInto(this);
            shard.state().endLoading();
        } catch (SnapshotException e) {
            throw new Shortfall(List.of(shard), scratch, (bytes, spill) -> measure(recipe, saved, bytes, spill))
                    .explain(e);
        }
        GroupWatermarks restored = new GroupWatermarks(plan, loaded);
        workspace.watermarks().restore(restored.least());
        if (!restored.agree()) {
            ahead = restored;
            workspace.clocks().follow(key -> restored.of(key == 0 ? currentGroup : groupOfRecord(key)));
        }
    }

    /** Takes a message that has a key. One that comes after its input has finished is late. */
    public void accept(int input, Message message) {
        if (!Keys.isKeyed(message.op())) {
            throw new IllegalArgumentException(
                    "an element cannot be sent as " + message.op() + ": only the host's watermarks do that");
        }
        checks.check(input, message);
        Watermarks watermarks = workspace.watermarks();
        if (ahead != null) {
            currentGroup = groupOf(message.key());
            watermarks = ahead.of(currentGroup);
        }
        if (watermarks.isFinished(input)) {
            refusals.send(Reason.LATE, "", input, 0, message, Times.END);
            workspace.tally().publish();
        } else {
            shard.accept(input, message);
        }
        shard.drain();
    }

    /** Takes an advance, which also wakes the input, or the news that it is idle or has finished. */
    public void control(int input, Op op, long time) {
        if (shard.isFinished(input)) {
            return;
        }
        if (ahead != null) {
            ahead.control(input, op, time);
        }
        shard.accept(input, control.op(op).time(time));
        shard.drain();
        if (ahead != null && ahead.agree()) {
            ahead = null;
            workspace.clocks().follow(null);
        }
    }

    /** Does the work that a restore has left. */
    public void drain() {
        shard.drain();
    }

    /**
     * Returns the groups as they are now, once the last that it returned have been closed. No due work may be left.
     *
     * @param scratch takes the pages that change until they are closed
     */
    public FrozenGroups freeze(Path scratch) throws InterruptedException {
        if (frozen != null) {
            frozen.awaitClose();
        }
        List<WatermarkState> watermarks = new ArrayList<>();
        for (int group = 0; group < groups.count(); group++) {
            watermarks.add((ahead == null ? workspace.watermarks() : ahead.of(group)).save());
        }
        frozen = new FrozenGroups(plan, shard.freeze(buffers -> CopyStores.unopened(scratch, buffers)), watermarks);
        return frozen;
    }

    /** Counts from zero after a restore, since totals cannot be split among groups. */
    public Counters counters() {
        return new ShardCounters(List.of(shard), Backlog.NONE);
    }

    @Override
    public void close() {
        shard.close();
    }

    private int groupOfRecord(long key) {
        return groupOf(keyView.of(key));
    }

    private int groupOf(Key key) {
        return groups.ofKey().applyAsInt(key);
    }

    private <R extends Row> long measure(Recipe<R> typed, Saved saved, long memoryBytes, Spill spill)
            throws IOException {
        try (GroupedShard trial = open(typed, memoryBytes, spill, groups, row -> {})) {
            saved.loadInto(trial);
            return trial.shard.state().measure();
        }
    }
}
