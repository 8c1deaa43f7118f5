package io.weir.bench.experiment;

import io.weir.bench.join.JobRunner;
import io.weir.bench.join.JobRunner.Job;
import io.weir.bench.join.JobRunner.Operator;
import io.weir.bench.join.JobRunner.Result;
import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.Probe;
import io.weir.bench.report.BarChart;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Headline;
import io.weir.bench.report.MarkdownTable;
import io.weir.bench.report.Section;
import io.weir.bench.workload.Checksum;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One Flink job with Weir's operator, with Flink's own interval join, and with no join at all. */
final class FlinkJobs implements Experiment {
    private static final long FAST_EVENTS = 12_000_000;

    /** A job shorter than this is over too soon to time Weir. */
    private static final long ENOUGH_EVENTS = 3_000_000;

    private static final List<Race> RACES = List.of(
            new Race("ticks", JoinWorkload.TICKS, 4_000_000, FAST_EVENTS),
            new Race("wide", JoinWorkload.WIDE, 1_500_000, 3_000_000),
            new Race("hot", JoinWorkload.HOT, 50_000, 250_000));

    /** Both joins run these events, which are as many as Flink's has time for. */
    private record Race(String name, JoinWorkload workload, long untimed, long events) {
        Job shared(Operator operator, int divisor) {
            return new Job(operator, workload, untimed, untimed + (events - untimed) / divisor);
        }

        Job timed(Operator operator, int divisor) {
            Race race = operator == Operator.INTERVAL_JOIN || events >= ENOUGH_EVENTS
                    ? this
                    : new Race(name, workload, FAST_EVENTS / 3, FAST_EVENTS);
            return race.shared(operator, divisor);
        }
    }

    record Results(List<Result> all) {}

    record Jobs(List<Job> jobs) implements Probe<Results> {
        @Override
        public Results run() throws Exception {
            List<Result> results = new ArrayList<>();
            try (JobRunner runner = Class.forName("io.weir.bench.peers.FlinkJobRunner")
                    .asSubclass(JobRunner.class)
                    .getConstructor()
                    .newInstance()) {
                for (Job job : jobs) {
                    results.add(runner.run(job));
                }
            }
            return new Results(results);
        }
    }

    @Override
    public String title() {
        return "A whole Flink job";
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        int divisor = lab.settings().quick() ? 2 : 1;
        Map<Job, Result> results = new HashMap<>();
        for (Operator operator : Operator.values()) {
            lab.progress(labelOf(operator));
            List<Job> jobs = jobsOf(operator, divisor);
            List<Result> found = lab.fork(new Jobs(jobs), Results.class).all();
            for (int i = 0; i < jobs.size(); i++) {
                found.get(i).checksum().verify(batchAnswer(jobs.get(i)), labelOf(operator));
                results.put(jobs.get(i), found.get(i));
            }
        }

        section.text("""
                A source, a shuffle by key, the operator and a sink, at parallelism 1 on a MiniCluster with state on the
                heap, object reuse and no checkpoints. Only the operator differs, and each runs in a JVM of its own.
                Both joins run the events in the last column, with the same checksum, which is the batch answer's. Where
                those are too few to time Weir, its rate comes from a longer run that is checked too.""");
        MarkdownTable table = new MarkdownTable(
                "workload", "Weir", "Flink's intervalJoin", "Weir's rate over Flink's", "equal checksum");
        for (Race race : RACES) {
            double weir = rate(results, race.timed(Operator.WEIR, divisor));
            Job flink = race.timed(Operator.INTERVAL_JOIN, divisor);
            Checksum checksum = Objects.requireNonNull(results.get(flink)).checksum();
            table.row(
                    "`" + race.name() + "`",
                    Figures.rate(weir) + "/s",
                    Figures.rate(rate(results, flink)) + "/s",
                    Figures.ratio(weir / rate(results, flink)),
                    "%s rows of %s events, `%016x`"
                            .formatted(Figures.count(checksum.rows()), Figures.count(flink.events()), checksum.sum()));
        }
        section.table(table);
        reportTicks(section, results, divisor);
    }

    private static void reportTicks(Section section, Map<Job, Result> results, int divisor) throws Exception {
        Race ticks = RACES.get(0);
        List<BarChart.Bar> bars = new ArrayList<>();
        for (Operator operator : Operator.values()) {
            double rate = rate(results, ticks.timed(operator, divisor));
            bars.add(new BarChart.Bar(labelOf(operator), rate, Figures.rate(rate), operator == Operator.WEIR));
        }
        double weir = rate(results, ticks.timed(Operator.WEIR, divisor));
        double flink = rate(results, ticks.timed(Operator.INTERVAL_JOIN, divisor));
        section.text(
                "The ceiling is the same job with an operator that only passes the `ticks` events on: %s a second.",
                Figures.rate(rate(results, ticks.timed(Operator.EMPTY, divisor))));
        section.chart("throughput.svg", new BarChart("ticks as a Flink job: events a second", bars));
        section.ratioAtLeast("`ticks` against Flink's intervalJoin", 3, weir / flink);
        section.headline(new Headline(section.name(), Math.round(weir), Math.round(flink), null, null));
    }

    private static List<Job> jobsOf(Operator operator, int divisor) {
        return RACES.stream()
                .limit(operator == Operator.EMPTY ? 1 : RACES.size())
                .flatMap(race -> Stream.of(race.timed(operator, divisor), race.shared(operator, divisor)))
                .distinct()
                .toList();
    }

    private static Checksum batchAnswer(Job job) {
        return job.operator() == Operator.EMPTY
                ? Checksum.ofEcho(job.workload().tape(), LongStream.range(0, job.events()))
                : job.workload().expected(job.events());
    }

    private static double rate(Map<Job, Result> results, Job job) {
        return Objects.requireNonNull(results.get(job)).eventsPerSecond();
    }

    private static String labelOf(Operator operator) {
        return switch (operator) {
            case WEIR -> "Weir's operator";
            case INTERVAL_JOIN -> "Flink's intervalJoin";
            case EMPTY -> "no join";
        };
    }
}
