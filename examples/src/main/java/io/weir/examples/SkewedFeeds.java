package io.weir.examples;

import io.weir.Counters;
import io.weir.Engine;
import io.weir.FlowControl;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Listener;
import io.weir.Message;
import io.weir.OverloadPolicy;
import io.weir.RateLimit;
import io.weir.Side;
import io.weir.Source;
import io.weir.ring.RingEngine;
import io.weir.trace.TraceRecorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Joins a feed that runs far ahead of its partner in little memory and with no spill, and records the run. */
public final class SkewedFeeds {
    private static final int LAST_TIME = 50_000;

    private SkewedFeeds() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Path path = Files.createTempFile("skewed", ".jsonl");
        try {
            run(path);
        } finally {
            Files.delete(path);
        }
    }

    private static void run(Path path) throws IOException, InterruptedException {
        Join plan = Join.builder()
                .timeUnit(TimeUnit.MILLISECONDS)
                .between(0, 0)
                .lateness(0)
                .build();
        Listener<JoinRow> listener = row -> {};
        FlowControl flow = FlowControl.builder()
                .holdBack(500) // a span of event time
                .rateLimit(RateLimit.of(200_000, 10_000)) // events a second, and burst
                .overload(OverloadPolicy.SHAPE, Duration.ofMinutes(1))
                .idleTimeout(Duration.ofMinutes(5))
                .heartbeat(Duration.ofMinutes(2))
                .build();
        RingEngine.Builder<JoinRow> builder =
                RingEngine.builder(plan).memory(128 << 10).flowControl(flow);

        try (TraceRecorder recorder = TraceRecorder.to(Files.newOutputStream(path), plan);
                Engine engine = builder.tap(recorder).start(shard -> listener)) {
            feed(new Feed(engine.source(Side.LEFT, 0), 5), new Feed(engine.source(Side.RIGHT, 0), 1));
            engine.finish();
            Counters counters = engine.counters();
            System.out.println(counters.rows() + " pairs, " + counters.refused() + " refused");
            System.out.println("held back: " + (counters.heldBack() > 0));
        }
    }

    private static void feed(Feed trades, Feed quotes) throws InterruptedException {
        Feed[] feeds = {trades, quotes};
        while (trades.hasNext() || quotes.hasNext()) {
            for (Feed feed : feeds) {
                if (feed.hasNext() && feed.source.put(feed.peek()) != Source.HELD) {
                    feed.next(); // which finishes the source after its last event
                }
            }
        }
    }

    /** Events at a fixed spacing: the wider it is, the faster the feed's time runs. */
    private static final class Feed {
        final Source source;
        private final Message message = new Message();
        private final int spacing;
        private long time;

        Feed(Source source, int spacing) {
            this.source = source;
            this.spacing = spacing;
        }

        boolean hasNext() {
            return time < LAST_TIME;
        }

        Message peek() {
            return message.time(time).id(time);
        }

        void next() throws InterruptedException {
            time += spacing;
            if (!hasNext()) {
                source.finish();
            }
        }
    }
}
