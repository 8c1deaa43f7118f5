package io.weir.conformance.harness;

import io.weir.Orphan;
import io.weir.Reorder;
import io.weir.ReorderRow;
import io.weir.Side;
import io.weir.conformance.trace.Output;
import io.weir.conformance.trace.TracePlan;
import java.util.List;
import java.util.stream.IntStream;

/** The reorder in the API. */
public final class ReorderAdapter implements Adapter<ReorderRow> {
    @Override
    public String operator() {
        return "reorder";
    }

    @Override
    public Reorder plan(TracePlan plan) {
        Reorder.Builder builder = Adapter.withCommonSettings(Reorder.builder(), plan);
        plan.number("horizon").ifPresent(builder::horizon);
        return builder.sources(plan.sources(Side.LEFT)).build();
    }

    @Override
    public Output row(ReorderRow row) {
        return new Output.Released(Adapter.key(row.key()), Adapter.item(row), List.of());
    }

    static Output orphan(Orphan orphan) {
        Laws.require(orphan.missingCount() > 0, "an orphan lacks an id");
        return new Output.Released(
                Adapter.key(orphan.key()),
                Adapter.item(orphan),
                IntStream.range(0, orphan.missingCount())
                        .mapToObj(orphan::missing)
                        .toList());
    }
}
