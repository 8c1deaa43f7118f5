package io.weir.conformance.harness;

import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Cuts a failing trace down. It only takes things away, which leaves a valid trace valid. */
public final class Shrinker {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("weir.shrinkSeconds", 10));

    private final Predicate<Trace> fails;
    private final long startNs = System.nanoTime();
    private Trace least;

    private Shrinker(Trace trace, Predicate<Trace> fails) {
        this.least = trace;
        this.fails = fails;
    }

    public static Trace shrink(Trace trace, Predicate<Trace> fails) {
        Shrinker shrinker = new Shrinker(trace, fails);
        Trace before;
        do {
            before = shrinker.least;
            shrinker.dropSteps();
            shrinker.simplify();
        } while (!shrinker.least.equals(before));
        return shrinker.least;
    }

    private void dropSteps() {
        for (int chunk = Integer.highestOneBit(least.steps().size()); chunk > 0; chunk /= 2) {
            for (int end = least.steps().size(); end > 0 && hasTime(); end -= chunk) {
                List<Step> fewer = new ArrayList<>(least.steps());
                fewer.subList(Math.max(0, end - chunk), end).clear();
                attempt(new Trace(least.plan(), fewer));
            }
        }
    }

    private void simplify() {
        for (String setting : List.of("maxJump", "watermarks", "keyLateness", "lateness")) {
            attempt(new Trace(least.plan().without(setting), least.steps()));
        }
        changeSteps(step -> step.withContent("", step.value(), step.after()));
        changeSteps(step -> step.withContent(
                step.payload().isEmpty()
                        ? ""
                        : Integer.toHexString(step.payload().hashCode() & 0xFF),
                step.value(),
                step.after()));
    }

    private void changeSteps(UnaryOperator<Step> change) {
        List<Step> changed = least.steps().stream().map(change).toList();
        if (payloadBytes(changed) < payloadBytes(least.steps())) {
            attempt(new Trace(least.plan(), changed));
        }
    }

    private static long payloadBytes(List<Step> steps) {
        return steps.stream().mapToLong(step -> step.payload().length()).sum();
    }

    private void attempt(Trace candidate) {
        if (hasTime() && !candidate.equals(least) && fails.test(candidate)) {
            least = candidate;
        }
    }

    private boolean hasTime() {
        return System.nanoTime() - startNs < PATIENCE.toNanos();
    }
}
