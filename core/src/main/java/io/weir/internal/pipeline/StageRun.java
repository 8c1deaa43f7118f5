package io.weir.internal.pipeline;

import io.weir.Listener;
import io.weir.Message;
import io.weir.Op;
import io.weir.Reason;
import io.weir.Refusal;
import io.weir.ReorderRow;
import io.weir.Row;
import io.weir.internal.engine.Recipe;
import io.weir.internal.engine.Refusals;
import io.weir.internal.engine.SharedMemory;
import io.weir.internal.engine.StageShard;
import io.weir.internal.plan.Definitions;
import io.weir.internal.plan.MessageCheck;
import io.weir.internal.time.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One shard's share of a stage: its shard, and the way in and out.
 *
 * @param <R> the type of the operator's rows
 */
final class StageRun<R extends Row> implements Listener<R> {
    final String name;
    final StageShard shard;
    private final StageKind<R> kind;
    private final StageKind.Translator<R> translator;
    private final @Nullable MessageCheck check;
    private TableSink next = TableSink.of(List.of());

    /** How many messages have come since it last did the work that they pay for. */
    private int unpaid;

    private @Nullable Reason verdict;
    private long verdictFrontier;

    private StageRun(String name, StageKind<R> kind, Recipe<R> recipe, SharedMemory memory) {
        this.name = name;
        this.kind = kind;
        check = Definitions.of(recipe.plan()).messageCheck();
        translator = kind.newTranslator();
        shard = new StageShard(recipe, memory, this);
    }

    static <R extends Row> StageRun<R> of(StageSpec<R> spec, SharedMemory memory) {
        return new StageRun<>(spec.name(), spec.kind(), spec.newRecipe(), memory);
    }

    /** The stage that gives an input's verdicts, and passes on what it takes. */
    static StageRun<ReorderRow> deduplicating(InputSpec input, SharedMemory memory) {
        return new StageRun<>(
                dedupName(input.name()), new ReorderStage(input.plan(), input.node()), input.deduplicator(), memory);
    }

    static String dedupName(String input) {
        return input + "/dedup";
    }

    void sendTo(TableSink sink) {
        next = sink;
    }

    Port port(int input, RowLayout layout, Refusals refusals) {
        return new Port(input, layout, refusals);
    }

    /** Does the due work that the messages since the last call pay for, or one's worth. */
    void pay() {
        do {
            shard.shortStep();
        } while (--unpaid > 0);
        unpaid = 0;
    }

    @Override
    public void onRow(R row) {
        next.row(translator.read(row));
    }

    @Override
    public void onProgress(long time) {
        next.progress(time == Times.END ? time : kind.progressAt(time));
    }

    @Override
    public void onRefusal(Refusal refusal) {
        verdict = refusal.reason();
        verdictFrontier = refusal.frontier();
    }

    /** One input of the stage. */
    final class Port implements TableSink {
        final int input;
        private final long shift;
        private final boolean takesMessagesAsTheyAre;
        private final @Nullable MessageCheck own;
        private final RowView received;
        private final Message event = new Message();
        private final Refusals refusals;

        private Port(int input, RowLayout layout, Refusals refusals) {
            this.input = input;
            this.refusals = refusals;
            shift = kind.shift(input);
            takesMessagesAsTheyAre = shift == 0 && kind.takesBytes(input);
            own = kind.takesBytes(input) ? null : check;
            received = new RowView(layout, layout);
        }

        StageRun<R> stage() {
            return StageRun.this;
        }

        /** Takes a message of an input, and returns why it was refused, if it was. */
        @Nullable
        Reason take(Message message) {
            if (takesMessagesAsTheyAre) {
                return apply(message);
            }
            event.op(message.op())
                    .key(message.key())
                    .time(message.time() + shift)
                    .id(message.id());
            if (message.op() == Op.INSERT) {
                if (kind.takesBytes(input)) {
                    event.payload(message.payload());
                } else {
                    translator.write(input, received.show(0, message.payload()), event);
                }
            }
            return apply(event);
        }

        /** The frontier at the last refusal. */
        long frontier() {
            return verdictFrontier == Times.START || verdictFrontier == Times.END
                    ? verdictFrontier
                    : Times.due(verdictFrontier, -shift);
        }

        /** Tells the listener that this stage refused a message which its input had taken. */
        void refused(Reason reason, Message message) {
            refusals.send(reason, name, input, 0, message, frontier());
        }

        @Override
        public void row(TableRow row) {
            event.op(row.diff() > 0 ? Op.INSERT : Op.RETRACT)
                    .key(row.key())
                    .time(row.time() + shift)
                    .id(row.id());
            translator.write(input, row, event);
            Reason reason = apply(event);
            if (reason != null) {
                refused(reason, row.asMessage());
            }
        }

        @Override
        public void progress(long time) {
            if (time != Times.START) {
                shard.advance(input, time == Times.END ? time : Times.due(time, shift));
            }
        }

        @Override
        public void advanceKey(Message message) {
            Reason reason = apply(message);
            if (reason != null) {
                refused(reason, message);
            }
        }

        private @Nullable Reason apply(Message message) {
            if (own != null) {
                own.check(message);
            }
            verdict = null;
            unpaid++;
            shard.apply(input, message);
            return verdict;
        }
    }
}
