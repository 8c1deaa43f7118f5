package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.internal.plan.Definitions;
import io.weir.internal.plan.Settings;
import io.weir.local.LocalEngine;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the twins cannot show of the window join and the rolling window: work, garbage, memory and errors. */
class RangeTest {
    private static final int EVENTS = 20_000;

    private final WindowWorkTest.Meter meter = new WindowWorkTest.Meter();
    private final Message message = new Message();
    private long sent;
    private long checksum;

    @ParameterizedTest
    @CsvSource({"FINAL, 50", "FINAL, 5000", "SPECULATIVE, 50", "SPECULATIVE, 5000", "EAGER, 50", "EAGER, 5000"})
    void rowCostsTheSameHoweverManyEventsAreInRange(Emit emit, long range) throws InterruptedException {
        for (RangePlan plan : plans(emit, range, Aggregate.reduce(meter))) {
            meter.calls = 0;
            try (Engine engine = start(plan)) {
                send(engine, plan, EVENTS);
                engine.finish();
                assertTrue(engine.counters().rows() >= EVENTS);
                assertTrue(meter.calls <= 12 * engine.counters().rows(), meter.calls + " calls in " + plan);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Emit.class)
    void steadyStateAllocatesNothingAndDoesNotGrow(Emit emit) {
        for (RangePlan plan : plans(emit, 40, Aggregate.count(), Aggregate.sum(0), Aggregate.max(0))) {
            checksum = 0;
            try (Engine engine = start(plan)) {
                Garbage.assertNone(() -> send(engine, plan, 2_000));
                assertTrue(checksum > 0);
                assertTrue(
                        engine.counters().heldEvents() < 150, engine.counters().heldEvents() + " held in " + plan);
            }
        }
    }

    @Test
    void subjectsByTimeAllocateNothingAndASilentKeysTermsGo() throws InterruptedException {
        for (RangePlan plan : List.of(
                with(WindowJoin.builder(), Emit.FINAL, Aggregate.count(), Aggregate.max(0))
                        .dedup(Dedup.EXACT)
                        .between(-100, 30)
                        .build(),
                with(Rolling.builder(), Emit.FINAL, Aggregate.count(), Aggregate.max(0))
                        .dedup(Dedup.EXACT)
                        .range(100)
                        .build())) {
            checksum = 0;
            try (Engine engine = start(plan)) {
                Garbage.assertNone(() -> send(engine, plan, 2_000));
                assertTrue(checksum > 0);
                assertTrue(
                        engine.counters().heldEvents() < 220, engine.counters().heldEvents() + " held in " + plan);
                engine.source(Side.LEFT, 0).advance(sent + 140);
                if (plan instanceof WindowJoin) {
                    engine.source(Side.RIGHT, 0).advance(sent + 140);
                }
                engine.flush();
                assertEquals(0, engine.counters().heldEvents());
                assertEquals(0, engine.counters().keys());
            }
        }
    }

    @Test
    void manyEventsAtOneTimeSealInShortSteps() throws InterruptedException {
        try (Engine engine = start(Rolling.builder()
                .range(5)
                .lateness(0)
                .aggregate(Aggregate.count())
                .build())) {
            for (int id = 0; id < EVENTS; id++) {
                engine.source(0).put(message.time(1).id(id));
            }
            engine.source(0).advance(2);
            assertTrue(engine.counters().rows() < 1_000);
            engine.finish();
            assertEquals(EVENTS, engine.counters().rows());
        }
    }

    @Test
    void reducerOverAnEmptyRangeReadsAsItsInitialState() throws InterruptedException {
        Reducer least = new Reducer() {
            @Override
            public String name() {
                return "least";
            }

            @Override
            public int version() {
                return 1;
            }

            @Override
            public int stateWords() {
                return 1;
            }

            @Override
            public void init(long[] state) {
                state[0] = 99;
            }

            @Override
            public void add(long[] state, Event event) {
                state[0] = Math.min(state[0], event.id());
            }

            @Override
            public void merge(long[] state, long[] other) {
                state[0] = Math.min(state[0], other[0]);
            }
        };
        WindowJoin plan = WindowJoin.builder()
                .between(0, 0)
                .emit(Emit.EAGER)
                .aggregate(Aggregate.reduce(least))
                .build();
        List<Long> seen = new ArrayList<>();
        try (Engine engine =
                LocalEngine.builder(plan).memory(1 << 20).start(row -> seen.add(row.diff() * row.stateWord(0, 0)))) {
            engine.source(Side.LEFT, 0).put(message.time(1).id(1));
            engine.source(Side.RIGHT, 0).put(message.id(100));
            engine.source(Side.RIGHT, 0).put(message.id(7));
        }
        assertEquals(List.of(99L, -99L, 7L), seen);
    }

    @Test
    void settingsAndBuildersGiveThePlanBack() {
        for (RangePlan plan : plans(Emit.SPECULATIVE, 7, Aggregate.count(), Aggregate.mean(0))) {
            Plan<?> copy = plan instanceof Rolling rolling
                    ? rolling.toBuilder().build()
                    : ((WindowJoin) plan).toBuilder().build();
            assertEquals(plan.settings(), copy.settings());
            assertEquals(
                    plan.settings(),
                    Definitions.read(Settings.ofText(plan.settings(), List.of()))
                            .settings());
        }
    }

    @Test
    void mistakesAreNamed() {
        assertRefused("between must be set", () -> WindowJoin.builder().build());
        assertRefused("lower <= upper", () -> WindowJoin.builder().between(1, 0));
        assertRefused(
                "range must be set",
                () -> Rolling.builder().aggregate(Aggregate.count()).build());
        assertRefused("range must be at least 0", () -> Rolling.builder().range(-1));
        assertRefused(
                "reads column 0",
                () -> Rolling.builder().range(1).aggregate(Aggregate.sum(0)).build());
        try (Engine engine = start(plans(Emit.FINAL, 1, Aggregate.count()).get(0))) {
            assertRefused("right input", () -> engine.source(Side.LEFT, 0).put(message.value(0, 1)));
            assertRefused("column 0 is LONG", () -> engine.source(Side.RIGHT, 0).put(message.value(0, 1.5)));
        }
    }

    private static void assertRefused(String cause, Executable call) {
        String text = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(text.contains(cause), text);
    }

    private static List<RangePlan> plans(Emit emit, long range, Aggregate... aggregates) {
        return List.of(
                with(WindowJoin.builder(), emit, aggregates)
                        .between(-range, 0)
                        .prevailing(true)
                        .build(),
                with(Rolling.builder(), emit, aggregates)
                        .range(range)
                        .previous(true)
                        .build());
    }

    private static <B extends RangePlan.Builder<B>> B with(B builder, Emit emit, Aggregate... aggregates) {
        return builder.emit(emit)
                .lateness(4)
                .dedup(Dedup.LAST)
                .columns(ValueType.LONG)
                .aggregate(aggregates);
    }

    private Engine start(RangePlan plan) {
        return LocalEngine.builder(plan).memory(16 << 20).start(row -> {
            checksum += row.longValue(0)
                    + row.event().id()
                    + (row.hasPrevious() ? row.previous().longValue(0) : 0);
        });
    }

    /** Neighbours are swapped, and one event in sixteen is corrected if the dedup allows. */
    private void send(Engine engine, RangePlan plan, int count) {
        try {
            Source terms = engine.source(plan instanceof Rolling ? Side.LEFT : Side.RIGHT, 0);
            for (int i = 0; i < count; i++, sent++) {
                message.clear().time(sent ^ 1).id(sent);
                if (plan instanceof WindowJoin) {
                    engine.source(Side.LEFT, 0).put(message);
                }
                terms.put(message.value(0, sent));
                if (sent % 16 == 0 && plan.dedup() == Dedup.LAST) {
                    terms.put(message.value(0, sent + 1));
                }
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
