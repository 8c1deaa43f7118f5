package io.weir.cli.feed;

import io.weir.cli.shell.Failure;
import io.weir.cli.text.BadValue;
import io.weir.cli.text.Decimal;
import io.weir.cli.text.NumberParser;
import io.weir.cli.text.Slice;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One {@code --where}: a column, a comparison and a value. */
final class Condition {
    private static final Pattern FORM = Pattern.compile("([^=<>]+?)(!=|<>|<=|>=|==|=|<|>)(.*)", Pattern.DOTALL);
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+[.,]?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

    private final String column;
    private final boolean ifLess;
    private final boolean ifEqual;
    private final boolean ifGreater;
    private final Slice text;
    private final @Nullable Decimal number;

    Condition(String typed) {
        Matcher parts = FORM.matcher(typed);
        if (!parts.matches() || parts.group(1).isBlank() || parts.group(3).matches("(?s)[=<>].*")) {
            throw Failure.usage("--where " + Slice.quote(typed) + " is not COL=V; the comparisons are = != < <= > >=");
        }
        column = parts.group(1).strip();
        String comparison = parts.group(2).replace("!=", "<>");
        ifLess = comparison.contains("<");
        ifEqual = comparison.contains("=");
        ifGreater = comparison.contains(">");
        String value = parts.group(3).strip();
        boolean quoted = value.matches("(?s)'.*'|\".*\"");
        text = Slice.of(quoted ? value.substring(1, value.length() - 1) : value).normalize();
        try {
            number = NUMBER.matcher(value).matches() ? new NumberParser(null, true).parse(text) : null;
        } catch (BadValue e) {
            throw Failure.usage(
                    "--where " + Slice.quote(typed) + " has two readings; write the number without a comma");
        }
    }

    String column() {
        return column;
    }

    boolean isNumeric() {
        return number != null;
    }

    boolean holdsFor(Column cell) {
        boolean ordering = ifLess != ifGreater;
        if (number == null) {
            Slice value = cell.text().normalize();
            return !(ordering && value.isEmpty()) && accepts(value.compare(text));
        }
        Decimal value = cell.number();
        if (value != null) {
            return accepts(value.compare(number));
        }
        if (ordering && !cell.text().isEmpty()) {
            throw cell.bad(cell.text().quoted() + " is not a number; if it means no value, give it to --null");
        }
        return ifLess && ifGreater;
    }

    private boolean accepts(int order) {
        return order < 0 ? ifLess : order == 0 ? ifEqual : ifGreater;
    }
}
