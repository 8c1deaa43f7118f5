package io.weir.ring.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Key;
import io.weir.Message;
import io.weir.Op;
import io.weir.internal.engine.Keys;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlotCodecTest {
    private static final int MAX_PAYLOAD = 3000;
    private static final int MAX_SOURCES = 2 << 16;
    private static final List<Op> OPS = List.of(Op.values());

    private record Queued(int source, Message message) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 64, 1024})
    void aFullRingGivesBackEveryMessageAsItWasSent(int slots) {
        SplittableRandom random = new SplittableRandom(slots);
        SlotCodec codec = new SlotCodec(slots, MAX_PAYLOAD);
        Deque<Queued> twin = new ArrayDeque<>();
        Message decoded = new Message();
        long read = 0;
        long written = 0;
        for (int i = 0; i < 1500; i++) {
            Queued next = new Queued(random.nextInt(MAX_SOURCES), randomMessage(random));
            long tag = codec.tagOf(next.message, next.source, Ring.MAX_SHARDS);
            assertTrue(SlotCodec.slots(tag) <= slots);
            while (written + SlotCodec.slots(tag) - read > slots) {
                read += assertReadsBack(twin.remove(), codec, read, decoded);
            }
            codec.write(written, tag, next.message);
            written += SlotCodec.slots(tag);
            twin.add(next);
        }
        assertTrue(read > 3L * slots);
    }

    @Test
    void smallMessagesTakeOneSlot() {
        SlotCodec codec = new SlotCodec(1 << 14, 64 << 10);
        assertEquals(1, SlotCodec.slots(codec.tagOf(new Message().key(1).payload(2), 0, 1)));
        assertEquals(1, SlotCodec.slots(codec.tagOf(new Message().key("abcd").payload(new byte[60]), 0, 1)));
        assertEquals(2, SlotCodec.slots(codec.tagOf(new Message().key("abcd").payload(new byte[61]), 0, 1)));
    }

    private static int assertReadsBack(Queued expected, SlotCodec codec, long sequence, Message decoded) {
        long tag = codec.tag(sequence);
        codec.read(sequence, tag, decoded);
        assertTrue(SlotCodec.isMessage(tag));
        assertEquals(expected.source, SlotCodec.source(tag));
        assertEquals(fieldsOf(expected.message), fieldsOf(decoded));
        int owner = Keys.shardOf(expected.message.key(), Ring.MAX_SHARDS);
        assertTrue(SlotCodec.isFor(tag, owner));
        assertEquals(!Keys.isKeyed(decoded.op()), SlotCodec.isFor(tag, owner ^ 1));
        return SlotCodec.slots(tag);
    }

    private static List<?> fieldsOf(Message message) {
        if (!Keys.isKeyed(message.op())) {
            return List.of(message.op(), message.time());
        }
        return List.of(
                message.op(),
                message.time(),
                message.id(),
                message.key().isLong(),
                Arrays.toString(message.key().toByteArray()),
                Arrays.toString(message.payload().toByteArray()),
                IntStream.range(0, message.dependencyCount())
                        .mapToObj(message::dependency)
                        .toList());
    }

    private static Message randomMessage(SplittableRandom random) {
        Message message = new Message().key(random.nextLong()).time(random.nextLong());
        message.id(random.nextLong()).op(random.nextBoolean() ? Op.INSERT : OPS.get(random.nextInt(OPS.size())));
        boolean largest = random.nextInt(100) == 0;
        if (largest || random.nextBoolean()) {
            byte[] key = randomBytes(random, largest, Key.MAX_BYTES);
            message.key(key, 0, key.length);
        }
        int dependencies = largest ? Message.MAX_DEPENDENCIES : Math.max(0, random.nextInt(-10, 4));
        for (int i = 0; i < dependencies; i++) {
            message.after(i * 31L - 7);
        }
        return message.payload(randomBytes(random, largest, MAX_PAYLOAD));
    }

    private static byte[] randomBytes(SplittableRandom random, boolean largest, int most) {
        byte[] bytes = new byte[largest ? most : random.nextInt(3) == 0 ? random.nextInt(most) : random.nextInt(10)];
        random.nextBytes(bytes);
        return bytes;
    }
}
