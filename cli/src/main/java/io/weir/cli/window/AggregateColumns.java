package io.weir.cli.window;

import io.weir.Aggregate;
import io.weir.Op;
import io.weir.RangePlan;
import io.weir.ValueType;
import io.weir.Window;
import io.weir.cli.feed.EventFile;
import io.weir.cli.feed.InputColumn;
import io.weir.cli.job.Job;
import io.weir.cli.parquet.Field;
import io.weir.cli.read.ParquetTypes;
import io.weir.cli.shell.Console;
import io.weir.cli.shell.Failure;
import io.weir.cli.text.Slice;
import io.weir.cli.window.ValueColumn.Form;
import io.weir.cli.window.ValueColumn.Use;
import io.weir.internal.aggregate.AggregateFunction;
import io.weir.internal.aggregate.AggregateFunction.Parameter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code --agg} asks for: the aggregates, their names, and the columns that they read from each row. */
public final class AggregateColumns {
    private static final Pattern SPELLING =
            Pattern.compile("(?:(?<name>.+?)=)??\\s*(?<function>\\w+)\\s*(?:\\((?<arguments>.*)\\))?");

    private static final Pattern FRACTION = Pattern.compile("0?\\.\\d{1,18}|0\\.?|1(\\.0{0,18})?");

    /** One {@code --agg}, whose columns have no numbers in the plan until the survey has shown their forms. */
    private record Call(AggregateFunction function, String column, List<Supplier<String>> arguments) {
        Aggregate settle() {
            return arguments.isEmpty()
                    ? Aggregate.count()
                    : Aggregate.parse(arguments.stream()
                            .map(Supplier::get)
                            .collect(Collectors.joining(", ", function.settingsName() + "(", ")")));
        }
    }

    /** A column of the plan: one of the inputs, in one form. */
    private record Slot(int input, Form form) {}

    private final ColumnTypes declared;
    private final List<ValueColumn> inputs = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final List<Call> calls = new ArrayList<>();
    private final List<Slot> slots = new ArrayList<>();
    private final ParquetTypes stored = new ParquetTypes();

    /** With nothing asked for, it is a count. */
    public AggregateColumns(List<String> asked, ColumnTypes declared) {
        this.declared = declared;
        (asked.isEmpty() ? List.of("count") : asked).forEach(text -> add(text.strip()));
        declared.checkAllAreAmong(inputs.stream().map(input -> input.name).toList());
    }

    List<String> names() {
        return names;
    }

    void declareTo(Job job) {
        for (int i = 0; i < calls.size(); i++) {
            Field source = stored.of(calls.get(i).column());
            job.declare(
                    names.get(i),
                    switch (calls.get(i).function().result()) {
                        case LONG -> Field.ofLong();
                        case DOUBLE -> Field.ofDouble();
                        case AS_COLUMN -> source != null && source.isFloating() ? Field.ofDouble() : null;
                    });
        }
    }

    static String describeClash(String name) {
        return "each row would have two fields named " + Slice.quote(name)
                + "; rename an aggregate with NAME=F, or use --format csv";
    }

    void applyTo(Window.Builder plan, Console console) {
        List<Aggregate> aggregates = settle(console);
        plan.columns(types());
        aggregates.forEach(plan::aggregate);
    }

    public void applyTo(RangePlan.Builder<?> plan, Console console) {
        List<Aggregate> aggregates = settle(console);
        plan.columns(types());
        aggregates.forEach(plan::aggregate);
    }

    private List<Aggregate> settle(Console console) {
        inputs.forEach(input -> input.notes().forEach(console::note));
        return calls.stream().map(Call::settle).toList();
    }

    private ValueType[] types() {
        return slots.stream().map(slot -> slot.form().type).toArray(ValueType[]::new);
    }

    /** Has each event of a file carry its values. Call it before the survey. */
    public void readFrom(EventFile file) {
        inputs.forEach(input -> stored.add(input.name, file.reader().typeOf(input.name)));
        InputColumn[] columns = inputs.stream().map(input -> input.openIn(file)).toArray(InputColumn[]::new);
        file.content(message -> {
            message.clearValues();
            for (int i = 0; i < slots.size() && message.op() == Op.INSERT; i++) {
                Slot slot = slots.get(i);
                inputs.get(slot.input()).setValue(message, i, slot.form(), columns[slot.input()]);
            }
        });
    }

