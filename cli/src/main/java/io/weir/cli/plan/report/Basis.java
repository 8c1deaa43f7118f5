package io.weir.cli.plan.report;

import java.util.Locale;

/** How a figure was come by. */
public enum Basis {
    MEASURED,
    EXTRAPOLATED;

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
