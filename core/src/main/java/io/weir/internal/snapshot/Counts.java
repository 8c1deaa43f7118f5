package io.weir.internal.snapshot;

import io.weir.Reason;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Carries counters into and out of a snapshot, by name. */
public final class Counts {
    private record Named(String name, Count count) {}

    private static final List<Named> TOTALS = List.of(
            new Named("accepted", Count.ACCEPTED),
            new Named("rows", Count.ROWS),
            new Named("retractions", Count.RETRACTIONS),
            new Named("orphans", Count.ORPHANS));

    private Counts() {}

    static void addTo(Map<String, Long> counts, Tally tally) {
        for (Named total : TOTALS) {
            counts.merge(total.name(), tally.get(total.count()), Long::sum);
        }
        for (Reason reason : Reason.values()) {
            counts.merge(nameOf(reason), tally.refused(reason), Long::sum);
        }
        // For the manifest only: loading the keys counts these again.
        counts.merge("keys", tally.get(Count.KEYS), Long::sum);
        counts.merge("heldEvents", tally.get(Count.HELD_EVENTS), Long::sum);
    }

    public static void restore(Map<String, Long> counts, Tally tally) {
        for (Named total : TOTALS) {
            tally.add(total.count(), counts.getOrDefault(total.name(), 0L));
        }
        for (Reason reason : Reason.values()) {
            tally.addRefused(reason, counts.getOrDefault(nameOf(reason), 0L));
        }
    }

    private static String nameOf(Reason reason) {
        return reason.name().toLowerCase(Locale.ROOT);
    }
}
