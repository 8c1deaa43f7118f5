package io.weir.conformance.twin;

import io.weir.Reason;
import io.weir.Side;
import io.weir.conformance.trace.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The live events, and the rules of dedup that decide which they are. Nothing is ever freed. */
final class Ledger {
    private record Name(Side input, Object key, long time, long id) {}

    private final String dedup;
    private final Predicate<Step> isLate;
    private final Map<Object, List<Step>> live = new LinkedHashMap<>();
    private final Map<Name, Step> inserted = new HashMap<>();
    private final Set<Name> retracted = new HashSet<>();
    private int removals;

    Ledger(String dedup, Predicate<Step> isLate) {
        this.dedup = dedup;
        this.isLate = isLate;
    }

    /** Each key's live events in arrival order. */
    Map<Object, List<Step>> live() {
        return live;
    }

    /** How many live events have been retracted or replaced. */
    int removals() {
        return removals;
    }

    /** What dedup has against an insert or a retract that is not late. */
    Optional<Reason> objection(Step step) {
        Step earlier = remembered(step);
        if (step.kind() == Step.Kind.RETRACT) {
            return dedup.equals("exact")
                    ? when(retracted.contains(nameOf(step)), Reason.DUPLICATE)
                    : when(earlier == null, Reason.UNKNOWN);
        }
        if (earlier == null) {
            return Optional.empty();
        }
        return switch (dedup) {
            case "exact" -> Optional.of(step.hasContentOf(earlier) ? Reason.DUPLICATE : Reason.CONFLICT);
            case "last" -> when(step.time() == earlier.time() && step.hasContentOf(earlier), Reason.DUPLICATE);
            default -> Optional.of(Reason.DUPLICATE);
        };
    }

    /** Whether accepting it needs room: all but the retraction of a live event do. */
    boolean needsRoom(Step step) {
        return step.kind() != Step.Kind.RETRACT || remembered(step) == null;
    }

    void accept(Step step) {
        Name name = nameOf(step);
        Step earlier = remembered(step);
        List<Step> ofKey = live.computeIfAbsent(step.key(), key -> new ArrayList<>());
        if (earlier != null) {
            ofKey.remove(ofKey.lastIndexOf(earlier));
            removals++;
        }
        if (step.kind() == Step.Kind.INSERT) {
            inserted.put(name, step);
            if (!retracted.contains(name)) {
                ofKey.add(step);
            }
        } else if (dedup.equals("exact")) {
            retracted.add(name);
        } else {
            inserted.remove(name);
        }
    }

    /** The earlier insert that has this message's name, or null. */
    private Step remembered(Step step) {
        Step earlier = dedup.equals("none") ? null : inserted.get(nameOf(step));
        return earlier == null || isLate.test(earlier) ? null : earlier;
    }

    private Name nameOf(Step step) {
        return new Name(step.input(), step.key(), dedup.equals("exact") ? step.time() : 0, step.id());
    }

    private static Optional<Reason> when(boolean condition, Reason reason) {
        return condition ? Optional.of(reason) : Optional.empty();
    }
}
