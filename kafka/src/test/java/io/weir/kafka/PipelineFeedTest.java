package io.weir.kafka;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.weir.Listener;
import io.weir.Match;
import io.weir.Refusal;
import io.weir.Side;
import io.weir.kafka.KafkaFeedException.Problem;
import io.weir.local.LocalEngine;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.ring.RingEngine;
import io.weir.tuple.MutableTuple;
import io.weir.tuple.Schema;
import io.weir.tuple.Tuple;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class PipelineFeedTest extends BrokerTest {
    private static final Schema TICK = Schema.empty().withLong("time").withText("symbol", "text");

    private final Pipeline pipeline = pipeline();
    private final Listener<Tuple> rows = new Listener<>() {
        @Override
        public void onRow(Tuple row) {
            int quote = row.schema().indexOf("quote.text");
            heard.add(row.text(2).toText() + " "
                    + (row.hasValue(quote) ? row.text(quote).toText() : "none"));
        }

        @Override
        public void onRefusal(Refusal refusal) {
            heard.add(refusal.reason() + " " + refusal.message().time());
        }
    };

    @Test
    void addedSourcesHoldResultsBackAndOutliveARestartOnOtherShards() throws Exception {
        try (KafkaFeed feed = startLocally(builder())) {
            broker.grow(quotes, 3);
            broker.send(List.of(
                    trade(0, 100),
                    new ProducerRecord<>(trades, 0, 101L, null, "no key"),
                    trade(0, 500),
                    quote(0, 500),
                    quote(1, 80),
                    quote(1, 500)));
            read(feed, 6);
            feed.snapshot();
        }
        assertEquals(List.of(), heard);
        broker.send(List.of(quote(2, 90), quote(2, 500)));
        try (KafkaFeed feed = builder()
                .start(RingEngine.builder(pipeline).memory(8 << 20).shards(2), ring -> ring.start(shard -> rows))) {
            read(feed, 2);
            assertEquals(1, feed.skipped());
        }
        assertEquals(List.of("t100 q90"), heard);
    }

    @Test
    void aSilentInputStopsHoldingResultsBack() throws Exception {
        broker.send(List.of(quote(0, 90), trade(0, 100), trade(0, 500)));
        try (KafkaFeed feed = startLocally(builder().idleAfter(MOMENT))) {
            pollUntil(feed, () -> !heard.isEmpty());
        }
        assertEquals(List.of("t100 q90"), heard);
    }

    @Test
    void aChangedPipelineKeepsItsOffsetsAndReadsANewTopic() throws Exception {
        Pipeline.Builder job = Pipeline.builder().lateness(5);
        InputTable onlyTrades = job.input("trades", TICK, "time", "symbol");
        onlyTrades.reorder("sorted").output("sorted");
        Pipeline before = job.build();
        broker.send(List.of(trade(0, 50), quote(0, 90)));
        try (KafkaFeed feed = KafkaFeed.builder(before, settings, snapshot())
                .topic(trades, onlyTrades, PipelineFeedTest::decode)
                .start(LocalEngine.builder(before).memory(4 << 20), engine -> engine.start(rows))) {
            read(feed, 1);
            feed.snapshot();
        }
        assertProblem(Problem.DIFFERENT_FEED, () -> startLocally(builder()));
        assertProblem(
                Problem.DIFFERENT_FEED,
                () -> startLocally(KafkaFeed.builder(pipeline, settings, snapshot())
                        .topic("other", pipeline.input("trades"), PipelineFeedTest::decode)
                        .topic(quotes, pipeline.input("quotes"), PipelineFeedTest::decode)
                        .restoreChanged()));

        broker.send(List.of(trade(0, 100), trade(0, 500), quote(0, 500)));
        try (KafkaFeed feed = startLocally(builder().restoreChanged())) {
            read(feed, 4);
        }
        assertEquals(List.of("t100 q90"), heard);
    }

    @Test
    void topicsMustFeedThePipelinesOwnInputs() {
        KafkaFeed.Builder builder = KafkaFeed.builder(pipeline, settings, snapshot());
        assertEquals(
                "a pipeline has no sides: give the topic one of its inputs [trades, quotes]",
                assertThrows(IllegalArgumentException.class, () -> builder.topic(trades, Side.LEFT))
                        .getMessage());
        assertEquals(
                "the input trades belongs to another plan",
                assertThrows(
                                IllegalArgumentException.class,
                                () -> builder.topic(trades, pipeline().input("trades"), PipelineFeedTest::decode))
                        .getMessage());
        assertEquals(
                "the input trades has no topic",
                assertThrows(IllegalArgumentException.class, () -> startLocally(builder))
                        .getMessage());
    }

    private KafkaFeed.Builder builder() {
        return KafkaFeed.builder(pipeline, settings, snapshot())
                .topic(trades, pipeline.input("trades"), PipelineFeedTest::decode)
                .topic(quotes, pipeline.input("quotes"), PipelineFeedTest::decode)
                .probeEvery(PROBE_PERIOD);
    }

    private KafkaFeed startLocally(KafkaFeed.Builder builder) throws Exception {
        return builder.start(LocalEngine.builder(pipeline).memory(4 << 20), engine -> engine.start(rows));
    }

    /** The trades have a spare source, and the quotes must gain theirs. */
    private static Pipeline pipeline() {
        Pipeline.Builder job = Pipeline.builder().lateness(10);
        InputTable trades = job.input("trades", TICK, "time", "symbol").sources(2);
        InputTable quotes = job.input("quotes", TICK, "time", "symbol");
        trades.join("quote", quotes, join -> join.match(Match.LATEST).between(-1_000, 0))
                .output("rows");
        return job.build();
    }

    private static void decode(ConsumerRecord<byte[], byte[]> record, MutableTuple row) {
        row.setLong(0, record.timestamp());
        row.setBytes(1, record.key(), 0, record.key().length);
        row.setBytes(2, record.value(), 0, record.value().length);
    }
}
