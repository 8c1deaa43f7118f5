package io.weir.conformance.trace;

import java.util.List;
import java.util.stream.Collectors;

/** A plan and its messages in arrival order. Its end finishes every source and flushes. */
public record Trace(TracePlan plan, List<Step> steps) {
    public static Trace parse(List<String> lines) {
        return new Trace(
                new TracePlan(Json.parse(lines.get(0))),
                lines.stream().skip(1).map(Step::parse).toList());
    }

    /** The text that {@code weir replay} reads. */
    public String toJsonLines() {
        return plan + "\n"
                + steps.stream().map(step -> step.toLine(plan) + "\n").collect(Collectors.joining());
    }
}
