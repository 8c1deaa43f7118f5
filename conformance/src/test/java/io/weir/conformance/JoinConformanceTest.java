package io.weir.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.weir.Side;
import io.weir.conformance.harness.Driver;
import io.weir.conformance.harness.JoinAdapter;
import io.weir.conformance.harness.Laws;
import io.weir.conformance.harness.Property;
import io.weir.conformance.harness.Run;
import io.weir.conformance.harness.Setup;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.Trace;
import io.weir.conformance.trace.TracePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinConformanceTest extends OperatorConformance {
    private static final TracePlan JOIN = TracePlan.of("join").with("between", List.of(-5L, 5L));

    JoinConformanceTest() {
        super(new JoinAdapter());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a payload too long to lie in its entry"})
    void equalCopyOfTheLatestMatchSendsNothing(String payload) {
        Step quote = Step.insert(Side.RIGHT, 0, "k", 7, 1, payload);
        Run run = lawfulRun(
                JOIN.with("match", "latest").with("emit", "eager").with("dedup", "none"),
                List.of(quote, Step.insert(Side.LEFT, 0, "k", 9, 2, ""), quote),
                Setup.Room.AMPLE);
        assertEquals(1, run.lastTally().rows());
    }

    @Test
    void asOfJoinThatFillsBeforeThereIsAFrontierRefusesAndCarriesOn() {
        List<Step> quotes = LongStream.range(0, 5_000)
                .mapToObj(time -> Step.insert(Side.RIGHT, 0, "k", time, time, ""))
                .toList();
        assertFalse(lawfulRun(JOIN.with("match", "latest"), quotes, Setup.Room.NO_SPILL)
                .full()
                .isEmpty());
    }

    @Test
    void eventRetractedWithNoRoomLeftMatchesNothing() {
        List<Step> steps = new ArrayList<>();
        steps.add(Step.insert(Side.LEFT, 0, "k", 1, 1, ""));
        steps.add(Step.insert(Side.RIGHT, 0, "k", 2, 2, ""));
        for (long time = 100; time < 5_000; time++) {
            steps.add(Step.insert(Side.RIGHT, 0, "k", time, time, ""));
        }
        steps.add(Step.retract(Side.RIGHT, 0, "k", 2, 2));
        Run run = lawfulRun(JOIN.with("emit", "final"), steps, Setup.Room.NO_SPILL);
        assertFalse(run.full().isEmpty());
        assertEquals(0, run.lastTally().rows());
    }

    private static Run lawfulRun(TracePlan plan, List<Step> steps, Setup.Room room) {
        return Property.check(room.toString(), new Trace(plan, steps), trace -> {
            Run run = Driver.run(new JoinAdapter(), trace, new Setup(0, room));
            Laws.check(trace, run);
            return run;
        });
    }
}
