package io.weir.conformance.twin;

import static io.weir.conformance.twin.Times.END;
import static io.weir.conformance.twin.Times.NEVER;
import static io.weir.conformance.twin.Times.before;
import static io.weir.conformance.twin.Times.big;

import io.weir.Side;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.TracePlan;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Every watermark of a run. No key is ever forgotten. */
final class Watermarks {
    private static final class Source {
        BigInteger watermark = NEVER;
        BigInteger lastJump;
        boolean idle;
        boolean finished;
    }

    private record KeyOnInput(Object key, Side input) {}

    private final TracePlan plan;
    private final OptionalLong lateness;
    private final OptionalLong keyLateness;
    private final List<Source> allSources = new ArrayList<>();
    private final Map<Side, List<Source>> sources = new EnumMap<>(Side.class);
    private final Map<Side, BigInteger> inputs = new EnumMap<>(Side.class);
    private final Map<KeyOnInput, BigInteger> keys = new HashMap<>();
    private BigInteger stream = NEVER;

    Watermarks(TracePlan plan) {
        this.plan = plan;
        lateness = plan.number("lateness");
        keyLateness = plan.number("keyLateness");
        for (Side input : plan.inputs()) {
            sources.put(input, new ArrayList<>());
            for (int i = 0; i < plan.sources(input); i++) {
                sources.get(input).add(new Source());
            }
            allSources.addAll(sources.get(input));
            inputs.put(input, NEVER);
        }
    }

    /** Applies a message's effect on its source, whatever its verdict. */
    void moveSource(Step step) {
        Source source = sourceOf(step);
        switch (step.kind()) {
            case INSERT -> {
                source.idle = false;
                if (!plan.isManual()) {
                    followInsert(source, big(step.time()));
                }
            }
            case RETRACT -> source.idle = false;
            case ADVANCE -> {
                source.idle = false;
                source.lastJump = null;
                source.watermark = source.watermark.max(big(step.time()));
            }
            case IDLE -> source.idle = true;
            case FINISH -> source.finished = true;
            case ADVANCE_KEY, FLUSH -> {}
        }
        sources.forEach((input, ofInput) -> inputs.merge(input, combine(ofInput), BigInteger::max));
        stream = stream.max(combine(allSources));
    }

    /** Applies the effect on its key of an insert that was accepted or full, after {@link #moveSource}. */
    void moveKeyByInsert(Step insert) {
        if (!plan.isManual()) {
            raiseKey(insert, big(insert.time()).min(sourceOf(insert).watermark));
        }
    }

    void raiseKey(Step step, BigInteger time) {
        keys.merge(new KeyOnInput(step.key(), step.input()), time, BigInteger::max);
    }

    void finishAll() {
        allSources.forEach(source -> source.finished = true);
    }

    /** The part of the frontier that all keys share. */
    BigInteger ofSource(Step step) {
        return sourceOf(step).watermark;
    }

    /** How far the step's source is ahead of the slowest active one. */
    BigInteger lead(Step step) {
        return allSources.stream()
                .filter(other -> !other.idle && !other.finished)
                .map(other -> ofSource(step).subtract(other.watermark))
                .reduce(BigInteger.ZERO, BigInteger::max);
    }

    BigInteger streamFrontier() {
        if (areFinished(allSources)) {
            return END;
        }
        return lateness.isPresent() ? stream.subtract(big(lateness.getAsLong())) : NEVER;
    }

    BigInteger frontier(Object key) {
        if (keyLateness.isEmpty() || areFinished(allSources)) {
            return streamFrontier();
        }
        BigInteger least = END;
        for (Side input : plan.inputs()) {
            if (!areFinished(sources.get(input))) {
                least = least.min(ofKey(key, input));
            }
        }
        return streamFrontier().max(least.subtract(big(keyLateness.getAsLong())));
    }

    BigInteger soft(Object key, Side input) {
        if (areFinished(allSources)) {
            return END;
        }
        boolean onlyKeyLateness = keyLateness.isPresent() && lateness.isEmpty();
        BigInteger shared = onlyKeyLateness ? NEVER : inputs.get(input).max(stream);
        return keyLateness.isPresent() ? shared.max(ofKey(key, input)) : shared;
    }

    private void followInsert(Source source, BigInteger time) {
        OptionalLong maxJump = plan.number("maxJump");
        boolean jump = maxJump.isPresent() && before(source.watermark.add(big(maxJump.getAsLong())), time);
        if (!jump) {
            source.watermark = source.watermark.max(time);
        } else if (source.lastJump != null && !source.lastJump.equals(time)) {
            source.watermark = source.watermark.max(source.lastJump.min(time));
        }
        source.lastJump = jump ? time : null;
    }

    private BigInteger ofKey(Object key, Side input) {
        return keys.getOrDefault(new KeyOnInput(key, input), NEVER);
    }

    private Source sourceOf(Step step) {
        return sources.get(step.input()).get(step.source());
    }

    private static BigInteger combine(List<Source> group) {
        BigInteger leastActive = null;
        BigInteger greatest = NEVER;
        for (Source source : group) {
            greatest = greatest.max(source.watermark);
            if (!source.idle && !source.finished) {
                leastActive = leastActive == null ? source.watermark : leastActive.min(source.watermark);
            }
        }
        return leastActive != null ? leastActive : greatest;
    }

    private static boolean areFinished(List<Source> group) {
        return group.stream().allMatch(source -> source.finished);
    }
}
