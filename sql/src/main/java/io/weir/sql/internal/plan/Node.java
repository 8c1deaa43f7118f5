package io.weir.sql.internal.plan;

import io.weir.JoinType;
import io.weir.Match;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Expr.Field;
import io.weir.sql.internal.expr.Logic;
import io.weir.sql.internal.expr.Shape;
import io.weir.sql.internal.expr.TimeFunctions;
import io.weir.sql.type.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stream of rows, each with a time. A node offers fields, and only those that a later one uses are ever worked out or
 * held. All but a union and a window also offer their sources' fields.
 */
public sealed interface Node {
    /** {@return whether it offers a field} */
    boolean has(Field field);

    /** {@return how a timestamp stands to its row's time, where the node itself knows} */
    @Nullable
    Span known(Expr time);

    default boolean hasAll(Expr expr) {
        return expr.fields().stream().allMatch(this::has);
    }

    /** {@return how far a value can be from its row's time; {@link Span#ANY} if they are not related} */
    default Span spanOf(Expr time) {
        if (time.type() != SqlType.TIMESTAMP || time instanceof Expr.Constant) {
            return Span.ANY;
        }
        Span known = known(time);
        TimeFunctions.Shifted shifted = TimeFunctions.Shifted.of(time);
        if (known != null) {
            return known;
        } else if (shifted.ticks() != 0) {
            return spanOf(shifted.base()).plus(Span.of(shifted.ticks(), shifted.ticks()));
        } else if (time instanceof Expr.Call call && call.kernel() instanceof Shape shape && shape.isFunction()) {
            return spanOf(call.arguments().get(0)).plus(Span.of(1 - shape.longest(), 0));
        } else if (time instanceof Expr.Call call
                && List.of(Logic.COALESCE, "GREATEST", "LEAST").contains(call.name())) {
            List<Span> spans = call.arguments().stream().map(this::spanOf).toList();
            return spans.stream()
                    .reduce(Span::hull)
                    .orElseThrow()
                    .withNulls(spans.stream().allMatch(Span::nullable));
        }
        return Span.ANY;
    }

    default Node where(List<Expr> tests) {
        return tests.isEmpty() ? this : new Step(this, tests, Map.of());
    }

    /** {@return these rows, with a timestamp that {@linkplain Span#canBeTime can be} as their time} */
    default Node timedBy(Expr time) {
        return spanOf(time).equals(Span.ZERO) ? this : new Retime(this, time, spanOf(time));
    }

    /** One reading of a table. */
    record Scan(Catalog.Entry table, List<Field> fields) implements Node {
        @Override
        public boolean has(Field field) {
            return fields.contains(field);
        }

        @Override
        public @Nullable Span known(Expr time) {
            return time.equals(fields.get(table.schema().indexOf(table.time()))) ? Span.ZERO : null;
        }
    }

    /** The rows that pass some tests, with fields that stand for expressions. */
    record Step(Node source, List<Expr> tests, Map<Field, Expr> definitions) implements Node {
        @Override
        public boolean has(Field field) {
            return definitions.containsKey(field) || source.has(field);
        }

        @Override
        public Span known(Expr time) {
            Span span = source.spanOf(expand(time));
            return tests.contains(Logic.present(time)) ? span.withNulls(false) : span;
        }

        Expr expand(Expr expr) {
            return definitions.isEmpty()
                    ? expr
                    : expr.replace(part -> part instanceof Field field ? definitions.get(field) : null);
        }
    }

    /** Rows with another time, which is within a span of their old one. */
    record Retime(Node source, Expr time, Span span) implements Node {
        @Override
        public boolean has(Field field) {
            return source.has(field);
        }

        @Override
        public @Nullable Span known(Expr other) {
            TimeFunctions.Shifted own = TimeFunctions.Shifted.of(time);
            if (other.equals(own.base())) {
                return Span.of(-own.ticks(), -own.ticks());
            }
            return other.parts().anyMatch(own.base()::equals)
                    ? null
                    : source.spanOf(other).minus(span);
        }
    }

    /** The rows of several sources, each of which gives a value for each field. */
    record Union(List<Node> sources, List<List<Expr>> values, List<Field> fields) implements Node {
        @Override
        public boolean has(Field field) {
            return fields.contains(field);
        }

