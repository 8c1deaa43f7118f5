package io.weir.conformance.twin;

import static io.weir.conformance.twin.Times.before;
import static io.weir.conformance.twin.Times.big;

import io.weir.conformance.trace.Output;
import io.weir.conformance.trace.Output.Item;
import io.weir.conformance.trace.Output.Released;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.TracePlan;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Walks a key's due events from the very first, scanning all that wait after every release. */
final class ReorderTwin extends Twin {
    private final BigInteger horizon;

    ReorderTwin(TracePlan plan) {
        super(plan);
        horizon = big(plan.number("horizon").orElse(0));
    }

    @Override
    List<Output> rows(Object key, List<Step> live) {
        BigInteger frontier = watermarks.frontier(key);
        Walk walk = new Walk();
        for (Step event : live) {
            if (before(big(event.time()), frontier)) {
                walk.giveUpBefore(big(event.time()));
                walk.waiting.add(event);
                walk.releaseWhatIsReady();
            }
        }
        walk.giveUpBefore(frontier);
        return walk.rows;
    }

    @Override
    BigInteger progressDelay() {
        return horizon;
    }

    private final class Walk {
        final List<Step> waiting = new ArrayList<>();
        final Map<Long, List<Step>> releasedById = new HashMap<>();
        final List<Output> rows = new ArrayList<>();

        void giveUpBefore(BigInteger time) {
            while (!waiting.isEmpty() && before(big(waiting.get(0).time()).add(horizon), time)) {
                Step orphan = waiting.remove(0);
                rows.add(new Released(orphan.key(), Item.of(orphan), missing(orphan)));
            }
        }

        void releaseWhatIsReady() {
            int next = 0;
            while (next < waiting.size()) {
                if (missing(waiting.get(next)).isEmpty()) {
                    Step event = waiting.remove(next);
                    releasedById
                            .computeIfAbsent(event.id(), id -> new ArrayList<>())
                            .add(event);
                    rows.add(new Released(event.key(), Item.of(event), List.of()));
                    next = 0;
                } else {
                    next++;
                }
            }
        }

        private List<Long> missing(Step event) {
            List<Long> missing = new ArrayList<>();
            for (long id : event.after()) {
                if (releasedById.getOrDefault(id, List.of()).stream()
                        .noneMatch(other -> areWithinHorizon(event, other))) {
                    missing.add(id);
                }
            }
            return missing;
        }

        private boolean areWithinHorizon(Step one, Step other) {
            return !before(horizon, big(one.time()).subtract(big(other.time())).abs());
        }
    }
}
