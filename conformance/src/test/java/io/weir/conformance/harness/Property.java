package io.weir.conformance.harness;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.weir.conformance.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Runs a check on a trace, and turns a failure into a report that can be acted on. */
public final class Property {
    private static final int PRINTED_CHARS = 8_000;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String HUNG = "the run did not end";

    private Property() {}

    /**
     * Returns what the check returns. If it throws, fails with the label and a shrunk trace that fails in the same way.
     *
     * @param label all that is needed to get the trace again, its seed first
     */
    public static <T> T check(String label, Trace trace, Function<Trace, T> check) {
        try {
            return assertTimeoutPreemptively(PATIENCE, () -> check.apply(trace), HUNG + ":");
        } catch (RuntimeException | AssertionError first) {
            if (String.valueOf(first.getMessage()).startsWith(HUNG)) {
                // Each attempt to shrink it could leave another thread spinning.
                throw new AssertionError(label + "\n" + HUNG + "\n" + present(trace), first);
            }
            String kind = kindOf(first);
            Trace shrunk = Shrinker.shrink(
                    trace,
                    smaller -> failure(smaller, check)
                            .filter(failure -> kindOf(failure).equals(kind))
                            .isPresent());
            Throwable failure = failure(shrunk, check).orElse(first);
            throw new AssertionError(label + "\n" + rootOf(failure) + "\n" + present(shrunk), failure);
        }
    }

    private static Optional<Throwable> failure(Trace trace, Function<Trace, ?> check) {
        try {
            Object unused = check.apply(trace);
            return Optional.empty();
        } catch (RuntimeException | AssertionError e) {
            return Optional.of(e);
        }
    }

    private static String kindOf(Throwable failure) {
        Throwable root = rootOf(failure);
        return root instanceof AssertionError
                ? String.valueOf(root.getMessage()).split(":", 2)[0]
                : root.getClass().getName();
    }

    private static Throwable rootOf(Throwable failure) {
        return failure.getCause() == null ? failure : rootOf(failure.getCause());
    }

    private static String present(Trace trace) {
        String text = trace.toJsonLines();
        if (text.length() <= PRINTED_CHARS) {
            return "This trace shows it, with weir replay:\n" + text;
        }
        try {
            Path file = Files.writeString(Files.createTempFile("weir-failure-", ".jsonl"), text);
            return "These " + trace.steps().size() + " messages show it: weir replay " + file + "\n" + trace.plan();
        } catch (IOException e) {
            return "The trace could not be saved (" + e + "):\n" + text;
        }
    }
}
