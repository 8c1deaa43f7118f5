package io.weir.cli.checkpoint;

import io.weir.cli.shell.Console;
import io.weir.cli.shell.ExitCode;

/**
 * How a run ended.
 *
 * @param summary the text for standard error; empty if the run is quiet
 * @param loss what the result lacks, if that makes it incomplete; else empty
 */
public record Outcome(String summary, String loss) {
    /** Tells the user, and returns the exit code. */
    public int report(Console console) {
        console.err().print(summary);
        if (loss.isEmpty()) {
            return ExitCode.DONE;
        }
        console.note(loss);
        return ExitCode.INCOMPLETE;
    }
}
