package io.weir.sql.internal.bind;

import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Functions;
import io.weir.sql.internal.expr.Logic;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.expr.TimeFunctions;
import io.weir.sql.internal.plan.Node;
import io.weir.sql.internal.plan.Span;
import io.weir.sql.internal.syntax.Calls;
import io.weir.sql.internal.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** The OVER clauses of one SELECT. Those with the same partition, order and frame share a stage. */
final class Overs {
    private static final int MOST_LAG = 16;
    private static final String EXAMPLE = "RANGE BETWEEN INTERVAL '5' MINUTE PRECEDING AND CURRENT ROW";

    private final List<SqlNode> named;
    private final Function<SqlNode, Expr> terms;
    private final Clock clock;
    private final Map<Spec, Node.Range> stages = new HashMap<>();
    private Node node;

    /** @param lag how many rows back it looks; zero for aggregates */
    private record Spec(List<Expr> key, Expr time, Span range, int lag) {}

    Overs(Node source, List<SqlNode> named, Function<SqlNode, Expr> terms, Clock clock) {
        node = source;
        this.named = named;
        this.terms = terms;
        this.clock = clock;
    }

    /** {@return the source, with the stages of all that has been bound} */
    Node node() {
        return node;
    }

    Expr bind(SqlCall over) {
        SqlWindow window = resolve(over.operand(1));
        List<Expr> key =
                window.getPartitionList().stream().map(terms).distinct().toList();
        SqlNode order =
                window.getOrderList().size() == 1 ? window.getOrderList().get(0) : null;
        if (order == null || order.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
            throw new Problem("OVER needs ORDER BY the time alone, ascending; ties go by the rows' ids");
        }
        Expr time = Problem.within(order, () -> EventTime.checked(terms.apply(order), node));
        SqlCall call = over.operand(0);
        if (Syntax.nameOf(call).equals("LAG")) {
            return lag(Calls.arguments(call).stream().map(terms).toList(), key, time);
        } else if (!Calls.isAggregate(call)) {
            throw new Problem("OVER goes with LAG and the aggregates, not " + Syntax.nameOf(call));
        } else if (window.isRows() || !SqlWindow.isExcludeNoOthers(window.getExclude())) {
            throw new Problem("a frame must be a range of time, with no EXCLUDE, as in " + EXAMPLE);
        }
        SqlNode upper = window.getUpperBound();
        Span range = Span.of(offset(window.getLowerBound()), upper == null ? 0 : offset(upper));
        Joins.checkRange(range);
        return new Measures(stage(new Spec(key, time, range, 0)).measures(), terms, clock).bind(call);
    }

    private Expr lag(List<Expr> arguments, List<Expr> key, Expr time) {
        Functions.checkCount("LAG", arguments.size(), 1, 3);
        long rows = arguments.size() > 1 ? Functions.constant(arguments.get(1), Long.class, "a number of rows") : 1;
        if (rows < 0 || rows > MOST_LAG) {
            throw new Problem("LAG looks from 0 to " + MOST_LAG + " rows back");
        }
        Expr value = arguments.get(0);
        Expr exists = Expr.Constant.TRUE;
        for (int back = 1; back <= rows; back++) {
            Node.Range stage = stage(new Spec(key, time, Span.ZERO, back));
            value = previous(stage, value);
            exists = previous(stage, exists);
        }
        return arguments.size() < 3 ? value : Logic.choose(List.of(exists, value, arguments.get(2)), clock);
    }

    private static Expr previous(Node.Range stage, Expr value) {
        Expr.Field field = Expr.Field.holding("LAG(" + value + ")", value);
        stage.lags().put(field, value);
        return field;
    }

    private Node.Range stage(Spec spec) {
        return stages.computeIfAbsent(spec, unused -> {
            Node source = EventTime.exact(node, spec.time);
            Node.Range stage = new Node.Range(
                    new Node.Side(source, spec.key), null, spec.range, new ArrayList<>(), new LinkedHashMap<>());
            node = stage;
            return stage;
        });
    }

    private long offset(@Nullable SqlNode bound) {
        if (bound instanceof SqlCall distance) {
            long ticks = Problem.within(bound, () -> TimeFunctions.ticks(terms.apply(distance.operand(0))));
            return distance.getKind() == SqlKind.PRECEDING ? -ticks : ticks;
        } else if (bound != null && SqlWindow.isCurrentRow(bound)) {
            return 0;
        }
        throw new Problem("an unbounded frame would hold rows for ever; give it a range, as in " + EXAMPLE);
    }

    /** Calcite has checked that a window adds only what the one that it names lacks. */
    private SqlWindow resolve(SqlNode written) {
        SqlIdentifier name = written instanceof SqlWindow window ? window.getRefName() : (SqlIdentifier) written;
        if (name == null) {
            return (SqlWindow) written;
        }
        SqlWindow base = named.stream()
                .map(SqlWindow.class::cast)
                .filter(window -> String.valueOf(window.getDeclName()).equalsIgnoreCase(name.toString()))
                .findFirst()
                .map(this::resolve)
                .orElseThrow(() -> new Problem(name, "there is no WINDOW " + name));
        if (!(written instanceof SqlWindow own)) {
            return base;
        }
        SqlWindow both = (SqlWindow) own.clone(own.getParserPosition());
        both.setPartitionList(base.getPartitionList());
        both.setOrderList(own.getOrderList().isEmpty() ? base.getOrderList() : own.getOrderList());
        return both;
    }
}
