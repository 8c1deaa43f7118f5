package io.weir.cli.read;

import io.weir.cli.text.Slice;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** How column names are compared and shown. */
public final class Names {
    private static final int SHOWN = 30;

    private Names() {}

    /** {@return the form in which names that differ by case, surrounding spaces or stored accents are equal} */
    public static String loose(String name) {
        return Slice.of(name).trim().normalize().toString().toLowerCase(Locale.ROOT);
    }

    /** {@return a message for a column that a file lacks} */
    public static String missing(Input input, String name, List<String> present) {
        String shown = present.stream().limit(SHOWN).map(Slice::quote).collect(Collectors.joining(", "));
        return input.name() + " has no column " + Slice.quote(name) + "; it has " + shown
                + (present.size() > SHOWN ? " and " + (present.size() - SHOWN) + " more" : "");
    }
}
