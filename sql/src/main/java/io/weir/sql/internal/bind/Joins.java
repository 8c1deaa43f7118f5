package io.weir.sql.internal.bind;

import io.weir.JoinType;
import io.weir.Match;
import io.weir.sql.internal.bind.Relation.Column;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.plan.Node;
import io.weir.sql.internal.plan.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the stage that runs a join, from its two sides and its tests. */
final class Joins {
    private static final String EXAMPLE = "b.t BETWEEN a.t - INTERVAL '5' SECOND AND a.t";

    private Joins() {}

    static Relation interval(Relation left, Relation right, JoinType type, List<Expr> tests) {
        JoinTests sorted = new JoinTests(left.node(), right.node(), tests, false);
        if (!sorted.range.isBounded()) {
            throw new Problem("this join would hold rows for ever; bound the two tables' times both ways, as in "
                    + EXAMPLE + ", or use ASOF JOIN for the latest row");
        }
        return join(left, right, type, Match.ALL, sorted);
    }

    /** @param tests the first of them that compares the two sides' times says which way to look */
    static Relation asOf(Relation left, Relation right, JoinType type, List<Expr> tests) {
        JoinTests.Bound match = bounds(left.node(), right.node(), tests)
                .filter(bound -> !bound.span().isBounded())
                .findFirst()
                .orElseThrow(() -> new Problem(
                        "an as-of join must compare the two tables' times, as in MATCH_CONDITION (a.t >= b.t)"));
        Relation earlier = left.on(EventTime.exact(left.node(), match.left()));
        Relation later = right.on(EventTime.exact(right.node(), match.right()));
        JoinTests sorted = new JoinTests(earlier.node(), later.node(), tests, false);
        boolean back = match.span().high() != Span.OPEN;
        if (!sorted.range.isBounded()
                && !(back && sorted.rest.isEmpty() && (type == JoinType.INNER || sorted.leftTests.isEmpty()))) {
            throw new Problem("an as-of join that " + (back ? "tests pairs of rows" : "looks ahead")
                    + " would hold rows for ever; add a limit to ON, as in "
                    + (back ? "b.t >= a.t - " : "b.t <= a.t + ") + "INTERVAL '1' MINUTE");
        }
        return join(earlier, later, type, back ? Match.LATEST : Match.EARLIEST, sorted);
    }

    /** {@return the stage of a LATERAL aggregate, still without its measures} */
    static Node.Range lateral(Node outer, Node inner, List<Expr> tests) {
        Optional<JoinTests.Bound> times = bounds(outer, inner, tests)
                .filter(bound -> outer.spanOf(bound.left()).canBeTime()
                        && inner.spanOf(bound.right()).canBeTime())
                // An equality is rather a part of the key, if there is also a range.
                .min(Comparator.comparing(bound -> bound.span().isExact()));
        Node left = times.map(bound -> EventTime.exact(outer, bound.left())).orElse(outer);
        Node right = times.map(bound -> EventTime.exact(inner, bound.right())).orElse(inner);

        JoinTests sorted = new JoinTests(left, right, tests, true);
        if (!sorted.range.isBounded()) {
            throw new Problem(
                    "this subquery would hold rows for ever; bound its times both ways in WHERE, as in " + EXAMPLE);
        } else if (!sorted.rest.isEmpty() || !sorted.leftTests.isEmpty()) {
            throw new Problem("LATERAL may use the outer row only in equal keys and a range of the two times, not in "
                    + concat(sorted.rest, sorted.leftTests).get(0) + "; use a join and GROUP BY");
        }
        checkRange(sorted.range);
        return new Node.Range(
                new Node.Side(left, sorted.leftKey),
                new Node.Side(right.where(concat(sorted.rightTests, sorted.present(sorted.rightKey))), sorted.rightKey),
                sorted.range,
                new ArrayList<>(),
                Map.of());
    }

    static void checkRange(Span range) {
        if (range.low() > range.high()) {
            throw new Problem("the range of time is empty: its start is after its end");
        }
    }

    private static Stream<JoinTests.Bound> bounds(Node left, Node right, List<Expr> tests) {
        return tests.stream().flatMap(test -> Stream.ofNullable(JoinTests.boundOf(test, left, right)));
    }

    private static Relation join(Relation left, Relation right, JoinType type, Match match, JoinTests sorted) {
        checkRange(sorted.range);
        boolean keepsLeft = type == JoinType.LEFT || type == JoinType.FULL;
        boolean keepsRight = type == JoinType.RIGHT || type == JoinType.FULL;
        // A pipeline's absent keys are equal, so one side's must go; or else, if all rows stay, each pair is tested.
        // An as-of join matches a row only once, so it can undo that later, and take an input with no step between.
        boolean undoes = match != Match.ALL
                && sorted.rightTests.isEmpty()
                && sorted.rest.isEmpty()
                && sorted.leftTests.isEmpty()
                && sorted.rightKey.stream().allMatch(Expr.Field.class::isInstance)
                && sorted.leftKey.stream().allMatch(Expr.Field.class::isInstance);
        List<Expr> ofLeft = keepsRight ? concat(sorted.present(sorted.leftKey), sorted.leftTests) : sorted.leftTests;
        List<Expr> ofRight =
                keepsRight || undoes ? sorted.rightTests : concat(sorted.present(sorted.rightKey), sorted.rightTests);
        List<Expr> ofPairs =
                concat(concat(keepsLeft ? ofLeft : List.of(), keepsRight ? ofRight : List.of()), sorted.rest);
        Relation first = side(left, keepsLeft ? List.of() : ofLeft, keepsRight);
        Relation second = side(right, keepsRight ? List.of() : ofRight, keepsLeft);
        return new Relation(
                new Node.Join(
                        new Node.Side(first.node(), sorted.leftKey),
                        new Node.Side(second.node(), sorted.rightKey),
                        type,
                        match,
                        sorted.range,
                        ofPairs,
                        undoes ? sorted.present(sorted.leftKey) : List.of()),
                Relation.both(first.columns(), second.columns()));
    }

    /** A side that may be missing works out its columns first: afterwards a constant or a COALESCE would not be null. */
    private static Relation side(Relation side, List<Expr> tests, boolean mayBeMissing) {
        Map<Expr.Field, Expr> definitions = new LinkedHashMap<>();
        Map<Expr, Expr.Field> fields = new HashMap<>();
        List<Column> columns = new ArrayList<>();
        for (Column column : side.columns()) {
            Expr value = column.value();
            if (mayBeMissing && !(value instanceof Expr.Field)) {
                Expr.Field field = fields.computeIfAbsent(value, unused -> Expr.Field.holding(column.name(), value));
                definitions.put(field, value);
                columns.add(column.with(field));
            } else {
                columns.add(column);
            }
        }
        return new Relation(new Node.Step(side.node(), tests, definitions), columns);
    }

    private static List<Expr> concat(List<Expr> first, List<Expr> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
