package io.weir.cli.write;

import io.weir.cli.read.Names;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.Slice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What {@code --select} asks for: some of the output's columns, each under a name. */
public final class OutputSelection {
    private static final Pattern COMMA = Pattern.compile(",(?![^()]*\\))");
    private static final List<String> SIDES = List.of("left.", "right.");
    private static final String DIFF = "diff";

    private final List<SelectedColumn> asked = new ArrayList<>();

    /** A column of the output, or a path into one, and what it is to be called. */
    public record SelectedColumn(String name, String column) {}

    public OutputSelection(List<String> flags) {
        for (String item :
                flags.stream().flatMap(flag -> Stream.of(COMMA.split(flag, -1))).toList()) {
            String[] halves = item.split("=", 2);
            if (Stream.of(halves).anyMatch(String::isBlank)) {
                throw Failure.usage("--select takes COL or NAME=COL with commas between, not " + Slice.quote(item));
            }
            asked.add(new SelectedColumn(halves[0].strip(), halves[halves.length - 1].strip()));
        }
    }

    public boolean isEmpty() {
        return asked.isEmpty();
    }

    /** {@return the picks as they were typed} */
    public List<SelectedColumn> asked() {
        return asked;
    }

    /** {@return what it may want from an input whose columns the output has after a prefix}, without that prefix. */
    public List<String> columnsOf(String prefix) {
        return asked.stream()
                .map(SelectedColumn::column)
                .filter(column -> prefix.isEmpty()
                        || column.startsWith(prefix)
                        || SIDES.stream().noneMatch(column::startsWith))
                .map(column -> column.startsWith(prefix) ? column.substring(prefix.length()) : column)
                .toList();
    }

    /** {@return whether a path leads to a column or into it} */
    public static boolean leadsTo(String path, String column) {
        return (Names.loose(path) + ".").startsWith(Names.loose(column) + ".");
    }

    /**
     * {@return the picks, with their columns as the output spells them} A changelog keeps its diff.
     *
     * @param columns those that the output is known to have
     * @param isNested whether a path may lead into one of them
     * @param isOpen whether rows may have further fields, as those of JSON may
     */
    public List<SelectedColumn> resolve(
            List<String> columns, Predicate<String> isNested, boolean isOpen, boolean isJoin) {
        List<SelectedColumn> picks = new ArrayList<>();
        for (SelectedColumn pick : asked) {
            List<String> found = find(pick.column(), columns, isNested);
            if (found.isEmpty() && isJoin) {
                found = SIDES.stream()
                        .flatMap(side -> find(side + pick.column(), columns, isNested).stream())
                        .toList();
            }
            if (found.size() > 1) {
                throw Failure.usage(
                        "--select " + Slice.quote(pick.column()) + " could be " + String.join(" or ", found));
            }
            if (found.isEmpty() && !(isOpen && (!isJoin || SIDES.stream().anyMatch(pick.column()::startsWith)))) {
                throw Failure.usage("--select: " + Names.missing("the output", pick.column(), columns));
            }
            picks.add(new SelectedColumn(pick.name(), found.isEmpty() ? pick.column() : found.get(0)));
        }
        if (!columns.isEmpty()
                && columns.get(0).equals(DIFF)
                && picks.stream().noneMatch(pick -> pick.column().equals(DIFF))) {
            picks.add(0, new SelectedColumn(DIFF, DIFF));
        }
        Set<String> names = new HashSet<>();
        for (SelectedColumn pick : picks) {
            if (!names.add(pick.name())) {
                throw Failure.usage("--select gives two columns the name " + Slice.quote(pick.name()));
            }
        }
        return picks;
    }

    private static List<String> find(String path, List<String> columns, Predicate<String> isNested) {
        List<String> found = columns.stream().filter(path::equals).toList();
        if (found.isEmpty()) {
            found = columns.stream()
                    .filter(column -> Names.loose(column).equals(Names.loose(path)))
                    .toList();
        }
        return found.isEmpty() && columns.stream().anyMatch(column -> isNested.test(column) && leadsTo(path, column))
                ? List.of(path)
                : found;
    }
}
