package io.weir.cli.job;

import io.weir.cli.state.SavedState;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A run's figures across restarts. Ask only while the shards are quiet. */
final class Totals {
    private final Supplier<Summary> sinceStart;
    private @Nullable Summary earlier;

    Totals(Supplier<Summary> sinceStart) {
        this.sinceStart = sinceStart;
    }

    Summary summary() {
        Summary summary = sinceStart.get();
        if (earlier != null) {
            summary.addOutput(earlier);
        }
        return summary;
    }

    void keep(SavedState state) {
        Summary kept = summary();
        kept.keepOutput(state);
        if (state.isRestoring()) {
            earlier = kept;
        }
    }
}
