package io.weir.conformance.trace;

import io.weir.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A message handed back, with its key's frontier at the time. */
public record Refused(Reason reason, Step step, long frontier) {
    /** The refusal as the expected results of a case spell it. */
    public List<Object> toJson(TracePlan plan) {
        String input = plan.isJoin() ? step.input().name().toLowerCase(Locale.ROOT) : null;
        return Arrays.asList(
                reason.name().toLowerCase(Locale.ROOT), step.kind().op(), input, step.key(), step.time(), step.id());
    }
}
