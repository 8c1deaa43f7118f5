package io.weir.bench.report;

import java.util.List;

/**
 * What is stored of one experiment, and all that the results page needs of it.
 *
 * @param blocks its section of the page, as Markdown
 */
public record Report(String name, String title, Environment environment, List<Target> targets, List<String> blocks) {
    /** A goal, and how the run fared against it. */
    public record Target(String what, String goal, String measured, boolean met) {}

    /** Where and when a run took place. */
    public record Environment(
            String machine, String system, String java, String jvmFlags, String command, String commit, String date) {}
}
