package io.weir.cli;

import io.weir.cli.shell.Console;
import io.weir.cli.shell.ExitCode;
import io.weir.cli.shell.Failure;
import io.weir.cli.sql.SqlCommand;
import io.weir.cli.text.Slice;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line. Picocli's own words for a bad value name Java's classes and constants. */
final class Usage {
    private static final Map<Class<?>, String> EXPECTED = Map.of(
            ZoneId.class, "a zone such as Europe/Paris, UTC or +01:00",
            Charset.class, "an encoding such as UTF-8, windows-1250 or Shift_JIS",
            Path.class, "a name that fits this locale's character set",
            double.class, "a number such as 99 or 1.5",
            Double.class, "a number such as 99 or 1.5",
            int.class, "a whole number",
            Integer.class, "a whole number",
            long.class, "a whole number",
            Long.class, "a whole number");

    private Usage() {}

    /** Tells the user, and returns the exit code. */
    static int report(ParameterException e, Console console) {
        CommandLine command = e.getCommandLine();
        Optional<String> notForQueries = flagNotForQueries(e);
        if (e instanceof UnmatchedArgumentException unmatched
                && command.getParent() == null
                && !unmatched.isUnknownOption()) {
            console.note(Slice.quote(unmatched.getUnmatched().get(0)) + " is not a command");
        } else if (notForQueries.isPresent()) {
            console.note(
                    "a query takes no " + notForQueries.get() + ": " + SqlCommand.NOT_TAKEN.get(notForQueries.get()));
        } else {
            console.note(explain(e));
            UnmatchedArgumentException.printSuggestions(e, console.err());
        }
        console.err().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    /** Java decodes arguments by the locale, and a value that lost its accents there would silently match nothing. */
    static void checkDecoded(String[] args) {
        for (String arg : args) {
            if (arg.indexOf('\ufffd') >= 0) {
                throw Failure.usage(Slice.quote(arg) + " does not fit this locale's character set; set LC_ALL=C.UTF-8");
            }
        }
    }

    /** {@return the words that an argument takes, or none if it is not a choice} */
    static List<String> choicesOf(ArgSpec argument) {
        Class<?> type = typeOf(argument);
        return type.isEnum()
                ? Stream.of(type.getEnumConstants())
                        .map(word -> word.toString().toLowerCase(Locale.ROOT))
                        .toList()
                : List.of();
    }

    private static Optional<String> flagNotForQueries(ParameterException e) {
        return e instanceof UnmatchedArgumentException unmatched
                        && e.getCommandLine().getCommandName().equals("sql")
                ? unmatched.getUnmatched().stream()
                        .map(word -> word.split("=", 2)[0])
                        .filter(SqlCommand.NOT_TAKEN::containsKey)
                        .findFirst()
                : Optional.empty();
    }

    private static String explain(ParameterException e) {
        if (e.getCause() instanceof Failure failure) {
            return String.valueOf(failure.getMessage());
        }
        String message = String.valueOf(e.getMessage());
        if (!(e.getArgSpec() instanceof OptionSpec option) || !message.startsWith("Invalid value")) {
            return message;
        }
        List<String> choices = choicesOf(option);
        String expected = choices.isEmpty() ? EXPECTED.get(typeOf(option)) : "one of " + String.join(", ", choices);
        if (expected == null || option.converters().length > 0) {
            return option.longestName() + message.substring(message.indexOf(": "));
        }
        return option.longestName() + " takes " + expected + ", not " + Slice.quote(String.valueOf(e.getValue()));
    }

    private static Class<?> typeOf(ArgSpec argument) {
        return argument.isMultiValue() ? argument.auxiliaryTypes()[0] : argument.type();
    }
}
