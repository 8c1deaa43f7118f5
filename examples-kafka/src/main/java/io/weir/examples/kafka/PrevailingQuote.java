package io.weir.examples.kafka;

import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Match;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What both examples compute: each trade with the latest quote of the five seconds before it. */
final class PrevailingQuote {
    /** How many partitions each topic may grow to. Flink keeps track of partitions itself, and ignores it. */
    static final int MOST_PARTITIONS = 32;

    static final Join PLAN = Join.builder()
            .timeUnit(TimeUnit.MILLISECONDS)
            .match(Match.LATEST)
            .between(Duration.ofSeconds(-5), Duration.ZERO)
            .lateness(Duration.ofSeconds(2))
            .sources(MOST_PARTITIONS, MOST_PARTITIONS)
            .build();

    private PrevailingQuote() {}

    static String describe(JoinRow row) {
        String quote = row.hasRight() ? row.right().payload().toText() : "no quote";
        return (row.diff() > 0 ? "+ " : "- ") + row.key().toText() + ": "
                + row.left().payload().toText() + ", " + quote;
    }
}
