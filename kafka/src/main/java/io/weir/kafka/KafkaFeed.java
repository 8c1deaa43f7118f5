package io.weir.kafka;

import static java.util.Objects.requireNonNull;

import io.weir.Engine;
import io.weir.EngineBuilder;
import io.weir.Message;
import io.weir.Plan;
import io.weir.Side;
import io.weir.kafka.KafkaFeedException.Problem;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.snapshot.Snapshot;
import io.weir.tuple.MutableTuple;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Runs an operator or a pipeline on Kafka topics. Each topic is an input and each partition a source. The offsets are saved in the
 * engine's snapshot, so state and position cannot disagree.
 *
 * <p>One thread at a time may use a feed, except where a method says otherwise. It waits for brokers that are down, and
 * says so on the logger {@code io.weir.kafka}. Where going on would lose records it throws {@link KafkaFeedException};
 * other errors that waiting cannot mend, such as a refused login, come as Kafka's own exceptions.
 */
public final class KafkaFeed implements Closeable {
    private final CloseStack resources;
    private final Path file;
    private final Engine engine;
    private final BadRecords badRecords;
    private final TopicReader reader;
    private final @Nullable Checkpointer checkpointer;
    private final long snapshotEveryNs;
    private long snapshotAtNs;

    private <B extends EngineBuilder<B>> KafkaFeed(
            Builder builder, B engineBuilder, Function<B, Engine> start, CloseStack opened)
            throws IOException, InterruptedException {
        snapshotEveryNs = builder.snapshotEveryNs;
        FeedFiles files = new FeedFiles(builder.file);
        opened.add(files);
        file = files.snapshot();
        SavedOffsets saved = new SavedOffsets(Map.of());
        if (!Files.notExists(file)) {
            saved = new SavedOffsets(Snapshot.read(file).offsets());
            saved.check(builder.topics, builder.mayDiffer);
            if (builder.mayDiffer) {
                engineBuilder.restoreChanged(file);
            } else {
                engineBuilder.restore(file);
            }
        }
        KafkaSink sink = builder.sink;
        if (sink != null) {
            sink.open(files);
            opened.add(() -> sink.close(files));
        } else if (Files.exists(files.rowsOf(saved.batch()))) {
            throw new KafkaFeedException(
                    Problem.DIFFERENT_FEED,
                    "the feed has no sink, and " + files.rowsOf(saved.batch()) + " has rows that wait for one");
        }
        engine = start.apply(engineBuilder);
        opened.add(engine::close);
        Cluster cluster = new Cluster(builder.settings);
        opened.add(cluster::close);
        Consumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                builder.settings.consumer(sink == null ? null : sink.name()),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        opened.add(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));

