package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Jvm;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.ProcessCost;
import io.weir.bench.report.Figures;
import io.weir.bench.report.Section;
import io.weir.bench.report.Table;
import io.weir.bench.workload.Checksum;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Tape;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The command-line tool beside DuckDB, from two CSV files to a third. */
final class CsvJoin implements Experiment {
    private static final String HEADER = "key,time,id,payload\n";
    private static final String CAP = "8M";
    private static final int RUNS = 2;

    @Override
    public String title() {
        return "The tool on two CSV files, beside DuckDB";
    }

    @Override
    public Set<String> flags() {
        return Set.of("--keys", "--disorder");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        JoinWorkload workload = Joins.shaped(JoinWorkload.TICKS, lab.settings());
        long events = lab.settings().quick() ? 2_000_000 : 10_000_000;
        Job job =
                new Job(lab, scratch("left.csv"), scratch("right.csv"), scratch("out.csv"), workload.expected(events));
        write(workload.tape(), events, job.left(), job.right());
        ProcessCost.of(List.of("bin/weir", "--version")); // Builds the tool if it must, outside the timing.

        section.text("""
                The `ticks` events as two files of about %s rows each, joined into a third. Times are for the whole
                process, the better of %d runs. The tool has `--lateness` and `--memory %s`; DuckDB runs through JDBC with
                every core. DuckDB gets the join twice: as a range join, with the key folded into the time, and as an
                equality on key and time bucket. The targets use the faster.
                """, Figures.count(events / 2), RUNS, CAP);
        Table table = new Table("contender", "time", "peak RSS");
        ProcessCost weir = job.measure("weir join", job.tool(workload), table);
        ProcessCost range = job.measure("DuckDB, range join", job.duckDb(workload, "range"), table);
        ProcessCost buckets = job.measure("DuckDB, time buckets", job.duckDb(workload, "buckets"), table);
        section.table(table);
        ProcessCost duckDb = range.nanos() < buckets.nanos() ? range : buckets;
        section.ratioAtMost("time against DuckDB's", 1, weir.nanos() / duckDb.nanos());
        section.ratioAtMost("peak RSS against DuckDB's", 0.1, weir.peakRssBytes() / duckDb.peakRssBytes());
        for (Path file : List.of(job.left(), job.right())) {
            Files.delete(file);
        }
    }

    private static Path scratch(String name) {
        return Deployment.scratch().resolve(name);
    }

    private static void write(Tape tape, long events, Path left, Path right) throws IOException {
        try (Writer lefts = Files.newBufferedWriter(left);
                Writer rights = Files.newBufferedWriter(right)) {
            lefts.write(HEADER);
            rights.write(HEADER);
            for (long event = 0; event < events; event++) {
                (tape.isLeft(event) ? lefts : rights)
                        .write(tape.key(event) + "," + tape.time(event) + "," + event + "," + tape.payload(event)
                                + "\n");
            }
        }
    }

    private record Job(Lab lab, Path left, Path right, Path out, Checksum batch) {
        List<String> tool(JoinWorkload workload) {
            return List.of(
                    "bin/weir",
                    "join",
                    left.toString(),
                    right.toString(),
                    "--key=key",
                    "--time=time",
                    "--between=" + workload.lower() + "," + workload.upper(),
                    "--lateness=" + workload.maxDelay(),
                    "--memory=" + CAP,
                    "-o",
                    out.toString());
        }

        List<String> duckDb(JoinWorkload workload, String form) {
            return Jvm.command(
                    List.of("-XX:+UseSerialGC"),
                    "io.weir.bench.peers.DuckDbJoin",
                    form,
                    left.toString(),
                    right.toString(),
                    out.toString(),
                    Long.toString(workload.lower()),
                    Long.toString(workload.upper()));
        }

        ProcessCost measure(String label, List<String> command, Table table) throws IOException, InterruptedException {
            lab.progress(label);
            ProcessCost best = once(label, command);
            for (int run = 1; run < RUNS; run++) {
                ProcessCost next = once(label, command);
                best = next.nanos() < best.nanos() ? next : best;
            }
            table.row(label, Figures.nanos(best.nanos()), Figures.size(best.peakRssBytes()));
            return best;
        }

        private ProcessCost once(String label, List<String> command) throws IOException, InterruptedException {
            ProcessCost cost = ProcessCost.of(command);
            Checksum.Fold fold = new Checksum.Fold();
            try (BufferedReader rows = Files.newBufferedReader(out)) {
                rows.lines()
                        .skip(1)
                        .map(row -> row.split(",", -1))
                        .forEach(cells -> fold.row(
                                Long.parseLong(cells[2]),
                                Long.parseLong(cells[6]),
                                Long.parseLong(cells[3]),
                                Long.parseLong(cells[7])));
            }
            Files.delete(out);
            fold.checksum().verify(batch, label);
            return cost;
        }
    }
}
