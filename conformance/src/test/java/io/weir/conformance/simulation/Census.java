package io.weir.conformance.simulation;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How often each thing happened, which shows what a number of seeds has covered. */
final class Census {
    private final Map<String, Long> counts = new TreeMap<>();

    void note(String what) {
        add(what, 1);
    }

    void add(String what, long count) {
        counts.merge(what, count, Long::sum);
    }

    long count(String what) {
        return counts.getOrDefault(what, 0L);
    }

    @Override
    public String toString() {
        return counts.entrySet().stream()
                .map(entry -> String.format(Locale.ROOT, "%,15d  %s%n", entry.getValue(), entry.getKey()))
                .collect(Collectors.joining());
    }
}
