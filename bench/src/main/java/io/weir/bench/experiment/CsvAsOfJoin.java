package io.weir.bench.experiment;

import io.weir.bench.join.JoinWorkload;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.ProcessCost;
import io.weir.bench.report.Figures;
import io.weir.bench.report.MarkdownTable;
import io.weir.bench.report.Section;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Set;

/** The tool's as-of join beside DuckDB's, on files with text keys and ISO times. */
final class CsvAsOfJoin implements Experiment {
    private static final Instant START = Instant.parse("2024-01-02T09:30:00Z");
    private static final DateTimeFormatter ISO_MILLIS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private final boolean parquet;

    /** DuckDB can turn the two files into Parquet first. The output stays CSV. */
    CsvAsOfJoin(boolean parquet) {
        this.parquet = parquet;
    }

    @Override
    public String title() {
        return "The tool's as-of join of two " + (parquet ? "Parquet" : "CSV") + " files, beside DuckDB";
    }

    @Override
    public Set<String> flags() {
        return Set.of("--keys");
    }

    @Override
    public void run(Lab lab, Section section) throws Exception {
        JoinWorkload usual = JoinWorkload.AS_OF;
        // With no disorder no two events share a time, so DuckDB has no tie to break in its own way.
        JoinWorkload workload = usual.reshaped(lab.settings().keys(usual.keys()), 0, usual.encoding());
        long events = lab.settings().quick() ? 1_000_000 : 6_000_000;
        CsvFiles csv = CsvFiles.write(
                workload, events, workload.keyTable()::of, time -> ISO_MILLIS.format(START.plusMillis(time)));
        CsvFiles files = parquet ? csv.toParquet() : csv;

        // The engine takes its whole cap at the start, so a run that minds its memory names one.
        String flags = "--match latest --lateness 1s" + (parquet ? " --memory 16M" : "");
        section.text("""
                %s rows in two files, in time order, with %s text keys and ISO times, joined into a CSV file. Times are for
                the whole process, the better of %d runs. The tool has `%s`; DuckDB runs
                `ASOF LEFT JOIN` through JDBC with every core.
                """, Figures.count(events), Figures.count(workload.keys()), CsvFiles.RUNS, flags);
        MarkdownTable table = new MarkdownTable("contender", "time", "peak RSS");
        ProcessCost weir = files.measure(lab, "weir join", files.tool(flags.split(" ")), table);
        ProcessCost duckDb = files.measure(lab, "DuckDB, ASOF JOIN", files.duckDb("asof"), table);
        section.table(table);
        section.ratioAtMost("time against DuckDB's", 1, weir.nanos() / duckDb.nanos());
        if (parquet) {
            section.ratioAtMost("memory against DuckDB's", 0.2, weir.peakRssBytes() / duckDb.peakRssBytes());
        }
        files.delete();
    }
}
