package io.weir.internal.engine;

import io.weir.Bytes;
import io.weir.Key;
import io.weir.Plan;
import io.weir.internal.snapshot.Counts;
import io.weir.internal.snapshot.Header;
import io.weir.internal.snapshot.KeySink;
import io.weir.internal.snapshot.SnapshotReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deals a snapshot's keys out to shards that have not started. No listener hears of it. */
public final class Restore implements KeySink {
    private final List<KeySink> loaders;
    private KeySink loader = KeySink.NONE;

    private Restore(Header header, Plan<?> plan, List<Shard> shards) {
        header.checkPlan(plan);
        shards.forEach(shard -> shard.watermarks().restore(header.watermarks()));
        loaders = shards.stream().map(shard -> shard.loader(header)).toList();
    }

    /** Closes the shards if it fails. */
    public static void from(Path file, Plan<?> plan, List<Shard> shards) {
        boolean restored = false;
        try {
            SnapshotReader.Summary summary = SnapshotReader.read(file, header -> new Restore(header, plan, shards));
            Counts.restore(summary.counts(), shards.get(0).tally());
            restored = true;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the snapshot " + file + ": " + e, e);
        } finally {
            if (!restored) {
                shards.forEach(Shard::close);
            }
        }
    }

    @Override
    public void beginKey(Key key) {
        loader = loaders.get(Keys.shardOf(key, loaders.size()));
        loader.beginKey(key);
    }

    @Override
    public void word(int column, long value) {
        loader.word(column, value);
    }

    @Override
    public void entry(int column, long[] words, @Nullable Bytes content) {
        loader.entry(column, words, content);
    }

    @Override
    public void endKey() {
        loader.endKey();
    }
}
