package io.weir.sql.internal.plan;

import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinType;
import io.weir.pipeline.Aggregates;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.pipeline.Table;
import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Expr.Field;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.expr.Program;
import io.weir.tuple.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a query's pipeline, from its output back. Each node is asked for the fields that are used and the key that is
 * wanted, so a stage holds little else, and an input starts with the key of its first stage.
 */
public final class Lowering {
    private static final String OUTPUT = "result";

    private final Pipeline.Builder job;
    private final Consumer<InputTable> inputSettings;
    private final Emit emit;
    private final Steps steps;
    private final Explanation explanation;
    private final Map<String, InputTable> inputs = new HashMap<>();
    private final Map<String, Set<String>> read = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Schema columns;
    private final Pipeline pipeline;

    /** @param settles whether the result must wait until no input can retract it */
    public Lowering(
            Pipeline.Builder job,
            Consumer<InputTable> inputSettings,
            Emit emit,
            Clock clock,
            Result result,
            boolean settles) {
        this.job = job;
        this.inputSettings = inputSettings;
        this.emit = emit;
        steps = new Steps(clock);
        explanation = new Explanation(clock);
        if (result.sorted() && emit != Emit.FINAL) {
            throw new Problem("ORDER BY gives final rows, so emit must be final");
        }
        try {
            Schema schema = Schema.empty();
            for (int i = 0; i < result.names().size(); i++) {
                schema = schema.with(
                        result.values().get(i).type().columnType(),
                        result.names().get(i));
            }
            columns = schema;
            Table last = exactly(result.node(), result.values(), result.sorted() ? List.of() : null, schema);
            (result.sorted() || settles ? last.reorder(explanation.reorder(result.sorted())) : last).output(OUTPUT);
        } catch (IllegalArgumentException pastALimit) {
            throw new Problem(String.valueOf(pastALimit.getMessage()));
        }
        pipeline = job.build();
    }

    public Pipeline pipeline() {
        return pipeline;
    }

    public Schema columns() {
        return columns;
    }

    public Set<String> columnsRead(String table) {
        return Set.copyOf(read.getOrDefault(table, Set.of()));
    }

    public String explain() {
        return explanation.of(pipeline);
    }

    /** A node's rows before its last steps, and what is asked of it in their terms. */
    private record Demand(
            Rows rows,
            List<Expr> tests,
            List<Expr> values,
            @Nullable List<Expr> key) {}

    private Demand demand(Node node, List<Expr> values, @Nullable List<Expr> key, List<Expr> tests) {
        if (node instanceof Node.Step step) {
            return demand(
                    step.source(),
                    values.stream().map(step::expand).toList(),
                    key == null ? null : key.stream().map(step::expand).toList(),
                    concat(step.tests(), tests.stream().map(step::expand).toList()));
        }
        Set<Field> used = Expr.fieldsOf(concat(concat(values, tests), key == null ? List.of() : key));
        if (node instanceof Node.Join join && !join.keyTests().isEmpty()) {
            return demand(join.withKeyTestsAfter(used), values, key, tests);
        }
        boolean plainKey = key != null
                && key.stream().allMatch(Field.class::isInstance)
                && Set.copyOf(key).size() == key.size();
        return new Demand(produce(node, List.copyOf(used), plainKey ? key : null), tests, values, key);
    }

    /** {@return a node's rows with a column for each value, and under a key if one is given} */
    private Rows build(Node node, List<Expr> values, @Nullable List<Expr> key, boolean held) {
        Demand demand = demand(node, values, key, List.of());
        boolean moves = demand.key != null && !demand.key.equals(demand.rows.key());
        List<Expr> needed = moves ? concat(demand.values, Objects.requireNonNull(demand.key)) : demand.values;
        // The key's own columns are worth holding if that saves a map.
        List<Expr> kept = demand.key != null
                        && demand.tests.isEmpty()
                        && demand.rows.positions().keySet().containsAll(demand.key)
                ? concat(needed, demand.key)
                : needed;
        Rows rows = steps.provide(demand.rows, demand.tests, kept, held);
        Rows keyed = demand.key == null ? rows : steps.keyBy(rows, demand.key);
        Map<Expr, Integer> positions = new HashMap<>();
        for (int i = 0; i < values.size(); i++) {
            positions.put(values.get(i), keyed.positionOf(demand.values.get(i)));
        }
        return new Rows(keyed.table(), positions, key);
    }

