package io.weir.internal.pipeline;

import io.weir.Listener;
import io.weir.Observer;
import io.weir.Plan;
import io.weir.Row;
import io.weir.Spill;
import io.weir.internal.engine.Outlets;
import io.weir.internal.engine.Partition;
import io.weir.internal.engine.Restore;
import io.weir.internal.engine.ResumedListener;
import io.weir.internal.engine.Shard;
import io.weir.internal.engine.Shards;
import io.weir.internal.plan.Definition;
import io.weir.internal.plan.Definitions;
import io.weir.tuple.Tuple;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What an engine's builder knows about the partitions that it wants.
 *
 * @param mayDiffer whether the snapshot may be of a pipeline that has changed since
 */
public record Launch(
        long capBytes,
        @Nullable Spill spill,
        @Nullable Path snapshot,
        boolean mayDiffer,
        @Nullable Observer observer) {
    /** Opens and restores the partitions of any plan: all of them, or none. */
    public <R extends Row> List<? extends Partition> open(
            Plan<R> plan, Mesh mesh, IntFunction<? extends Listener<R>> listeners) {
        Definition<?> definition = Definitions.of(plan);
        if (definition instanceof PipelineDefinition pipeline) {
            @SuppressWarnings("unchecked") // A pipeline's rows are tuples.
            Outlets<Tuple> outlets = (Outlets<Tuple>) Outlets.of(mesh.shards, listeners, observer);
            List<PipelineShard> shards = PipelineShard.open(pipeline.graph(), capBytes, spill, mesh, outlets);
            if (snapshot != null) {
                PipelineRestore.from(snapshot, pipeline, mayDiffer, shards);
            }
            return shards;
        }
        if (mayDiffer) {
            throw new IllegalArgumentException(
                    "restoreChanged is for a pipeline; another plan restores only as it was");
        }
        Outlets<R> outlets = Outlets.of(mesh.shards, listeners, observer);
        return snapshot == null ? Shards.open(plan, capBytes, spill, outlets) : restore(plan, outlets, snapshot);
    }

    private <R extends Row> List<Shard> restore(Plan<R> plan, Outlets<R> outlets, Path file) {
        List<ResumedListener<R>> resumed = outlets.listeners().stream()
                .map(listener -> new ResumedListener<>(plan, listener))
                .toList();
        List<Shard> shards =
                Shards.open(plan, capBytes, spill, new Outlets<>(List.copyOf(resumed), outlets.observer()));
        Restore.from(file, plan, shards);
        for (int i = 0; i < shards.size(); i++) {
            resumed.get(i).resumeAt(shards.get(i).progress());
        }
        return shards;
    }
}
