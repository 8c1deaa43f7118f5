package io.weir.cli.plan.trial;

import io.weir.cli.shell.Console;
import java.util.concurrent.TimeUnit;

/** Says which pass a long study is in: on one line of a terminal, and otherwise in a line every ten seconds. */
public final class Meter implements AutoCloseable {
    private static final int STEPS_BETWEEN_LOOKS = 1 << 12;
    private static final int WIDTH = 72;

    private final Console console;
    private final boolean quiet;
    private final long periodNs;
    private long shownNs = System.nanoTime();
    private boolean drawn;
    private String what = "";
    private int pass;
    private long total;
    private long done;

    public Meter(Console console, boolean quiet) {
        this.console = console;
        this.quiet = quiet;
        periodNs = TimeUnit.MILLISECONDS.toNanos(console.isTerminal() ? 300 : 10_000);
    }

    void begin(String name, long steps) {
        what = name;
        total = steps;
        done = 0;
        pass++;
    }

    void step() {
        if (done++ % STEPS_BETWEEN_LOOKS == 0 && !quiet && System.nanoTime() - shownNs >= periodNs) {
            shownNs = System.nanoTime();
            String line = "pass " + pass + ", " + what + ": " + 100 * done / total + "%";
            if (console.isTerminal()) {
                draw(line);
            } else {
                console.note(line);
            }
        }
    }

    @Override
    public void close() {
        if (drawn) {
            draw("");
        }
    }

    private void draw(String line) {
        drawn = true;
        console.err().print(line + " ".repeat(Math.max(0, WIDTH - line.length())) + "\r");
        console.err().flush();
    }
}
