package io.weir.conformance.trace;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A worked example from the test resources: a trace, and what is expected at each of its flushes and at its end. */
public record Case(String name, Path file, Trace trace, List<Map<String, Object>> expected) {
    private static final String EXPECTED = ".expected.jsonl";

    /** All output up to one flush, as JSON: the net rows (a reorder's in the order sent) and the refusals. */
    public record Result(List<?> rows, List<?> refused) {
        public static Result of(TracePlan plan, List<Output> rows, List<Refused> refused) {
            return new Result(
                    rows.stream().map(Output::toJson).toList(),
                    refused.stream().map(refusal -> refusal.toJson(plan)).toList());
        }

        /** Compares without regard to order. */
        public void assertSameAs(Result expected, String where) {
            Bag.<Object>of(rows).assertSameAs(Bag.of(expected.rows), where);
            Bag.<Object>of(refused).assertSameAs(Bag.of(expected.refused), where);
        }
    }

    public static List<Case> all() {
        try (Stream<Path> files =
                Files.list(Path.of(Case.class.getResource("/cases").toURI()))) {
            return files.filter(file -> file.toString().endsWith(EXPECTED))
                    .sorted()
                    .map(Case::read)
                    .toList();
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("cannot list the cases", e);
        }
    }

    public static List<Case> of(String operator) {
        return all().stream()
                .filter(example -> example.trace.plan().operator().equals(operator))
                .toList();
    }

    private static Case read(Path expectedFile) {
        String name = expectedFile.getFileName().toString().replace(EXPECTED, "");
        Path file = expectedFile.resolveSibling(name + ".jsonl");
        try {
            return new Case(
                    name,
                    file,
                    Trace.parse(Files.readAllLines(file)),
                    Files.readAllLines(expectedFile).stream().map(Json::parse).toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void assertMetBy(List<Result> results) {
        assertEquals(expected.size(), results.size(), name + ": flushes");
        for (int i = 0; i < results.size(); i++) {
            String where = name + ", flush " + i;
            Result result = results.get(i);
            Map<String, Object> wanted = expected.get(i);
            List<?> rows = (List<?>) wanted.getOrDefault("rows", wanted.get("events"));
            result.assertSameAs(new Result(rows, (List<?>) wanted.get("refused")), where);
            if (wanted.containsKey("events")) {
                assertEquals(byKey(rows), byKey(result.rows()), where);
            }
        }
    }

    private static Map<Object, List<Object>> byKey(List<?> events) {
        return events.stream().collect(Collectors.groupingBy(event -> ((Map<?, ?>) event).get("key")));
    }

    @Override
    public String toString() {
        return name;
    }
}
