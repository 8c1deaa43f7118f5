package io.weir.examples.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.Message;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A trade or a quote. In Kafka the symbol is the key, the time is the timestamp, and the value is any text. */
public record Tick(String symbol, long time, long id, String text) {
    private static final int PARTITION_BITS = 16;

    static Tick of(ConsumerRecord<byte[], byte[]> record) {
        if (record.key() == null || record.value() == null) {
            throw new IllegalArgumentException("offset " + record.offset() + " of " + record.topic() + "-"
                    + record.partition() + " has no " + (record.key() == null ? "key" : "value"));
        }
        // An offset is unique only within its partition.
        long id = record.offset() << PARTITION_BITS | record.partition();
        return new Tick(new String(record.key(), UTF_8), record.timestamp(), id, new String(record.value(), UTF_8));
    }

    void encode(Message message) {
        message.time(time).id(id).payload(text.getBytes(UTF_8));
    }
}