        @Override
        public @Nullable Span known(Expr time) {
            return time instanceof Field field
                    ? IntStream.range(0, sources.size())
                            .mapToObj(i -> sources.get(i).spanOf(values.get(i).get(fields.indexOf(field))))
                            .reduce(Span::hull)
                            .orElseThrow()
                    : null;
        }
    }

    /** One side of a join. */
    record Side(Node node, List<Expr> key) {}

    /**
     * Pairs of rows, whose right time less their left is in a range.
     *
     * @param keyTests tests of the left key that are made after the stage; a row that fails them has no match
     */
    record Join(Side left, Side right, JoinType type, Match match, Span range, List<Expr> tests, List<Expr> keyTests)
            implements Node {
        @Override
        public boolean has(Field field) {
            return left.node.has(field) || right.node.has(field);
        }

        @Override
        public @Nullable Span known(Expr time) {
            if (left.node.hasAll(time)) {
                Span own = left.node.spanOf(time);
                return own.withNulls(own.nullable() || keepsRight());
            } else if (right.node.hasAll(time)) {
                Span own = right.node.spanOf(time);
                Span span = keepsRight() ? own.plus(range).hull(own) : own.plus(range);
                return span.withNulls(own.nullable() || type == JoinType.LEFT || type == JoinType.FULL);
            }
            List<Expr> either = time.argumentsOf(Logic.COALESCE);
            if (either.size() != 2) {
                return null;
            }
            // A row has at least one of its sides, and takes the right's time only if it has no left.
            int first = left.node.hasAll(either.get(0)) ? 0 : 1;
            if (!left.node.hasAll(either.get(first)) || !right.node.hasAll(either.get(1 - first))) {
                return null;
            }
            Span ofLeft = left.node.spanOf(either.get(first));
            Span ofRight = right.node.spanOf(either.get(1 - first));
            Span span = ofLeft.hull(ofRight);
            return first == 0 && !ofLeft.nullable() ? span : span.hull(ofRight.plus(range));
        }

        boolean keepsRight() {
            return type == JoinType.RIGHT || type == JoinType.FULL;
        }

        /** {@return the same rows as a step after a join with no key tests, for those who use just these fields} */
        Step withKeyTestsAfter(Set<Field> used) {
            Join plain = new Join(left, right, type, match, range, tests, List.of());
            if (type == JoinType.INNER) {
                return new Step(plain, keyTests, Map.of());
            }
            Map<Field, Expr> matched = new HashMap<>();
            used.stream().filter(right.node::has).forEach(field -> matched.put(field, Logic.guarded(field, keyTests)));
            return new Step(plain, List.of(), matched);
        }
    }

    /**
     * Each row with aggregates over a range around it. Both collections grow while the query is bound.
     *
     * @param others the rows that are aggregated; null for its own
     * @param lags fields that hold an expression's value in the key's previous row
     */
    record Range(Side own, @Nullable Side others, Span range, List<Measure> measures, Map<Field, Expr> lags)
            implements Node {
        @Override
        public boolean has(Field field) {
            return adds(field) || own.node.has(field);
        }

        @Override
        public @Nullable Span known(Expr time) {
            return own.node.hasAll(time) ? own.node.spanOf(time) : null;
        }

        boolean adds(Field field) {
            return lags.containsKey(field)
                    || measures.stream().anyMatch(measure -> measure.result().equals(field));
        }
    }

    /** A row for each window of each key. Its measures grow while the query is bound. */
    record Window(Side source, Shape shape, List<Field> key, Field start, Field end, List<Measure> measures)
            implements Node {
        @Override
        public boolean has(Field field) {
            return key.contains(field)
                    || field.equals(start)
                    || field.equals(end)
                    || measures.stream().anyMatch(measure -> measure.result().equals(field));
        }

        @Override
        public @Nullable Span known(Expr time) {
            if (time.equals(start)) {
                long least = shape.longest() == Span.OPEN ? -Span.OPEN : 1 - shape.longest();
                return Span.of(least, shape instanceof Shape.Tumbling || shape instanceof Shape.Hopping ? least : 0);
            }
            if (time instanceof Field field && key.contains(field) && shape.longest() != Span.OPEN) {
                return source.node.spanOf(source.key.get(key.indexOf(field))).plus(Span.of(1 - shape.longest(), 0));
            }
            return time.equals(end) ? Span.of(1, 1) : null;
        }
    }
}
