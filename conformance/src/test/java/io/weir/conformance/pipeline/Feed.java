package io.weir.conformance.pipeline;

import io.weir.Dedup;
import io.weir.Message;
import io.weir.Op;
import io.weir.Side;
import io.weir.conformance.generate.Dice;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.TracePlan;
import io.weir.conformance.twin.Twin;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.tuple.MutableTuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One input of a random job: its settings, what it is sent, and what its twin makes of that. */
record Feed(String name, Dedup dedup, long lateness, int sources, List<Step> steps) {
    /** Ids differ between inputs, so that they decide every tie. */
    static Feed draw(Dice dice, int number, boolean retracts) {
        Dedup dedup = retracts ? dice.pick(Dedup.values()) : Dedup.NONE;
        int sources = dice.between(1, 2);
        int keys = dice.between(1, 6);
        List<Step> steps = new ArrayList<>();
        List<Step> inserts = new ArrayList<>();
        long now = dice.between(-40, 40);
        for (int left = dice.between(5, 90); left > 0; left--) {
            now += dice.between(0, 3);
            int source = dice.between(0, sources - 1);
            Step recent = inserts.isEmpty() ? null : inserts.get(Math.max(0, inserts.size() - dice.between(1, 6)));
            if (recent != null && dedup != Dedup.NONE && dice.oneIn(4)) {
                String other = Integer.toString(dice.between(0, 99));
                steps.add(dice.pick(
                        recent,
                        recent.withContent(other, 0, List.of()),
                        Step.retract(Side.LEFT, source, recent.key(), recent.time(), recent.id())));
            } else if (dice.oneIn(15)) {
                steps.add(Step.control(
                        source > 0 && dice.oneIn(2) ? Step.Kind.IDLE : Step.Kind.ADVANCE, Side.LEFT, source, now));
            } else {
                inserts.add(Step.insert(
                        Side.LEFT,
                        source,
                        (long) dice.between(1, keys),
                        now - dice.between(0, 9),
                        8L * left + number,
                        Integer.toString(dice.between(0, 99))));
                steps.add(inserts.get(inserts.size() - 1));
            }
        }
        return new Feed("input" + number, dedup, dice.pick(0, 4, 8, 30, 500), sources, steps);
    }

    InputTable addTo(Pipeline.Builder builder) {
        return builder.input(name, Fact.COLUMNS, "time", "key")
                .dedup(dedup)
                .lateness(lateness)
                .sources(sources);
    }

    Twin twin() {
        Twin twin = Twin.of(TracePlan.of("reorder")
                .with("dedup", dedup.name().toLowerCase(Locale.ROOT))
                .with("lateness", lateness)
                .with("sources", List.of((long) sources)));
        steps.forEach(step -> twin.apply(step, false));
        return twin;
    }

    List<Fact> facts() {
        return twin().liveEvents().stream()
                .map(step -> new Fact((Long) step.key(), step.time(), step.id(), Long.parseLong(step.payload())))
                .toList();
    }

    /** The row must be of this input. */
    static Message message(Step step, MutableTuple row) {
        Op op = Op.valueOf(step.kind().name());
        if (!step.kind().isJudged()) {
            return new Message().op(op).time(step.time());
        }
        if (op == Op.RETRACT) {
            return new Message()
                    .op(op)
                    .key((long) (Long) step.key())
                    .time(step.time())
                    .id(step.id());
        }
        Fact.write(row, (Long) step.key(), step.time(), Long.parseLong(step.payload()));
        return row.toMessage(step.id());
    }
}
