package io.weir.conformance.trace;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** A row of any operator, as a value and without its diff. */
public interface Output {
    Object key();

    /** The time that progress speaks of. */
    long time();

    /** The row as the expected results of a case spell it. */
    Map<String, Object> toJson();

    /** What a row shows of an event. */
    record Item(long time, long id, String payload) {
        public static Item of(Step event) {
            return new Item(event.time(), event.id(), event.payload());
        }

        Map<String, Object> toJson() {
            return Step.putPayload(Json.object("time", time, "id", id), payload);
        }
    }

    /** A join's row; the side that an unmatched row lacks is null. */
    record Joined(Object key, Item left, Item right) implements Output {
        @Override
        public long time() {
            return left != null ? left.time() : right.time();
        }

        @Override
        public Map<String, Object> toJson() {
            return Json.object(
                    "key", key,
                    "left", left == null ? null : left.toJson(),
                    "right", right == null ? null : right.toJson());
        }
    }

    record Aggregate(
            Object key, long start, long end, long count, BigInteger sum, long min, long max, long first, long last)
            implements Output {
        @Override
        public long time() {
            return end;
        }

        @Override
        public Map<String, Object> toJson() {
            Map<String, Object> json = Json.object("key", key, "start", start, "end", end, "count", count);
            json.putAll(Json.object("sum", Json.integer(sum), "min", min, "max", max, "first", first, "last", last));
            return json;
        }
    }

    /** An event that a reorder released, or an orphan if it has missing ids. */
    record Released(Object key, Item event, List<Long> missing) implements Output {
        @Override
        public long time() {
            return event.time();
        }

        @Override
        public Map<String, Object> toJson() {
            Map<String, Object> json = Json.object("out", missing.isEmpty() ? "event" : "orphan", "key", key);
            json.putAll(event.toJson());
            if (!missing.isEmpty()) {
                json.put("missing", missing);
            }
            return json;
        }
    }
}