    /** {@return a node's rows with just these columns} The key must be among them. */
    private Table exactly(Node node, List<Expr> values, @Nullable List<Expr> key, Schema schema) {
        Demand demand = demand(node, values, key, List.of());
        Table table =
                steps.map(demand.rows, demand.tests, demand.values, schema).table();
        if (key == null || Objects.equals(demand.key, demand.rows.key())) {
            return table;
        }
        return table.keyBy(key.stream()
                .map(part -> schema.names().get(values.indexOf(part)))
                .toArray(String[]::new));
    }

    /** @param key fields by which it would be best keyed, if it has a choice */
    private Rows produce(Node node, List<Expr> used, @Nullable List<Expr> key) {
        if (node instanceof Node.Scan scan) {
            return scan(scan, used, key);
        } else if (node instanceof Node.Retime retime) {
            Rows rows = build(retime.source(), concat(used, List.of(retime.time())), key, false);
            return rows.as(rows.table()
                    .withTime(rows.nameOf(retime.time()), -retime.span().low()));
        } else if (node instanceof Node.Union union) {
            return union(union, used, key);
        } else if (node instanceof Node.Join join) {
            return join(join, used);
        } else if (node instanceof Node.Range range) {
            return range(range, used, key);
        }
        return window((Node.Window) node, used);
    }

    private Rows scan(Node.Scan scan, List<Expr> used, @Nullable List<Expr> key) {
        Catalog.Entry table = scan.table();
        InputTable input = inputs.get(table.name());
        if (input == null) {
            List<String> names =
                    key == null ? List.of() : key.stream().map(Expr::toString).toList();
            String[] first = names.stream().anyMatch(Steps.WINDOW_COLUMNS::contains)
                    ? new String[0]
                    : names.toArray(String[]::new);
            input = job.input(table.name(), table.schema(), table.time(), first);
            inputSettings.accept(input);
            inputs.put(table.name(), input);
        }
        Set<String> names = read.computeIfAbsent(table.name(), name -> new HashSet<>(Set.of(table.time())));
        Map<Expr, Integer> positions = new HashMap<>();
        for (Expr field : used) {
            names.add(field.toString());
            positions.put(field, table.schema().indexOf(field.toString()));
        }
        return new Rows(
                input,
                positions,
                input.key().names().stream()
                        .<Expr>map(name -> scan.fields().get(table.schema().indexOf(name)))
                        .toList());
    }

    private Rows union(Node.Union union, List<Expr> used, @Nullable List<Expr> key) {
        Schema schema = Steps.schemaOf(used);
        List<Table> tables = new ArrayList<>();
        for (Node source : union.sources()) {
            // Fields of their own, since two of a source's values may be equal.
            Map<Field, Expr> definitions = new HashMap<>();
            for (Field field : Expr.fieldsOf(used)) {
                definitions.put(
                        field,
                        union.values().get(tables.size()).get(union.fields().indexOf(field)));
            }
            tables.add(exactly(new Node.Step(source, List.of(), definitions), used, key, schema));
        }
        if (tables.stream().map(table -> table.key().types()).distinct().count() > 1) {
            tables.replaceAll(table -> table.keyBy());
        }
        Map<Expr, Integer> positions = new HashMap<>();
        used.forEach(field -> positions.put(field, positions.size()));
        return new Rows(tables.get(0).union(tables.stream().skip(1).toArray(Table[]::new)), positions, key);
    }

    private Rows join(Node.Join join, List<Expr> used) {
        List<Expr> carried = List.copyOf(Expr.fieldsOf(concat(used, join.tests())));
        Rows left = side(
                join.left(), carried.stream().filter(join.left().node()::hasAll).toList(), true);
        Rows right = side(
                join.right(),
                carried.stream().filter(join.right().node()::hasAll).toList(),
                true);
        Map<Expr, Integer> positions = new HashMap<>(left.positions());
        right.positions().forEach((field, column) -> positions.put(field, left.width() + column));
        Consumer<Join.Builder> settings =
                plan -> plan.between(lowerOf(join.range()), join.range().high())
                        .type(join.type())
                        .match(join.match())
                        .emit(emit);
        String name = explanation.join(join);
        Table table = join.tests().isEmpty()
                ? left.table().join(name, right.table(), settings)
                : left.table()
                        .join(
                                name,
                                right.table(),
                                settings,
                                // So that a snapshot is refused if the condition has changed.
                                join.tests().toString().hashCode() & Integer.MAX_VALUE,
                                Program.ofPairs(steps.source(left.table(), positions), join.tests()));
        return new Rows(
                table, positions, join.type() == JoinType.FULL ? null : (join.keepsRight() ? right : left).key());
    }

