package io.weir.sql.internal.bind;

import io.weir.sql.internal.bind.Relation.Column;
import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.expr.Shape;
import io.weir.sql.internal.expr.TimeFunctions;
import io.weir.sql.internal.syntax.Syntax;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** TUMBLE, HOP and SESSION, which give a table the columns window_start and window_end. */
final class WindowTables {
    private static final List<String> PARAMETERS = List.of("DATA", "TIMECOL", "KEY", "SLIDE", "SIZE", "OFFSET");

    private WindowTables() {}

    static Relation bind(SqlCall call, Function<SqlNode, Relation> tables, Expressions blank) {
        List<SqlNode> arguments = Syntax.children(call).stream()
                .sorted(Comparator.comparingInt(WindowTables::placeOf))
                .map(node -> node.getKind() == SqlKind.ARGUMENT_ASSIGNMENT ? ((SqlCall) node).operand(0) : node)
                .toList();
        if (arguments.get(0).getKind() == SqlKind.SET_SEMANTICS_TABLE) {
            throw new Problem(arguments.get(0), "give a session's key as DESCRIPTOR(a, b), after that of the time");
        }
        Relation source = tables.apply(arguments.get(0)).plain();
        Expressions values = blank.over(source.columns());
        List<Expr> timeAndKey = new ArrayList<>();
        List<Expr> spans = new ArrayList<>();
        for (SqlNode argument : arguments.subList(1, arguments.size())) {
            if (argument instanceof SqlCall names && Syntax.nameOf(names).equals("DESCRIPTOR")) {
                timeAndKey.addAll(values.bindAll(Syntax.children(names)));
            } else {
                spans.add(values.bind(argument));
            }
        }
        Problem.within(arguments.get(1), () -> EventTime.checked(timeAndKey.get(0), source.node()));
        String name = Syntax.nameOf(call);
        Shape shape = shapeOf(name, spans, blank.clock());
        if (Syntax.children(arguments.get(1)).size() != 1) {
            throw new Problem(arguments.get(1), "the first DESCRIPTOR names one column, the time");
        }
        Expr start = shape.bound(timeAndKey);
        Expr end = shape instanceof Shape.Session session
                ? new Shape.Session(session.gap(), true, blank.clock()).bound(timeAndKey)
                : TimeFunctions.shift(start, shape.longest());
        List<Column> bounds = List.of(new Column("", "window_start", start), new Column("", "window_end", end));
        return new Relation(source.node(), Relation.both(source.columns(), bounds), shape.isFunction() ? null : call);
    }

    private static Shape shapeOf(String name, List<Expr> spans, Clock clock) {
        if (spans.size() < (name.equals("HOP") ? 2 : 1)) {
            throw new Problem(name + " lacks an interval");
        }
        long first = TimeFunctions.positive(spans.get(0));
        return switch (name) {
            case "TUMBLE" -> new Shape.Tumbling(first, spans.size() > 1 ? TimeFunctions.ticks(spans.get(1)) : 0, clock);
            case "HOP" -> {
                long size = TimeFunctions.positive(spans.get(1));
                if (size < first) {
                    throw new Problem("HOP takes the slide and then the size, which must be at least as long");
                }
                yield new Shape.Hopping(size, first, spans.size() > 2 ? TimeFunctions.ticks(spans.get(2)) : 0, clock);
            }
            default -> new Shape.Session(first, false, clock);
        };
    }

    private static int placeOf(SqlNode argument) {
        return argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT
                ? PARAMETERS.indexOf(((SqlCall) argument).operand(1).toString().toUpperCase(Locale.ROOT))
                : 0;
    }
}
