package io.weir.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Side;
import io.weir.conformance.generate.Shape;
import io.weir.conformance.generate.Traces;
import io.weir.conformance.harness.Driver;
import io.weir.conformance.harness.JoinAdapter;
import io.weir.conformance.harness.Laws;
import io.weir.conformance.harness.Property;
import io.weir.conformance.harness.Run;
import io.weir.conformance.harness.Run.Sent;
import io.weir.conformance.harness.Setup;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.Trace;
import io.weir.conformance.trace.TracePlan;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Plants faults in a correct run, to show that the checks can fail. */
class LawsTest {
    private static final Setup PLAIN = new Setup(0, Setup.Room.AMPLE);
    private static final TracePlan JOIN = TracePlan.of("join").with("between", List.of(0L, 5L));
    private static final List<Step> PAIR =
            List.of(Step.insert(Side.LEFT, 0, "k", 1, 1, ""), Step.insert(Side.RIGHT, 0, "k", 2, 2, ""));

    @Test
    void lostAndDoubledRowsAreCaught() {
        assertBroken("net rows", JOIN, row -> List.of());
        assertBroken("net rows", JOIN, row -> List.of(row, row));
    }

    @Test
    void needlessAndMisplacedRetractionsAreCaught() {
        assertBroken("rows sent more often", JOIN, row -> List.of(row, retraction(row), row));
        assertBroken("a retraction follows its row", JOIN, row -> List.of(retraction(row), row, row));
        assertBroken("final never retracts", JOIN.with("emit", "final"), row -> List.of(row, retraction(row), row));
    }

    @Test
    void rowBehindProgressIsCaught() {
        assertBroken("progress is never broken", JOIN, row -> List.of(new Sent(row.row(), 1, 0, 2)));
    }

    @Test
    void failureNamesItsSeedAndShrinksToTheMessagesThatMatter() {
        Trace generated = Traces.generate(TracePlan.of("join"), Shape.WARM, 1);
        // The engine's interval is one tick too short.
        TracePlan faulty = JOIN.with("between", List.of(0L, 4L));
        Trace trace = new Trace(
                JOIN,
                generated.steps().stream()
                        .filter(step -> step.kind() == Step.Kind.INSERT)
                        .map(step -> step.withSource(0))
                        .toList());
        AssertionError failure = assertThrows(
                AssertionError.class,
                () -> Property.check(
                        "seed 1",
                        trace,
                        sent -> Laws.check(
                                sent, Driver.run(new JoinAdapter(), new Trace(faulty, sent.steps()), PLAIN))));
        assertTrue(failure.getMessage().startsWith("seed 1"));
        Trace shrunk = Trace.parse(failure.getMessage()
                .lines()
                .filter(line -> line.startsWith("{"))
                .toList());
        assertEquals(2, shrunk.steps().size());
        assertEquals(
                5, Math.abs(shrunk.steps().get(0).time() - shrunk.steps().get(1).time()));
    }

    private static void assertBroken(String law, TracePlan plan, Function<Sent, List<Sent>> fault) {
        Trace trace = new Trace(plan, PAIR);
        Run run = Driver.run(new JoinAdapter(), trace, PLAIN);
        Laws.check(trace, run);
        Run.Flush end = run.flushes().get(0);
        Run.Flush faulty = new Run.Flush(fault.apply(end.sent().get(0)), end.refused(), end.progress(), end.tally());
        AssertionError failure =
                assertThrows(AssertionError.class, () -> Laws.check(trace, new Run(List.of(faulty), run.verdicts())));
        assertTrue(failure.getMessage().startsWith(law), failure.getMessage());
    }

    private static Sent retraction(Sent row) {
        return new Sent(row.row(), -1, row.shard(), row.promised());
    }
}