    private Rows range(Node.Range range, List<Expr> used, @Nullable List<Expr> key) {
        List<Measure> measures = among(range.measures(), used);
        List<Field> lags =
                Expr.fieldsOf(used).stream().filter(range.lags()::containsKey).toList();
        List<Expr> own =
                used.stream().filter(field -> !range.adds((Field) field)).toList();
        if (measures.isEmpty() && lags.isEmpty()) {
            return build(range.own().node(), own, key, false);
        }
        List<Expr> lagged = lags.stream()
                .map(lag -> Objects.requireNonNull(range.lags().get(lag)))
                .toList();
        Node.Side others = range.others();
        Rows rows = side(range.own(), others == null ? concat(concat(own, lagged), argumentsOf(measures)) : own, true);
        Rows terms = others == null ? rows : side(others, argumentsOf(measures), false);
        Aggregates aggregates =
                aggregates(measures, terms, rows.table().schema().names());
        Span span = range.range();
        boolean rolls = others == null && span.high() == 0;
        String name = explanation.range(range, rolls, measures, lags);
        Table table = rolls
                ? rows.table()
                        .rolling(
                                name,
                                plan -> plan.range(-span.low())
                                        .previous(!lags.isEmpty())
                                        .emit(emit),
                                aggregates)
                : rows.table()
                        .windowJoin(
                                name,
                                terms.table(),
                                plan -> plan.between(span.low(), span.high()).emit(emit),
                                aggregates);
        Map<Expr, Integer> positions = new HashMap<>();
        own.forEach(field -> positions.put(field, rows.positionOf(field)));
        for (int i = 0; i < lags.size(); i++) {
            positions.put(lags.get(i), rows.width() + rows.positionOf(lagged.get(i)));
        }
        placeLast(measures, table, positions);
        return new Rows(table, positions, rows.key());
    }

    private Rows window(Node.Window window, List<Expr> used) {
        List<Measure> measures = among(window.measures(), used);
        Rows rows = side(window.source(), argumentsOf(measures), false);
        Table table = rows.table()
                .window(
                        explanation.window(window, measures),
                        plan -> window.shape().applyTo(plan.emit(emit)),
                        aggregates(measures, rows, rows.table().key().names()));
        Map<Expr, Integer> positions = new HashMap<>();
        concat(window.key(), List.of(window.start(), window.end()))
                .forEach(field -> positions.put(field, positions.size()));
        placeLast(measures, table, positions);
        return new Rows(table, positions, List.copyOf(window.key()));
    }

    private Rows side(Node.Side side, List<Expr> values, boolean held) {
        return build(side.node(), values, side.key(), held);
    }

    private static Aggregates aggregates(List<Measure> measures, Rows terms, List<String> beside) {
        List<String> taken = new ArrayList<>(beside);
        Aggregates all = Aggregates.none();
        for (Measure measure : measures) {
            String name = Steps.freeName(measure.result().toString(), taken);
            List<String> read = measure.arguments().stream().map(terms::nameOf).toList();
            taken.add(name);
            all = switch (read.size()) {
                case 0 -> all.count(name);
                case 1 -> all.add(name, column -> measure.of().apply(column, column), read.get(0));
                default -> all.add(name, measure.of(), read.get(0), read.get(1));
            };
        }
        return all;
    }

    private static void placeLast(List<Measure> measures, Table table, Map<Expr, Integer> positions) {
        int first = table.schema().names().size() - measures.size();
        IntStream.range(0, measures.size())
                .forEach(i -> positions.put(measures.get(i).result(), first + i));
    }

    private static List<Measure> among(List<Measure> measures, List<Expr> used) {
        return measures.stream()
                .filter(measure -> used.contains(measure.result()))
                .toList();
    }

    private static List<Expr> argumentsOf(List<Measure> measures) {
        return measures.stream()
                .flatMap(measure -> measure.arguments().stream())
                .toList();
    }

    private static long lowerOf(Span range) {
        return range.low() == -Span.OPEN ? Join.UNBOUNDED_PAST : range.low();
    }

    private static List<Expr> concat(Collection<? extends Expr> first, Collection<? extends Expr> second) {
        return Stream.<Expr>concat(first.stream(), second.stream()).toList();
    }
}
