package io.weir.examples;

import io.weir.Counters;
import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.Side;
import io.weir.Source;
import io.weir.Spill;
import io.weir.local.FileSpill;
import io.weir.ring.RingEngine;
import io.weir.spill.ChronicleSpill;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;

/** A join inside a service: shards, a cap with a spill, back-pressure and dead letters, while one feed lags far behind. */
public final class Embedded {
    private static final int EVENTS = 50_000;

    private Embedded() {}

    public static void main(String[] args) throws InterruptedException {
        Path directory = Path.of(System.getProperty("java.io.tmpdir"));
        Spill spill =
                ChronicleSpill.unavailableReason().isEmpty() ? ChronicleSpill.in(directory) : FileSpill.in(directory);
        Join plan = Join.builder().between(0, 0).lateness(1_000).build();
        Results results = new Results();

        Engine engine =
                RingEngine.builder(plan).shards(2).memory(1 << 20).spill(spill).start(shard -> results);
        try (engine) {
            Message message = new Message();
            for (Side side : Side.values()) {
                for (int i = 0; i < EVENTS; i++) {
                    send(
                            engine,
                            engine.source(side, 0),
                            message.key(i % 100).time(i).id(i));
                }
            }
            send(engine, engine.source(Side.LEFT, 0), message.time(5).id(-1));
            engine.finish();

            Counters counters = engine.counters();
            System.out.println(results.pairs + " pairs, " + counters.refused(Reason.LATE) + " late");
            System.out.println("spilled: " + (counters.peakSpillBytes() > 0));
            results.deadLetters.forEach(letter -> System.out.println("dead letter at time " + letter.time()));
        }
    }

    private static void send(Engine engine, Source source, Message message) throws InterruptedException {
        long position = source.offer(message);
        if (position == Source.BACK_PRESSURED) {
            position = source.put(message); // or pause the consumer, and offer it again later
        }
        if (position < 0) {
            engine.flush(); // throws why the engine has stopped
        }
    }

    /** All shards share it, so it is thread-safe. */
    private static final class Results implements Listener<JoinRow> {
        final LongAdder pairs = new LongAdder();
        final Queue<Message> deadLetters = new ConcurrentLinkedQueue<>();

        @Override
        public void onRow(JoinRow row) {
            pairs.add(row.diff());
        }

        @Override
        public void onRefusal(Refusal refusal) {
            if (refusal.reason() != Reason.DUPLICATE) {
                deadLetters.add(refusal.message().copy());
            }
        }
    }
}
