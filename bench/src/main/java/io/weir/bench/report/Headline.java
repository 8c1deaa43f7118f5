package io.weir.bench.report;

import org.jspecify.annotations.Nullable;

/** The last line of a run: events a second and Weir's bytes an event, with null for what was not measured. */
public record Headline(
        String workload,
        @Nullable Long weir,
        @Nullable Long fastestEngine,
        @Nullable Long plainJava,
        @Nullable Double bytesPerEvent) {}
