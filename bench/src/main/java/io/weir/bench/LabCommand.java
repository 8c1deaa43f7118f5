package io.weir.bench;

import io.weir.bench.experiment.Experiments;
import io.weir.bench.lab.Experiment;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.LabSettings;
import io.weir.bench.lab.OtherBuild;
import io.weir.bench.report.Headline;
import io.weir.bench.report.RecordJson;
import io.weir.bench.report.Report;
import io.weir.bench.report.ResultsDirectory;
import io.weir.bench.report.Section;
import io.weir.bench.workload.Deployment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;

/** What {@code bench/run} starts, with the checkout as its working directory. */
@Command(
        name = "bench/run",
        sortOptions = false,
        description =
                "Measures Weir. With no flag, or --publish, results go to perf-results/; else to bench/target/results/.")
public final class LabCommand implements Callable<Integer> {
    private static final Set<String> COMMON_FLAGS =
            Set.of("--quick", "--jvm-flag", "--without", "--data", "--publish", "--rounds");

    /** Flags that may choose how long and whom to measure, but leave each workload as it is. */
    private static final Set<String> PUBLISHABLE_FLAGS =
            Set.of("--quick", "--seconds", "--only", "--without", "--data", "--publish");

    @Parameters(arity = "1..*", paramLabel = "WORKLOAD", description = "Any of those below, headline or all.")
    List<String> names = new ArrayList<>();

    @Mixin
    LabSettings settings = new LabSettings();

    @Option(
            names = "--publish",
            description = "Write to perf-results/ even with --quick, --seconds, --only, --without or --data.")
    boolean publish;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final Map<String, Experiment> experiments = Experiments.byName();
    private final CommandLine commandLine;

    LabCommand() {
        commandLine = new CommandLine(this);
        List<String> footer = new ArrayList<>(List.of("%nWorkloads:"));
        experiments.forEach((name, experiment) ->
                footer.add("  %-13s %s".formatted(name, experiment.title().replace("%", "%%"))));
        commandLine.getCommandSpec().usageMessage().footer(footer.toArray(String[]::new));
    }

    public static void main(String[] arguments) {
        System.exit(new LabCommand().commandLine().execute(arguments));
    }

    CommandLine commandLine() {
        return commandLine;
    }

    @Override
    public Integer call() throws Exception {
        ParseResult parsed = commandLine.getParseResult();
        List<String> chosen;
        Optional<OtherBuild> other = Optional.empty();
        try {
            settings.validate();
            chosen = chosen(parsed);
            if (settings.against().isPresent()) {
                other = Optional.of(OtherBuild.compile(settings.against().get()));
            } else if (parsed.hasMatchedOption("--rounds")) {
                throw new IllegalArgumentException("--rounds needs --against");
            }
        } catch (IllegalArgumentException e) {
            throw new ParameterException(commandLine, e.getMessage(), e);
        }
        Lab lab = new Lab(settings);
        other.ifPresent(lab::compareWith);
        Report.Environment environment = lab.environment("bench/run " + String.join(" ", parsed.originalArgs()));
        ResultsDirectory results = new ResultsDirectory(destination(parsed), List.copyOf(experiments.keySet()));
        List<String> failed = new ArrayList<>();
        for (String name : chosen) {
            // One experiment's failure does not cost a long run the others.
            try {
                run(name, lab, results, environment);
            } catch (IllegalArgumentException e) {
                System.err.println(name + ": " + e.getMessage());
                failed.add(name);
            } catch (Exception | Error e) {
                e.printStackTrace(commandLine.getErr());
                commandLine.getErr().flush();
                failed.add(name);
            }
        }
        if (!failed.isEmpty()) {
            System.err.println("Failed, with nothing stored: " + String.join(", ", failed));
        }
        return failed.isEmpty() ? 0 : 1;
    }

    /** The published results come only from runs with no flag, or that ask for it. */
    static Path destination(ParseResult parsed) {
        return Path.of(
                parsed.matchedOptions().isEmpty() || parsed.hasMatchedOption("--publish")
                        ? "perf-results"
                        : "bench/target/results");
    }

    private void run(String name, Lab lab, ResultsDirectory results, Report.Environment environment) throws Exception {
        Experiment experiment = Objects.requireNonNull(experiments.get(name));
        Optional<String> reasonToSkip = experiment.reasonToSkip(settings);
        if (reasonToSkip.isPresent()) {
            commandLine.getErr().println(name + " is skipped: " + reasonToSkip.get());
            commandLine.getErr().flush();
            System.out.println(RecordJson.line(new Headline(name, null, null, null, null)));
            return;
        }
        System.err.println(name + ": " + experiment.title());
        long start = System.nanoTime();
        Section section =
                new Section(name, Deployment.scratch().resolve("sections").resolve(name));
        try {
            experiment.run(lab, section);
        } finally {
            // Also after a failure, so that none is left for the next experiment.
            lab.takeComparisons().ifPresent(section::table);
        }
        Report report = results.store(section, experiment.title(), environment);
        lab.progress("took " + (System.nanoTime() - start) / 1_000_000_000 + " s; see " + results.page());
        System.out.println("\n" + ResultsDirectory.summary(report) + "\n");
        System.out.println(RecordJson.line(section.headline()));
    }

    private List<String> chosen(ParseResult parsed) {
        for (String name : names) {
            if (!name.equals("all") && !name.equals("headline") && !experiments.containsKey(name)) {
                throw new IllegalArgumentException("there is no workload '" + name + "'");
            }
        }
        for (OptionSpec option : parsed.matchedOptions()) {
            if (publish && !PUBLISHABLE_FLAGS.contains(option.longestName())) {
                throw new IllegalArgumentException("a run with " + option.longestName() + " cannot be published");
            }
        }
        List<String> chosen = new ArrayList<>();
        experiments.forEach((name, experiment) -> {
            if (names.contains(name)
                    || (names.contains("headline") && Experiments.HEADLINE.contains(name))
                    || (names.contains("all") && experiment.inAll())) {
                chosen.add(name);
                for (OptionSpec option : parsed.matchedOptions()) {
                    String flag = option.longestName();
                    if (!COMMON_FLAGS.contains(flag) && !experiment.flags().contains(flag)) {
                        throw new IllegalArgumentException(flag + " does not apply to " + name);
                    }
                }
            }
        });
        return chosen;
    }
}
