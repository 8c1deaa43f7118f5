package io.weir.internal.pipeline;

import io.weir.Bytes;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.Plan;
import io.weir.internal.memory.Hashes;
import io.weir.internal.time.Times;
import io.weir.tuple.Schema;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;

/** A join as a stage. Its rows have the left table's columns, then the right's under the stage's name. */
public final class JoinStage implements StageKind<JoinRow> {
    private static final RowLayout OFFSET = new RowLayout(Schema.empty().withLong("at"));

    private final Join join;
    private final RowLayout left;
    private final RowLayout right;

    private final RowLayout layout;
    private final long shift;
    private final long delay;

    /** How far the table's progress is behind the operator's, which is the least of shifted left times and plain right ones. */
    private final long progressLag;

    public JoinStage(String name, Join join, Vertex left, Vertex right) {
        this.join = join;
        this.left = left.layout;
        this.right = right.layout;
        RowLayout pair = new RowLayout(Types.joined(left.schema(), name, right.schema()));
        layout = join.offsets().isEmpty() ? pair : new RowLayout(Types.joined(pair.schema, name, OFFSET.schema));
        LongSummaryStatistics offsets = (join.offsets().isEmpty() ? List.of(0L) : join.offsets())
                .stream().mapToLong(Long::longValue).summaryStatistics();
        long reach = Vertex.later(join.upper(), offsets.getMax());
        boolean keepsRight = join.type() == JoinType.RIGHT || join.type() == JoinType.FULL;
        // Key watermarks move with the times.
        boolean shifts = join.keyLateness().isEmpty() && Shifts.suits(join.lower()) && Shifts.suits(join.upper());
        if (keepsRight) {
            // A right row that waits for the left input is a left row that reaches back.
            shift = shifts ? Shifts.of(Math.min(join.lower(), 0), Math.max(reach, 0), left, right) : 0;
            long rightWait = Math.max(0, -Math.max(Shifts.bound(join.lower(), shift), -Long.MAX_VALUE));
            long leftWait = Math.max(0, Shifts.bound(reach, shift));
            long wait = Math.max(Vertex.later(leftWait, shift), rightWait);
            delay = Shifts.delay(wait, shift, left, right);
            progressLag = wait - Math.max(leftWait, rightWait);
        } else {
            shift = shifts ? Shifts.of(Times.plus(leastReach(join), offsets.getMin()), reach, left, right) : 0;
            delay = Shifts.delay(reach, shift, left, right);
            progressLag = shift;
        }
    }

    /** How far past its target the right input must be, at the least, before a left row is final. */
    private static long leastReach(Join join) {
        if (join.condition().isPresent()) {
            return join.upper();
        }
        return switch (join.match()) {
            case ALL, LATEST -> join.upper();
            case EARLIEST -> join.lower();
            case NEAREST -> Math.min(join.upper(), Math.max(join.lower(), 0));
        };
    }

    @Override
    public Join asked() {
        return join;
    }

    @Override
    public Join plan(Consumer<Plan.Builder<?>> decided) {
        Join.Builder builder = join.toBuilder();
        if (!join.offsets().isEmpty()) {
            builder.at(
                    join.offsets().stream().mapToLong(offset -> offset - shift).toArray());
        } else if (shift != 0 && join.match() == Match.NEAREST) {
            // Distances are measured from the target, which must stay where it was.
            builder.at(-shift);
        } else if (shift != 0) {
            builder.between(Shifts.bound(join.lower(), shift), Shifts.bound(join.upper(), shift));
        }
        join.condition()
                .map(condition -> condition instanceof RowCondition ofRows ? ofRows.fork() : condition)
                .ifPresent(own -> builder.condition(shift == 0 ? own : new ShiftedCondition(own, shift)));
        decided.accept(builder);
        return builder.build();
    }

    @Override
    public RowLayout layout() {
        return layout;
    }

    @Override
    public long delay() {
        return delay;
    }

    @Override
    public long delaySpread() {
        return join.offsets().isEmpty() ? 0 : Collections.max(join.offsets()) - Collections.min(join.offsets());
    }

    @Override
    public long shift(int input) {
        return input == 0 ? shift : 0;
    }

    @Override
    public long progressAt(long time) {
        return Times.due(time, -progressLag);
    }

    @Override
    public Translator<JoinRow> newTranslator() {
        return new Reader();
    }

    private final class Reader implements Translator<JoinRow> {
        private final Bytes noLeft = new RowBuffer(left).bytes();
        private final Bytes noRight = new RowBuffer(right).bytes();

        private final RowBuffer offset = new RowBuffer(OFFSET);

        private final boolean hasOffsets = !join.offsets().isEmpty();
        private final RowView made = hasOffsets
                ? new RowView(layout, left, right, OFFSET).show(2, offset.bytes())
                : new RowView(layout, left, right);

        @Override
        public TableRow read(JoinRow row) {
            made.show(0, row.hasLeft() ? row.left().payload() : noLeft);
            made.show(1, row.hasRight() ? row.right().payload() : noRight);
            if (hasOffsets) {
                offset.setLong(0, row.at() + shift);
            }
            return made.head(row.diff(), row.key(), row.time() - (row.hasLeft() ? shift : 0), idOf(row));
        }

        /** Rows keep the order of their left events, where each has one match. */
        private long idOf(JoinRow row) {
            if (!row.hasLeft() || !row.hasRight() || join.match() != Match.ALL) {
                return (row.hasLeft() ? row.left() : row.right()).id();
            }
            return Hashes.of(
                    row.left().id(), Hashes.of(row.right().id(), row.right().time()));
        }
    }
}
