package io.weir.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.conformance.trace.Case;
import io.weir.conformance.trace.Trace;
import io.weir.conformance.twin.Twin;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The twins are the judge of everything else, so they answer to the worked cases. */
class TwinTest {
    @ParameterizedTest
    @MethodSource("io.weir.conformance.trace.Case#all")
    void twinGivesTheExpectedResultAtEveryFlush(Case example) {
        example.assertMetBy(Twin.results(example.trace()));
    }

    @ParameterizedTest
    @MethodSource("io.weir.conformance.trace.Case#all")
    void printedTraceReadsBackTheSame(Case example) {
        Trace trace = example.trace();
        assertEquals(trace, Trace.parse(trace.toJsonLines().lines().toList()));
    }
}
