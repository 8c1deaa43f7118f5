package io.weir.bench.experiment;

import io.weir.Counters;
import io.weir.Plan;
import io.weir.Reorder;
import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.reorder.ReorderWorkload;
import io.weir.bench.report.Figures;
import io.weir.bench.report.MarkdownTable;
import io.weir.bench.report.Section;
import io.weir.bench.window.WindowWorkload;
import io.weir.bench.workload.Checksum;
import io.weir.bench.workload.Contender;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Deployment.Store;
import io.weir.bench.workload.Encoding;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Run;
import io.weir.bench.workload.Tape;
import io.weir.bench.workload.Workload;
import io.weir.bench.workload.WorkloadKeys;
import io.weir.sizing.Sizing;
import io.weir.sizing.Traffic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The sizing formulas against the engine. Nothing here depends on timing. */
final class SizingCheck implements Experiment {
    private static final double STATE_GOAL = 0.10;
    private static final double HIT_RATE_GOAL = 0.05;
    private static final int STALLED_EVENTS = 5_000_000;

    /** An order has 0.95 fills. */
    private static final double EVENTS_PER_ORDER = 1.95;

    private record Case(String name, Workload workload, Sizing sizing) {}

    @Override
    public String title() {
        return "The sizing formulas against the engine";
    }

    @Override
    public void run(Lab lab, Section section) throws IOException, InterruptedException {
        MarkdownTable states = new MarkdownTable("workload", "predicted state", "measured", "error");
        MarkdownTable hits =
                new MarkdownTable("workload", "predicted hit rate", "measured", "predicted reads an event", "measured");
        double worstState = 0;
        double worstHitRate = 0;
        List<Case> cases = cases(lab.settings().quick());
        List<Long> caps = new ArrayList<>();
        for (Case each : cases) {
            lab.progress(each.name());
            long measured = peakState(each.workload());
            worstState = Math.max(worstState, compare(states, each.name(), each.sizing(), measured));
            caps.add(measured / 10);
        }
        lab.progress("under a tenth of the state");
        PagingProbe probe = new PagingProbe(cases.stream().map(Case::workload).toList(), caps);
        List<PagingProbe.Paging> paging =
                lab.fork(probe, PagingProbe.Result.class).each();
        for (int i = 0; i < cases.size(); i++) {
            worstHitRate = Math.max(worstHitRate, compareHits(hits, cases.get(i), caps.get(i), paging.get(i)));
        }
        int stall = lab.settings().quick() ? STALLED_EVENTS / 10 : STALLED_EVENTS;
        Sizing stalled = sizingOf(JoinWorkload.TICKS).afterStall(stall);
        worstState = Math.max(worstState, compare(states, "stall", stalled, stalledState(stall)));
        section.text("""
                State is the peak of the pages in use, with room to spare. `spill` is `wide` under a cap, and `flink`
                has the state of `ticks`. `stall` is measured at the moment when the right side comes back.
                """);
        section.table(states);
        section.text("""
                Under a cap of a tenth of the state, page look-ups and reads are counted over %,d events once the state
                is steady. Some constants of the formulas were fitted to these same workloads.
                """, PagingProbe.COUNTED_EVENTS);
        section.table(hits);
        section.target("worst error in state", "at most 10%", percent(worstState), worstState <= STATE_GOAL);
        section.target(
                "worst error in the hit rate",
                "at most 5 points",
                String.format(Locale.ROOT, "%.1f points", 100 * worstHitRate),
                worstHitRate <= HIT_RATE_GOAL);
    }

    private static List<Case> cases(boolean quick) {
        List<Case> cases = new ArrayList<>(List.of(
                join("ticks", JoinWorkload.TICKS),
                join("hot", JoinWorkload.HOT),
                join("orders", JoinWorkload.ORDERS),
                join("asof", JoinWorkload.AS_OF),
                window("tumbling", WindowWorkload.TUMBLING),
                window("sliding", WindowWorkload.SLIDING),
                reorder(ReorderWorkload.TICKS),
                join("longs", JoinWorkload.LONGS),
                join("ticks, 8 times the delay", JoinWorkload.TICKS.reshaped(1_000, 80_000, Encoding.TEXT))));
        if (!quick) {
            cases.add(join("wide, spill", JoinWorkload.WIDE));
        }
        return cases;
    }

