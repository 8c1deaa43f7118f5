package io.weir.conformance.harness;

import io.weir.Counters;
import io.weir.Reason;
import io.weir.conformance.trace.Bag;
import io.weir.conformance.trace.Case;
import io.weir.conformance.trace.Output;
import io.weir.conformance.trace.Refused;
import io.weir.conformance.trace.TracePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * All that an engine did with a trace.
 *
 * @param flushes one for each flush of the trace, and one for its end
 * @param verdicts why steps were refused, by index; see {@link Recorder#hasSent} for steps that are equal
 */
public record Run(List<Flush> flushes, Map<Integer, Reason> verdicts) {
    /** A row or a retraction, and the progress that its listener had been promised before it. */
    public record Sent(Output row, int diff, int shard, long promised) {}

    /**
     * What came since the flush before.
     *
     * @param sent in order within each shard
     * @param progress where each listener now stands
     * @param tally null if the engine did not stand still at this point
     */
    public record Flush(List<Sent> sent, List<Refused> refused, List<Long> progress, Tally tally) {}

    /** A copy of the counters. */
    public record Tally(
            long offered,
            long accepted,
            long refused,
            Map<Reason, Long> refusedBy,
            long rows,
            long retractions,
            long orphans,
            long keys,
            long heldEvents,
            long spillBytes,
            long pagesWritten,
            long peakMemoryBytes,
            long memoryCapBytes) {
        public static Tally of(Counters counters) {
            return new Tally(
                    counters.offered(),
                    counters.accepted(),
                    counters.refused(),
                    Arrays.stream(Reason.values()).collect(Collectors.toMap(reason -> reason, counters::refused)),
                    counters.rows(),
                    counters.retractions(),
                    counters.orphans(),
                    counters.keys(),
                    counters.heldEvents(),
                    counters.spillBytes(),
                    counters.pagesWritten(),
                    counters.peakMemoryBytes(),
                    counters.memoryCapBytes());
        }
    }

    /** The indexes of the steps that were refused as full. */
    public List<Integer> full() {
        return verdicts.keySet().stream()
                .filter(index -> verdicts.get(index) == Reason.FULL)
                .toList();
    }

    public Tally lastTally() {
        return flushes.get(flushes.size() - 1).tally();
    }

    /** Each key's rows and retractions in the order sent. */
    public Map<Object, List<Output>> rowsByKey() {
        return flushes.stream()
                .flatMap(flush -> flush.sent().stream())
                .map(Sent::row)
                .collect(Collectors.groupingBy(Output::key));
    }

    /** The output in the form that a case expects. */
    public List<Case.Result> results(TracePlan plan) {
        List<Case.Result> results = new ArrayList<>();
        List<Output> inOrder = new ArrayList<>();
        Bag<Output> net = new Bag<>();
        List<Refused> refused = new ArrayList<>();
        for (Flush flush : flushes) {
            for (Sent sent : flush.sent()) {
                inOrder.add(sent.row());
                net.add(sent.row(), sent.diff());
            }
            refused.addAll(flush.refused());
            results.add(Case.Result.of(plan, plan.emit().equals("final") ? inOrder : net.toList(), refused));
        }
        return results;
    }
}
