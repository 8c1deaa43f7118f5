package io.weir.internal.pipeline;

import io.weir.Plan;
import io.weir.Side;
import io.weir.SnapshotException;
import io.weir.Spill;
import io.weir.internal.engine.Outlets;
import io.weir.internal.engine.Shortfall;
import io.weir.internal.engine.StageShard;
import io.weir.internal.operator.Damage;
import io.weir.internal.operator.StateSink;
import io.weir.internal.snapshot.Counts;
import io.weir.internal.snapshot.Header;
import io.weir.internal.snapshot.SnapshotReader;
import io.weir.tuple.Tuple;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Deals a pipeline's snapshot out to shards that have not started, each stage by its name. No listener hears of it. */
public final class PipelineRestore {
    /** What may differ in a changed pipeline, within limits that are checked apart. */
    private static final Set<String> FREE_IN_INPUTS = Set.of("lateness", "maxJump", "sources");

    private final Plan<?> plan;
    private final boolean mayDiffer;
    private final List<PipelineShard> shards;
    private final Map<String, Map<String, String>> stageSettings;

    /** By name, what ends the loading of a part, given its counts. */
    private final Map<String, Consumer<Map<String, Long>>> endings = new HashMap<>();

    private PipelineRestore(Plan<?> plan, Graph graph, boolean mayDiffer, List<PipelineShard> shards) {
        this.plan = plan;
        this.mayDiffer = mayDiffer;
        this.shards = shards;
        stageSettings = Stages.settings(graph);
    }

    /** Closes the shards if it fails. */
    public static void from(Path file, PipelineDefinition pipeline, boolean mayDiffer, List<PipelineShard> shards) {
        boolean restored = false;
        try {
            load(file, pipeline, mayDiffer, shards);
            restored = true;
        } catch (SnapshotException e) {
            Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
            Shortfall.Trial trial = (bytes, spill) -> measure(file, pipeline, mayDiffer, bytes, spill, shards.size());
            throw new Shortfall(shards.get(0).memory, shards.size(), scratch, trial).explain(e);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the snapshot " + file + ": " + e, e);
        } finally {
            if (!restored) {
                shards.forEach(PipelineShard::close);
            }
        }
    }

    private static void load(Path file, PipelineDefinition pipeline, boolean mayDiffer, List<PipelineShard> shards)
            throws IOException {
        PipelineRestore restore = new PipelineRestore(pipeline.plan(), pipeline.graph(), mayDiffer, shards);
        restore.end(SnapshotReader.read(file, restore::begin));
    }

    /** It counts the indexes that a stage builds where there is room, since those come before the next stage's needs. */
    private static long measure(
            Path file, PipelineDefinition pipeline, boolean mayDiffer, long memoryBytes, Spill spill, int count)
            throws IOException {
        Outlets<Tuple> nowhere = Outlets.of(count, shard -> row -> {}, null);
        List<PipelineShard> trial =
                PipelineShard.open(pipeline.graph(), memoryBytes, spill, new Mesh(count, waits -> {}), nowhere);
        try {
            load(file, pipeline, mayDiffer, trial);
            return trial.stream().mapToLong(PipelineShard::committedBytes).max().orElseThrow();
        } finally {
            trial.forEach(PipelineShard::close);
        }
    }

    private StateSink begin(Header header) {
        if (endings.isEmpty()) {
            checkWhole(header);
            endings.put(
                    header.stage(),
                    counts -> Counts.restore(
                            counts, 0, shards.stream().map(shard -> shard.tally).toList()));
            return StateSink.NONE;
        }
        PipelineShard first = shards.get(0);
        for (int i = 0; i < first.entries.length; i++) {
            if (first.entries[i].spec.name().equals(header.stage())) {
                beginInput(header, i);
                return StateSink.NONE;
            }
        }
        for (int i = 0; i < first.stages.length; i++) {
            if (first.stages[i].name.equals(header.stage())) {
                return beginStage(header, i);
            }
        }
        Damage.unless(mayDiffer, "it has a stage that its plan lacks");
        return StateSink.NONE;
    }

    private void checkWhole(Header header) {
        Set<String> free = new HashSet<>();
        if (mayDiffer) {
            free.addAll(header.plan().keySet());
            free.addAll(plan.settings().keySet());
            free.removeAll(Set.of("operator", "timeUnit", "watermarks"));
        }
        header.checkSettings(plan.settings(), free);
    }

    private void beginInput(Header header, int number) {
        InputSpec input = shards.get(0).entries[number].spec;
        header.checkSettings(input.settings(), FREE_IN_INPUTS);
        if (input.plan().sources(Side.LEFT) < numberIn(header, "sources")) {
            header.checkSettings(input.settings(), Set.of("lateness", "maxJump"));
        }
        Damage.unless(header.watermarks().sources().size() <= input.numbers(), "its sources are not those of its plan");
        shards.forEach(shard -> shard.entries[number].clock.restore(header.watermarks()));
        endings.put(
                header.stage(),
                counts -> Counts.restore(
                        counts,
                        0,
                        shards.stream()
                                .map(shard -> shard.entries[number].tally)
                                .toList()));
    }

    private StateSink beginStage(Header header, int number) {
        Map<String, String> settings = Objects.requireNonNull(stageSettings.get(header.stage()));
        // Without keyLateness there is nowhere to keep the keys' frontiers, and they would go back.
        String keyLateness = settings.get("keyLateness");
        if (keyLateness != null
                && !header.plan().getOrDefault("left.shift", "0").equals("0")) {
            throw new SnapshotException(
                    SnapshotException.Problem.DIFFERENT_PLAN,
                    "the snapshot has a different plan: " + header.stage() + " cannot gain keyLateness, because its"
                            + " left rows are stored at shifted times; give it a new name to start it empty");
        }
        header.checkSettings(settings, keyLateness == null ? Set.of() : Set.of("keyLateness"));
        long lead = keyLateness == null || !header.plan().containsKey("keyLateness")
                ? 0
                : Math.max(0, Long.parseLong(keyLateness) - numberIn(header, "keyLateness"));
        List<StageShard> parts =
                shards.stream().map(shard -> shard.stages[number].shard).toList();
        Damage.unless(
                header.watermarks().sources().size()
                        == parts.get(0).watermarks().save().sources().size(),
                "its sources are not those of its plan");
        parts.forEach(part -> part.watermarks().restore(header.watermarks()));
        StageShard.Loader loader = new StageShard.Loader(parts, lead);
        endings.put(header.stage(), loader::end);
        return loader.sink();
    }

    private void end(SnapshotReader.Summary summary) {
        PipelineShard first = shards.get(0);
        Damage.unless(
                mayDiffer || endings.size() == 1 + first.entries.length + first.stages.length,
                "it lacks a stage of its plan");
        for (SnapshotReader.Stage stage : summary.stages()) {
            endings.getOrDefault(stage.header().stage(), dropped -> {}).accept(stage.counts());
        }
    }

    private static long numberIn(Header header, String setting) {
        String text = header.plan().getOrDefault(setting, "");
        Damage.unless(text.matches("\\d{1,19}"), "its " + setting + " is not a number");
        return Long.parseUnsignedLong(text);
    }
}