    private static Case join(String name, JoinWorkload workload) {
        return new Case(name, workload, sizingOf(workload));
    }

    private static Case window(String name, WindowWorkload workload) {
        return new Case(
                name,
                workload,
                sizingOf(workload.plan(), uniform(workload.keys(), workload.maxDelay(), workload.encoding())));
    }

    private static Case reorder(ReorderWorkload workload) {
        Traffic.Builder traffic = uniform(workload.keys(), workload.maxDelay(), workload.encoding())
                .payloadBytes(workload.encoding().payloadBytes());
        return new Case(
                "reorder",
                workload,
                sizingOf(Reorder.builder().lateness(workload.maxDelay()).build(), traffic));
    }

    private static Sizing sizingOf(JoinWorkload workload) {
        Traffic.Builder traffic = uniform(workload.keys(), workload.maxDelay(), workload.encoding())
                .payloadBytes(workload.payloadBytes());
        boolean orders = workload.kind() == JoinWorkload.Kind.ORDERS;
        return sizingOf(workload.plan(), orders ? traffic.eventsPerKey(EVENTS_PER_ORDER) : traffic);
    }

    private static Sizing sizingOf(Plan<?> plan, Traffic.Builder traffic) {
        return Sizing.of(plan, traffic.build());
    }

    private static Traffic.Builder uniform(int keys, int maxDelay, Encoding encoding) {
        Traffic.Builder traffic =
                Traffic.builder().rate(1, 1).keys(keys).meanDelay(maxDelay / 2).risingIds();
        return encoding.textKeys() ? traffic.keyBytes(WorkloadKeys.TEXT_BYTES) : traffic;
    }

    private static double compare(MarkdownTable table, String name, Sizing sizing, long measured) {
        double error = (double) sizing.stateBytes() / (double) measured - 1;
        table.row(
                name,
                Figures.size((double) sizing.stateBytes()),
                Figures.size((double) measured),
                (error > 0 ? "+" : "") + percent(error));
        return Math.abs(error);
    }

    private static double compareHits(MarkdownTable table, Case each, long capBytes, PagingProbe.Paging measured) {
        double predicted = each.sizing().hitRate(capBytes);
        table.row(
                each.name(),
                percent(predicted),
                percent(measured.hitRate()),
                Figures.number(each.sizing().pageReadsPerEvent(capBytes)),
                Figures.number(measured.readsPerEvent()));
        return Math.abs(predicted - measured.hitRate());
    }

    private static long peakState(Workload workload) {
        try (Run run = new Run(workload, weir(workload.ampleCapBytes()))) {
            Counters counters = run.contender().counters().orElseThrow();
            long bookkeeping = counters.memoryBytes();
            run.feed(Math.max(2 * workload.fillEvents(), 500_000));
            long peak = counters.peakMemoryBytes() - bookkeeping;
            run.finish().verify();
            return peak;
        }
    }

    private static long stalledState(int stall) {
        JoinWorkload workload = JoinWorkload.TICKS;
        Tape tape = workload.tape();
        List<Checksum.Fold> folds = new ArrayList<>();
        Entrant weir = weir(workload.ampleCapBytes() + (32L + workload.payloadBytes()) * stall);
        try (Contender contender = weir.open(workload, () -> Checksum.Fold.addedTo(folds))) {
            Counters counters = contender.counters().orElseThrow();
            long bookkeeping = counters.memoryBytes();
            for (long event = 0; event < workload.fillEvents() + stall; event++) {
                if (event < workload.fillEvents() || tape.isLeft(event)) {
                    tape.send(event, contender);
                }
            }
            contender.flush();
            return counters.peakMemoryBytes() - bookkeeping;
        }
    }

    private static Entrant weir(long capBytes) {
        return Entrant.weir("weir", "Weir", new Deployment(capBytes, Store.NONE, 0));
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
