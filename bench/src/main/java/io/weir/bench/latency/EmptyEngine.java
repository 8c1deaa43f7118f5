package io.weir.bench.latency;

import io.weir.bench.workload.Contender;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Sink;
import io.weir.bench.workload.Workload;

/** The floor on the caller's thread: what the rig, the clock and the machine cost with no work to do. */
public final class EmptyEngine implements Contender {
    public static final Entrant ENTRANT =
            new Entrant("empty", "empty engine", Entrant.Role.FLOOR, null, EmptyEngine.class.getName());

    private final Sink sink;

    public EmptyEngine(Workload unused, Sink sink) {
        this.sink = sink;
    }

    @Override
    public void accept(boolean left, long key, long time, long id, long payload) {
        sink.unmatched(id, payload);
    }
}
