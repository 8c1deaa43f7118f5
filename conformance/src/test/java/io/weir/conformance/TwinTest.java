package io.weir.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.conformance.trace.Case;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.Trace;
import io.weir.conformance.trace.TracePlan;
import io.weir.conformance.twin.Twin;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The twins are the judge of everything else, so they answer to the worked cases. */
class TwinTest {
    @ParameterizedTest
    @MethodSource("io.weir.conformance.trace.Case#all")
    void twinGivesTheExpectedResultAtEveryFlush(Case example) {
        TracePlan plan = example.trace().plan();
        Twin twin = Twin.of(plan);
        List<Case.Result> results = new ArrayList<>();
        for (Step step : example.trace().steps()) {
            twin.apply(step, false);
            if (step.kind() == Step.Kind.FLUSH) {
                results.add(Case.Result.of(plan, twin.rows(), twin.refused()));
            }
        }
        twin.finish();
        results.add(Case.Result.of(plan, twin.rows(), twin.refused()));
        example.assertMetBy(results);
    }

    @ParameterizedTest
    @MethodSource("io.weir.conformance.trace.Case#all")
    void printedTraceReadsBackTheSame(Case example) {
        Trace trace = example.trace();
        assertEquals(trace, Trace.parse(trace.toJsonLines().lines().toList()));
    }
}
