package io.weir.sql.internal.bind;

import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Expr.Field;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.expr.Shape;
import io.weir.sql.internal.expr.TimeFunctions;
import io.weir.sql.internal.plan.Node;
import io.weir.sql.internal.plan.Span;
import io.weir.sql.type.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A GROUP BY or DISTINCT as a window: one of its terms says which window, and the others are the key. */
final class Grouping {
    static final String ADVICE =
            "group by a window of the table's time too, such as FLOOR(t TO MINUTE), or the window_start of TUMBLE, HOP or SESSION";

    private final Node.Window window;

    /** What each grouped expression is in a window's row. */
    private final Map<Expr, Expr> grouped = new HashMap<>();

    Grouping(Relation from, List<Expr> terms, Clock clock) {
        Node source = from.node();
        Expr bound = terms.stream()
                .map(term -> TimeFunctions.Shifted.of(term).base())
                .filter(term -> from.ungrouped() != null
                        ? needsStage(term)
                        : source.spanOf(term).canBeTime())
                // The finest windows, and of those the ones that close first.
                .min(Comparator.<Expr>comparingLong(term -> shapeOf(term, clock).longest())
                        .thenComparingLong(term -> -source.spanOf(term).low()))
                .orElseThrow(() -> refusal(from, terms));
        Shape shape = shapeOf(bound, clock);
        List<Expr> arguments =
                bound instanceof Expr.Call call && call.kernel() instanceof Shape ? call.arguments() : List.of(bound);
        Field start = new Field("window_start", SqlType.TIMESTAMP);
        Field end = new Field("window_end", SqlType.TIMESTAMP);
        if (shape instanceof Shape.Session session) {
            shape = new Shape.Session(session.gap(), false, clock);
            grouped.put(shape.bound(arguments), start);
            grouped.put(new Shape.Session(session.gap(), true, clock).bound(arguments), end);
        } else {
            grouped.put(bound, start);
        }
        List<Expr> key = terms.stream()
                .filter(term ->
                        !grouped.containsKey(TimeFunctions.Shifted.of(term).base()))
                .distinct()
                .toList();
        key.forEach(Grouping::checkComputable);
        List<Expr> sessionKey = arguments.subList(1, arguments.size());
        if (shape instanceof Shape.Session && !Set.copyOf(key).equals(Set.copyOf(sessionKey))) {
            throw new Problem("beside the bounds, GROUP BY must have just the key of SESSION, which is " + sessionKey
                    + "; that is given as DESCRIPTOR(a, b) after the time");
        }
        List<Field> fields = new ArrayList<>();
        for (Expr part : key) {
            Field field = Field.holding(part.toString(), part);
            fields.add(field);
            grouped.put(part, field);
            TimeFunctions.Shifted shifted = TimeFunctions.Shifted.of(part);
            grouped.putIfAbsent(shifted.base(), TimeFunctions.shift(field, -shifted.ticks()));
        }
        window = new Node.Window(
                new Node.Side(source.timedBy(arguments.get(0)), key), shape, fields, start, end, new ArrayList<>());
    }

    /** Throws if an expression uses a bound of HOP or SESSION, which a row does not have until it is grouped. */
    static Expr checkComputable(Expr expr) {
        if (expr.parts().anyMatch(Grouping::needsStage)) {
            throw new Problem(
                    "the bounds of HOP and SESSION exist only once rows are grouped; use them in SELECT or HAVING");
        }
        return expr;
    }

    Node.Window window() {
        return window;
    }

    /** {@return an expression of the source's fields and of aggregates, as one of a window's row} */
    Expr after(Expr expr) {
        return expr.replace(part -> part instanceof Expr.Constant ? part : translate(part));
    }

    private @Nullable Expr translate(Expr part) {
        TimeFunctions.Shifted shifted = TimeFunctions.Shifted.of(part);
        Expr base = grouped.get(shifted.base());
        return base == null ? null : TimeFunctions.shift(base, shifted.ticks());
    }

    private static boolean needsStage(Expr expr) {
        return expr instanceof Expr.Call call && call.kernel() instanceof Shape shape && !shape.isFunction();
    }

    /** Rows that are grouped by a time itself are in windows of one tick. */
    private static Shape shapeOf(Expr term, Clock clock) {
        return term instanceof Expr.Call call && call.kernel() instanceof Shape shape
                ? shape
                : new Shape.Tumbling(1, 0, clock);
    }

    private static Problem refusal(Relation from, List<Expr> terms) {
        from.plain();
        for (Expr term : terms) {
            Span span = from.node().spanOf(term);
            if (term.type() == SqlType.TIMESTAMP) {
                return EventTime.refusal(term, span);
            }
        }
        return new Problem("these groups would be held for ever, since no term follows the time column; " + ADVICE);
    }
}
