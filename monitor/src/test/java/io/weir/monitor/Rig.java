package io.weir.monitor;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Aggregate;
import io.weir.Engine;
import io.weir.Join;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Plan;
import io.weir.Refusal;
import io.weir.Row;
import io.weir.Side;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.local.LocalEngine;
import io.weir.ring.RingEngine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A watched engine on a clock of its own, whose periods end only when a test says so. */
final class Rig<R extends Row> implements AutoCloseable {
    static final Join JOIN = Join.builder()
            .timeUnit(TimeUnit.MILLISECONDS)
            .between(-10, 10)
            .lateness(100)
            .build();

    final AtomicLong clockNs = new AtomicLong();
    final List<Breach> breaches = new CopyOnWriteArrayList<>();
    final Monitor.Builder<R> builder;
    final Message message = new Message();
    volatile Runnable onRow = () -> {};
    Monitor<R> monitor;
    Engine engine;

    private final Plan<R> plan;
    private long nextId;

    Rig(Plan<R> plan, String... contracts) {
        this.plan = plan;
        builder = Monitor.builder(plan)
                .period(Duration.ofDays(1))
                .clock(clockNs::get)
                .onBreach(breaches::add);
        List.of(contracts).forEach(builder::contract);
    }

    /** Sums by tens. */
    static Window.Builder windows() {
        return Window.builder().tumbling(10).columns(ValueType.LONG).aggregate(Aggregate.sum(0));
    }

    Rig<R> local() {
        return local(unused -> {});
    }

    Rig<R> local(Consumer<LocalEngine.Builder<R>> settings) {
        monitor = builder.build();
        LocalEngine.Builder<R> local = LocalEngine.builder(plan).memory(8 << 20);
        settings.accept(local);
        engine = monitor.watch(local.start(listener()));
        return this;
    }

    Rig<R> ring(int shards) {
        monitor = builder.build();
        engine = monitor.watch(RingEngine.builder(plan)
                .memory(8 << 20)
                .ringSlots(1024)
                .shards(shards)
                .start(shard -> listener()));
        return this;
    }

    /** A millisecond passes first, which is slow enough for every insert to be sampled. */
    void send(Side side, String key, long time) throws InterruptedException {
        clockNs.addAndGet(1_000_000);
        put(side, message.key(key).time(time).id(nextId++));
    }

    void sendValue(String key, long time, long value) throws InterruptedException {
        message.value(0, value);
        send(Side.LEFT, key, time);
    }

    void pair(long time) throws InterruptedException {
        send(Side.LEFT, "k", time);
        send(Side.RIGHT, "k", time);
    }

    void put(Side side, Message sent) throws InterruptedException {
        assertTrue(engine.source(side, 0).put(sent) > 0);
    }

    Tree manifest() {
        return Tree.of(monitor.manifest());
    }

    /** Finishes and closes the engine, and returns the manifest. */
    Tree end() throws InterruptedException {
        engine.finish();
        engine.close();
        return manifest();
    }

    @Override
    public void close() {
        engine.close();
    }

    private Listener<R> listener() {
        return monitor.listener(new Listener<>() {
            @Override
            public void onRow(R row) {
                onRow.run();
            }

            @Override
            public void onRefusal(Refusal refusal) {}
        });
    }
}