    private void add(String text) {
        Matcher parts = SPELLING.matcher(text);
        AggregateFunction function = parts.matches()
                ? AggregateFunction.named(parts.group("function").toLowerCase(Locale.ROOT))
                : null;
        if (function == null) {
            throw unknown(text);
        }
        String arguments =
                Objects.requireNonNullElse(parts.group("arguments"), "").strip();
        names.add(parts.group("name") == null ? text : parts.group("name").strip());
        if (function == AggregateFunction.COUNT && (arguments.isEmpty() || arguments.equals("*"))) {
            calls.add(new Call(function, "", List.of()));
            return;
        }
        List<Parameter> parameters = function.parameters();
        // The name of an only column may have a comma in it.
        String[] given = parameters.size() == 1 ? new String[] {arguments} : arguments.split(",", -1);
        if (given.length != parameters.size() || Stream.of(given).anyMatch(String::isBlank)) {
            String needs = parameters.size() == 1
                    ? "a column"
                    : parameters.contains(Parameter.FRACTION) ? "a column and a fraction" : "two columns";
            throw Failure.usage("--agg " + Slice.quote(text) + " needs " + needs + ", as in '"
                    + function.usage().replace(",q)", ",0.99)") + "'");
        }
        List<Supplier<String>> call = new ArrayList<>();
        for (int i = 0; i < given.length; i++) {
            call.add(argument(function, i, given[i].strip(), text));
        }
        calls.add(new Call(function, given[0].strip(), call));
    }

    /** Spells an argument as a plan's settings do. */
    private Supplier<String> argument(AggregateFunction function, int position, String given, String text) {
        Parameter parameter = function.parameters().get(position);
        if (parameter == Parameter.FRACTION && !FRACTION.matcher(given).matches()) {
            throw Failure.usage("--agg " + Slice.quote(text) + " needs a fraction from 0 to 1, such as 0.99 for the"
                    + " 99th percentile, not " + Slice.quote(given));
        }
        if (parameter == Parameter.NUMBER && declared.of(given) == ValueType.TEXT) {
            throw Failure.usage(
                    "--agg " + Slice.quote(text) + " needs numbers, but --text names " + Slice.quote(given));
        }
        return switch (parameter) {
            case FRACTION -> new BigDecimal(given)::toPlainString;
            case PRESENCE -> indexOf(given, Use.COUNTED);
            case VALUE -> indexOf(given, useOfValue(function, position));
            case NUMBER -> indexOf(given, Use.CALCULATED);
        };
    }

    private static Use useOfValue(AggregateFunction function, int position) {
        return switch (function) {
            case DISTINCT -> Use.TOLD_APART;
            case MIN_BY, MAX_BY -> position == 0 ? Use.PICKED : Use.ORDERED_BY;
            default -> Use.SHOWN;
        };
    }

    private Supplier<String> indexOf(String column, Use use) {
        int index = 0;
        while (index < inputs.size() && !inputs.get(index).share(column, use)) {
            index++;
        }
        if (index == inputs.size()) {
            inputs.add(new ValueColumn(column, use, declared.of(column)));
        }
        checkColumns(inputs.size());
        int input = index;
        return () -> Integer.toString(indexOf(new Slot(input, inputs.get(input).formFor(use))));
    }

    private int indexOf(Slot slot) {
        if (!slots.contains(slot)) {
            slots.add(slot);
            checkColumns(slots.size());
        }
        return slots.indexOf(slot);
    }

    private static void checkColumns(int count) {
        if (count > Window.MAX_COLUMNS) {
            throw Failure.usage("--agg can read at most " + Window.MAX_COLUMNS + " columns");
        }
    }

    private static Failure unknown(String text) {
        String known = Stream.of(AggregateFunction.values())
                .map(AggregateFunction::usage)
                .filter(usage -> !usage.isEmpty())
                .collect(Collectors.joining(", "));
        return Failure.usage(
                "--agg " + Slice.quote(text) + " is not one of count, " + known + "; give one to each --agg");
    }
}