        badRecords = new BadRecords(builder.handler, saved.skipped());
        TopicReader.Timing timing = new TopicReader.Timing(builder.probeEveryNs, builder.idleAfterNs);
        reader = new TopicReader(consumer, cluster, engine, builder.topics, saved, badRecords, timing);
        reader.start();
        if (sink == null) {
            checkpointer = null;
        } else {
            Publisher publisher =
                    new Publisher(sink.name(), builder.settings, files, cluster, consumer, reader.outage());
            opened.add(publisher::close);
            checkpointer = new Checkpointer(engine, reader, files, sink, publisher, saved.batch());
            checkpointer.publish();
        }
        snapshotAtNs = System.nanoTime();
        resources = opened.transfer();
    }

    /**
     * {@return a builder of feeds for a plan}
     *
     * @param settings for Kafka's consumer, producer and admin client alike: {@code bootstrap.servers} and any others
     * @param snapshot the file to resume from, if it exists, and to save to. The feed's other files begin with its name
     * @throws IllegalArgumentException for a setting that the feed must choose itself
     */
    public static Builder builder(Plan<?> plan, Map<String, ?> settings, Path snapshot) {
        return new Builder(requireNonNull(plan, "plan"), settings, requireNonNull(snapshot, "snapshot"));
    }

    /**
     * Feeds the engine what has arrived, delivers the output, and takes a {@link #snapshot} if one is due. It waits up to
     * 100 ms for records, and longer while the brokers do not answer. Call it in a loop.
     *
     * @return how many records the engine or the {@link BadRecordHandler} took
     * @throws IOException if a snapshot cannot be written
     */
    public int poll() throws IOException, InterruptedException {
        resources.checkOpen();
        int records;
        try {
            records = reader.poll();
        } catch (InterruptException e) {
            throw checked(e);
        }
        if (System.nanoTime() - snapshotAtNs >= snapshotEveryNs) {
            snapshot();
        }
        return records;
    }

    /**
     * Saves the state and the offsets. With a sink it then publishes the rows so far, and waits for Kafka however long
     * that takes. If publishing fails or is interrupted, close the feed: the next start completes it.
     */
    public void snapshot() throws IOException, InterruptedException {
        resources.checkOpen();
        try {
            if (checkpointer == null) {
                engine.snapshot(file, reader.save().entries());
            } else {
                checkpointer.checkpoint();
            }
        } catch (InterruptException e) {
            throw checked(e);
        }
        snapshotAtNs = System.nanoTime();
    }

    /** {@return the engine, for its counters and marks} Only the feed may send to it, snapshot it or close it. */
    public Engine engine() {
        return engine;
    }

    /** {@return how many bad records were passed over, those before the restored snapshot too} For any thread. */
    public long skipped() {
        return badRecords.count();
    }

    /** {@return how long the feed has known Kafka to be unavailable; empty while it answers} For any thread. */
    public Optional<Duration> outage() {
        return reader.outage().length();
    }

    /** Closes the clients and the engine. It takes no snapshot, so the next start reads again from the last one. */
    @Override
    public void close() throws IOException {
        resources.close();
    }

    /** Kafka's unchecked form leaves the thread interrupted, and the checked one does not. */
    private static InterruptedException checked(InterruptException cause) {
        Thread.interrupted();
        InterruptedException checked = new InterruptedException();
        checked.initCause(cause);
        return checked;
    }

    /** Builds a feed. A bad setting throws {@link IllegalArgumentException}. For one thread, and one feed at a time. */
    public static final class Builder {
        private final Plan<?> plan;
        private final ClientSettings settings;
        private final Path file;
        private final Map<String, Binding> topics = new LinkedHashMap<>();
        private long snapshotEveryNs = TimeUnit.SECONDS.toNanos(30);
        private long probeEveryNs = TimeUnit.MILLISECONDS.toNanos(500);
        private long idleAfterNs = Long.MAX_VALUE;
        private boolean mayDiffer;
        private @Nullable BadRecordHandler handler;
        private @Nullable KafkaSink sink;

        private Builder(Plan<?> plan, Map<String, ?> settings, Path file) {
            this.plan = plan;
            this.settings = new ClientSettings(settings);
            this.file = file;
        }

        /**
         * Feeds an input from a topic, with each record's key as the key and its value as the payload. The only input of
         * a plan is {@link Side#LEFT}. The topic may grow to as many partitions as the input has sources.
         */
        public Builder topic(String topic, Side side) {
            return topic(topic, side, SideBinding::copyKeyAndValue);
        }

        /**
         * As {@link #topic(String, Side)}, with a decoder. Its message starts with no more than the record's timestamp in
         * the plan's unit, and an id made of the offset and the partition.
         */
        public Builder topic(String topic, Side side, Decoder<Message> decoder) {
            if (plan instanceof Pipeline) {
                throw new IllegalArgumentException(
                        "a pipeline has no sides: give the topic one of its inputs " + inputs());
            }
            return bind(topic, new SideBinding(plan, requireNonNull(side, "side"), requireNonNull(decoder, "decoder")));
        }

        /**
         * Feeds an input of a pipeline from a topic. The decoder sets the columns, that of the time too, and the id is made
         * of the offset and the partition. Partitions beyond the input's sources are {@linkplain InputTable#addSource added}.
         */
        public Builder topic(String topic, InputTable input, Decoder<MutableTuple> decoder) {
            if (!(plan instanceof Pipeline pipeline && pipeline.inputs().contains(input))) {
                throw new IllegalArgumentException("the input " + input.name() + " belongs to another plan");
            }
            return bind(topic, new PipelineBinding(pipeline, input, requireNonNull(decoder, "decoder")));
        }

        /** Sets the time from one snapshot to the next, which is also how long a sink's rows wait; 30 s by default. */
        public Builder snapshotEvery(Duration period) {
            snapshotEveryNs = nanos("snapshotEvery", period);
            return this;
        }

        /**
         * Sets how often the brokers are asked for new partitions, and for unread records in silent ones; 500 ms by
         * default. Keep it well below the plan's lateness.
         */
        public Builder probeEvery(Duration period) {
            probeEveryNs = nanos("probeEvery", period);
            return this;
        }

        /**
         * Stops waiting for a partition once the brokers have confirmed for this long that it has nothing to read, not
         * even in an open transaction. What it gets later may be late. By default the feed waits for ever.
         */
        public Builder idleAfter(Duration silence) {
            idleAfterNs = nanos("idleAfter", silence);
            return this;
        }

        /** Sets who takes bad records. By default they are only counted, and the first of each topic is logged. */
        public Builder onBadRecord(BadRecordHandler handler) {
            this.handler = requireNonNull(handler, "handler");
            return this;
        }

        /**
         * Lets a pipeline differ from its snapshot, as {@link EngineBuilder#restoreChanged} does. The topic of a new input
         * is read from its oldest records.
         */
        public Builder restoreChanged() {
            if (!(plan instanceof Pipeline)) {
                throw new IllegalArgumentException(
                        "restoreChanged is for a pipeline; another plan restores only as it was");
            }
            mayDiffer = true;
            return this;
        }

        /** Publishes what a sink was sent after each snapshot. */
        public Builder sink(KafkaSink sink) {
            this.sink = requireNonNull(sink, "sink");
            return this;
        }

        /**
         * {@return a running feed, which the caller must close} It restores the engine if the snapshot exists, waits for
         * the brokers, and publishes any rows that a crash held up. A first run starts at the oldest records.
         *
         * @param engine a builder for the feed's plan
         * @param start starts it, as in {@code builder -> builder.start(listener)}
         * @throws IOException if the feed's files cannot be read, or another feed is using them
         */
        public <B extends EngineBuilder<B>> KafkaFeed start(B engine, Function<B, Engine> start)
                throws IOException, InterruptedException {
            for (String input : inputs()) {
                if (!feeds(input)) {
                    throw new IllegalArgumentException("the input " + input + " has no topic");
                }
            }
            try (CloseStack opened = new CloseStack()) {
                return new KafkaFeed(this, engine, start, opened);
            } catch (InterruptException e) {
                throw checked(e);
            }
        }

        private Builder bind(String topic, Binding binding) {
            if (topics.containsKey(requireNonNull(topic, "topic"))) {
                throw new IllegalArgumentException("the topic " + topic + " already feeds an input");
            }
            if (feeds(binding.input())) {
                throw new IllegalArgumentException("the input " + binding.input() + " already has a topic");
            }
            topics.put(topic, binding);
            return this;
        }

        private List<String> inputs() {
            if (plan instanceof Pipeline pipeline) {
                return pipeline.inputs().stream().map(InputTable::name).toList();
            }
            return Stream.of(Side.values())
                    .filter(side -> plan.sources(side) > 0)
                    .map(SideBinding::nameOf)
                    .toList();
        }

        private boolean feeds(String input) {
            return topics.values().stream().anyMatch(binding -> binding.input().equals(input));
        }

        private static long nanos(String setting, Duration span) {
            if (span.isNegative() || span.isZero()) {
                throw new IllegalArgumentException(setting + " must be positive, not " + span);
            }
            return TimeUnit.NANOSECONDS.convert(span);
        }
    }
}
