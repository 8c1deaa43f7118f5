package io.weir.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.weir.Message;
import io.weir.Plan;
import io.weir.Row;
import io.weir.SamplePlan;
import io.weir.internal.memory.Cursor;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.MemorySize;
import io.weir.internal.memory.Tally;
import io.weir.internal.operator.EventRun;
import io.weir.internal.operator.Operator;
import io.weir.internal.plan.Definitions;
import io.weir.internal.state.KeyLayout;
import io.weir.internal.state.Workspace;
import io.weir.internal.store.PageStore;
import io.weir.internal.time.Times;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Damages sound state in one way at a time, and expects the audit to name it. */
class ShardAuditTest {
    private static final long FIRST_ID = 0x1D00_0000_0000L;

    @ParameterizedTest
    @EnumSource(names = {"INNER_JOIN", "JOIN_WITH_KEY_LATENESS", "REORDER"})
    void findsFaultsOfAllocationAndOfCounting(SamplePlan sample) {
        assertFinds(sample, "the pages in use are not those allocated", state -> state.memory.allocatePage());
        assertFinds(sample, "a page has two owners, or is free", state -> {
            // The count stays right, and the page is not the one that holds the free list.
            long spare = state.memory.allocatePage();
            state.memory.allocatePage();
            state.memory.freePage(spare);
            state.memory.freePage(state.key & -PageStore.PAGE_WORDS);
        });
        assertFinds(
                sample,
                "a block has leaked, or is free",
                state -> state.workspace.blocks().allocate(state.recordWords()));
        assertFinds(
                sample,
                "a key's holds are miscounted",
                state -> state.workspace.keys().hold(state.key));
        assertFinds(sample, "a key cannot be found", state -> state.memory.set(state.key - 1, -1));
        assertFinds(
                sample,
                "the held events are miscounted",
                state -> state.workspace.tally().add(Tally.Count.HELD_EVENTS, 1));
    }

    @Test
    void findsFaultsInRuns() {
        SamplePlan sample = SamplePlan.JOIN_WITH_KEY_LATENESS;
        assertFinds(sample, "a run is out of order", state -> state.memory.set(state.firstEntry(), 1_000_000));
        assertFinds(sample, "a block has two owners", state -> {
            long cell = state.firstEntry() + EventRun.CONTENT;
            state.memory.set(cell, state.memory.get(cell + state.events().stride()));
        });
        assertFinds(
                sample,
                "nothing will ever forget a key",
                state -> state.workspace.agenda().unlist(state.key));
    }

    @ParameterizedTest
    @CsvSource({"INNER_JOIN, 1", "INNER_JOIN, 100", "REORDER, 1"})
    void findsAnEventThatItsIndexHasLost(SamplePlan sample, int id) {
        assertFinds(sample, "an event is not in its index", state -> {
            long time = state.addressOf(FIRST_ID + id) - EventRun.ID;
            state.memory.set(time, 170);
        });
    }

    private static void assertFinds(SamplePlan sample, String fault, Consumer<State> damage) {
        State state = new State(sample.plan(10, 1_000));
        state.audit();
        damage.accept(state);
        assertEquals(
                "the state is corrupt: " + fault,
                assertThrows(IllegalStateException.class, state::audit).getMessage());
    }

    /** One key with a hundred events, whose ids fall. */
    private static final class State {
        final Memory memory;
        final Workspace workspace;
        final Operator operator;
        final long key;

        <R extends Row> State(Plan<R> plan) {
            Tally tally = new Tally();
            memory = new Memory(MemorySize.of(1 << 20, 0), null, tally);
            workspace = Workspace.of(plan, memory, tally, false);
            operator = Definitions.of(plan).create(workspace, row -> {});
            Message message = new Message().key("key").payload(new byte[40]);
            key = workspace.keys().create(message.key());
            for (int i = 0; i < 100; i++) {
                assertNull(operator.insert(key, 0, message.time(i).id(FIRST_ID + 100 - i), Times.START, true));
            }
        }

        void audit() {
            ShardAudit.run(workspace.memory(), List.of(audit -> new ShardAudit(workspace, audit).check(operator)));
        }

        /** The key's two words, its holds and its fields. */
        int recordWords() {
            return 3 + workspace.layout().fields().size();
        }

        KeyLayout.Field events() {
            return workspace.layout().fields().stream()
                    .filter(field -> field.kind() == KeyLayout.Kind.EVENT_RUN)
                    .findFirst()
                    .orElseThrow();
        }

        long firstEntry() {
            Cursor cursor = new Cursor(workspace.blocks(), events().stride());
            cursor.first(key + events().offset());
            return cursor.entry();
        }

        /** The word with an event's id in its header, which the key follows. */
        long addressOf(long id) {
            return IntStream.range(0, memory.words.length)
                    .filter(at -> memory.words[at] == id && Memory.addressIn(memory.words[at + 2]) == key)
                    .findFirst()
                    .orElseThrow();
        }
    }
}
