import io.weir.Engine;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Plan;
import io.weir.Row;
import io.weir.Side;
import io.weir.Source;
import io.weir.Window;
import io.weir.monitor.Monitor;
import io.weir.ring.RingEngine;
import io.weir.snapshot.Snapshot;
import io.weir.spill.ChronicleSpill;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Prints every plan's rows for the {@code whole} stream, its {@code first} half up to a snapshot, or the {@code rest}. */
final class Snapshots {
    private Snapshots() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        for (Map.Entry<String, Plan<?>> plan : Ticks.PLANS.entrySet()) {
            run(plan.getKey(), plan.getValue(), args[0]);
        }
    }

    private static <R extends Row> void run(String name, Plan<R> plan, String part)
            throws IOException, InterruptedException {
        Path file = Path.of(name + ".weir");
        RingEngine.Builder<R> builder =
                RingEngine.builder(plan).memory(128 << 10).spill(ChronicleSpill.in(Path.of(".")));
        long from = 0;
        if (part.equals("rest")) {
            from = Long.parseLong(Snapshot.read(file).offsets().get("sent"));
            builder.restore(file).shards(2);
        }
        long to = part.equals("first") ? Ticks.COUNT / 2 : Ticks.COUNT;

        Listener<R> print = row -> System.out.println(name + " " + row.key().toText() + " " + Ticks.describe(row));
        Monitor<R> monitor = Monitor.builder(plan).contract("refused<=0").build();
        try (Engine engine = monitor.watch(builder.start(shard -> monitor.listener(print)))) {
            boolean joins = plan.sources(Side.RIGHT) > 0;
            for (long n = from; n < to; n++) {
                Source source = joins ? engine.source(Ticks.isLeft(n) ? Side.LEFT : Side.RIGHT, 0) : engine.source(0);
                source.put(Ticks.encode(n, plan instanceof Window, new Message().key(Ticks.key(n))));
            }
            if (to == Ticks.COUNT) {
                engine.finish();
            } else {
                engine.snapshot(file, Map.of("sent", Long.toString(to)));
            }
        }
        if (!monitor.contractsHeld()) {
            throw new IllegalStateException(name + " refused events");
        }
    }
}
