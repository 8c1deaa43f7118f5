package io.weir.cli.plan.trial;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.weir.Bytes;
import io.weir.Key;
import io.weir.Message;
import io.weir.Op;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The largest and the latest keys, in bounded memory. A first pass finds the candidates for largest by the method of
 * Misra and Gries, which misses no key that has more than one row in {@value #CANDIDATES}; the second counts them.
 */
public final class KeyCensus {
    private static final int CANDIDATES = 4096;
    private static final int SHOWN = 10;

    /** Only so many keys get a histogram. */
    private static final int FOLLOWED = 256;

    private final Map<String, Entry> largest = new HashMap<>();
    private final Map<String, Entry> latest = new HashMap<>();
    private long leastAmongLatest;

    /** One key, and how late its rows were. */
    public static final class Entry {
        private final Key key;
        private final Spread lateness = new Spread();
        private @Nullable Sample sample;

        private Entry(Key key) {
            this.key = key;
        }

        public Key key() {
            return key;
        }

        public Spread lateness() {
            return lateness;
        }

        /** {@return one of its rows, unless all were retractions} */
        public @Nullable Sample sample() {
            return sample;
        }

        private void add(int source, Message message, long rowLateness) {
            lateness.add(rowLateness);
            if (sample == null && message.op() != Op.RETRACT) {
                byte[] payload = message.payload().toByteArray();
                sample = new Sample(
                        source,
                        new Message().payload(payload, 0, payload.length).payload());
            }
        }
    }

    public record Sample(int source, Bytes payload) {}

    private KeyCensus() {}

    static KeyCensus of(Runner runner) throws IOException, InterruptedException {
        Map<String, Long> counts = new HashMap<>();
        runner.scan("keys", (source, message) -> {
            if (Recording.isEvent(message)) {
                counts.merge(nameOf(message.key()), 1L, Long::sum);
            }
            if (counts.size() > CANDIDATES) {
                counts.replaceAll((name, count) -> count - 1);
                counts.values().removeIf(count -> count == 0);
            }
            return true;
        });
        KeyCensus census = new KeyCensus();
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(FOLLOWED)
                .forEach(count -> census.largest.put(count.getKey(), entryOf(count.getKey())));
        return census;
    }

    void add(int source, Message message, long lateness) {
        String name = nameOf(message.key());
        Entry large = largest.get(name);
        if (large != null) {
            large.add(source, message, lateness);
        }
        if (lateness > leastAmongLatest) {
            latest.computeIfAbsent(name, KeyCensus::entryOf).add(source, message, lateness);
            if (latest.size() > FOLLOWED) {
                List<Entry> kept = latest();
                latest.values().retainAll(kept);
                leastAmongLatest = kept.get(kept.size() - 1).lateness.greatest();
            }
        }
    }

    public List<Entry> largest() {
        return top(largest.values().stream(), Comparator.comparingLong(entry -> entry.lateness.count()));
    }

    /** {@return the keys with the latest rows} Only the greatest lateness of each is complete. */
    public List<Entry> latest() {
        return top(latest.values().stream(), Comparator.comparingLong(entry -> entry.lateness.greatest()));
    }

    private static List<Entry> top(Stream<Entry> entries, Comparator<Entry> order) {
        return entries.sorted(order.reversed().thenComparing(entry -> nameOf(entry.key)))
                .limit(SHOWN)
                .toList();
    }

    private static String nameOf(Key key) {
        return key.isLong() ? "L" + key.asLong() : "B" + new String(key.toByteArray(), ISO_8859_1);
    }

    private static Entry entryOf(String name) {
        byte[] bytes = name.getBytes(ISO_8859_1);
        Message holder = name.startsWith("L")
                ? new Message().key(Long.parseLong(name.substring(1)))
                : new Message().key(bytes, 1, bytes.length - 1);
        return new Entry(holder.key());
    }
}
