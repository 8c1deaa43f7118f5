package io.weir.sql.internal.bind;

import io.weir.Aggregate;
import io.weir.sql.internal.expr.Casts;
import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Expr.Constant;
import io.weir.sql.internal.expr.Functions;
import io.weir.sql.internal.expr.Logic;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.expr.TimeFunctions;
import io.weir.sql.internal.plan.Measure;
import io.weir.sql.internal.syntax.Calls;
import io.weir.sql.internal.syntax.Syntax;
import io.weir.sql.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;

/** Turns SQL's aggregates into the engine's, and adds those to one stage. */
final class Measures {
    private final List<Measure> measures;
    private final Function<SqlNode, Expr> terms;
    private final Clock clock;

    /** @param terms binds an expression over the rows that are aggregated */
    Measures(List<Measure> measures, Function<SqlNode, Expr> terms, Clock clock) {
        this.measures = measures;
        this.terms = terms;
        this.clock = clock;
    }

    /** {@return an aggregate's value, over the stage's fields} */
    Expr bind(SqlCall written) {
        boolean filtered = written.getKind() == SqlKind.FILTER;
        SqlCall call = filtered ? written.operand(0) : written;
        List<Expr> arguments = new ArrayList<>();
        if (call.getKind() == SqlKind.WITHIN_GROUP) {
            List<SqlNode> order = Syntax.children(call.operand(1));
            call = call.operand(0);
            if (!Syntax.nameOf(call).equals("PERCENTILE_CONT")
                    || order.size() != 1
                    || order.get(0).getKind() == SqlKind.DESCENDING) {
                throw new Problem("WITHIN GROUP goes only with PERCENTILE_CONT, and one value in ascending order");
            }
            arguments.add(terms.apply(order.get(0)));
        }
        String name = Syntax.nameOf(call);
        Calls.arguments(call).forEach(argument -> arguments.add(terms.apply(argument)));
        boolean distinct = call.getFunctionQuantifier() != null
                && call.getFunctionQuantifier().getValue() == SqlSelectKeyword.DISTINCT;
        if (distinct && !List.of("COUNT", "MIN", "MAX").contains(name)) {
            throw new Problem(
                    "only COUNT takes DISTINCT; for " + name + ", SELECT DISTINCT with the window in a subquery");
        }
        int count = name.matches("W.*|.*QUANTILE.*|PERCENTILE_CONT|.*_BY|ARG_.*") ? 2 : 1;
        Functions.checkCount(name, arguments.size(), name.equals("COUNT") && !distinct ? 0 : count, count);
        if (filtered) {
            Expr value = arguments.isEmpty() ? Constant.TRUE : arguments.remove(0);
            arguments.add(0, onlyIf(terms.apply(written.operand(1)), value));
        }
        return arguments.isEmpty()
                ? add("COUNT", SqlType.BIGINT, arguments, (a, b) -> Aggregate.count())
                : of(name.equals("COUNT") && distinct ? "COUNT_DISTINCT" : name, arguments);
    }

    private Expr of(String name, List<Expr> arguments) {
        Expr value = arguments.get(0);
        boolean isText = value.type() == SqlType.VARCHAR || value.type() == SqlType.VARBINARY;
        return switch (name) {
            case "COUNT" ->
                add(
                        name,
                        SqlType.BIGINT,
                        isText ? onlyIf(Logic.present(value), Constant.TRUE) : value,
                        Aggregate::count);
            case "COUNT_DISTINCT" -> add(name, SqlType.BIGINT, value, Aggregate::distinct);
            case "COUNT_IF" ->
                of("SUM", List.of(Casts.cast(Casts.expect(value, SqlType.BOOLEAN, clock), SqlType.BIGINT, clock)));
            case "SUM" ->
                value.type() == SqlType.BOOLEAN
                        ? of("COUNT_IF", arguments)
                        : add(name, value.type(), amount(value), Aggregate::sum);
            case "INCREASE" -> add(name, value.type(), amount(value), Aggregate::increase);
            case "MIN" -> isText ? of("MIN_BY", List.of(value, value)) : add(name, value.type(), value, Aggregate::min);
            case "MAX" -> isText ? of("MAX_BY", List.of(value, value)) : add(name, value.type(), value, Aggregate::max);
            case "BOOL_AND" -> of("MIN", List.of(Casts.expect(value, SqlType.BOOLEAN, clock)));
            case "BOOL_OR" -> of("MAX", List.of(Casts.expect(value, SqlType.BOOLEAN, clock)));
            case "FIRST" -> add(name, value.type(), value, Aggregate::first);
            case "LAST" -> add(name, value.type(), value, Aggregate::last);
            case "MIN_BY", "ARG_MIN" -> add("MIN_BY", value.type(), arguments, Aggregate::minBy);
            case "MAX_BY", "ARG_MAX" -> add("MAX_BY", value.type(), arguments, Aggregate::maxBy);
            case "AVG", "MEAN" -> like(value, add("AVG", SqlType.DOUBLE, amount(value), Aggregate::mean));
            case "WEIGHTED_AVG", "WAVG", "WMEAN" ->
                like(
                        value,
                        add(
                                "WEIGHTED_AVG",
                                SqlType.DOUBLE,
                                List.of(amount(value), amount(arguments.get(1))),
                                Aggregate::weightedMean));
            case "VARIANCE", "VAR_SAMP" -> add("VAR_SAMP", SqlType.DOUBLE, number(value), Aggregate::variance);
            case "STDDEV", "STDDEV_SAMP" -> add("STDDEV_SAMP", SqlType.DOUBLE, number(value), Aggregate::stddev);
            case "VAR_POP" -> {
                Expr count = of("COUNT", arguments);
                Expr sample = Functions.call("COALESCE", clock, of("VAR_SAMP", arguments), Constant.of(0));
                Expr squares = Functions.call("*", clock, sample, Functions.call("-", clock, count, Constant.of(1)));
                yield Functions.call("/", clock, squares, Functions.call("NULLIF", clock, count, Constant.of(0)));
            }
            case "STDDEV_POP" -> Functions.call("SQRT", clock, of("VAR_POP", arguments));
            case "MEDIAN" -> like(value, add(name, SqlType.DOUBLE, amount(value), Aggregate::median));
            case "QUANTILE_CONT", "PERCENTILE_CONT", "APPROX_QUANTILE" -> quantile(name, value, arguments.get(1));
            default -> throw new Problem(name + " is not an aggregate");
        };
    }

    private Expr quantile(String name, Expr value, Expr given) {
        double fraction =
                Functions.constant(Casts.expect(given, SqlType.DOUBLE, clock), Double.class, "a fraction such as 0.99");
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new Problem("a quantile must be from 0 to 1, such as 0.99, not " + given);
        }
        boolean rough = name.startsWith("APPROX");
        return like(
                value,
                add(
                        (rough ? name : "QUANTILE") + "_" + fraction,
                        SqlType.DOUBLE,
                        amount(value),
                        column -> rough
                                ? Aggregate.approxQuantile(column, fraction)
                                : Aggregate.quantile(column, fraction)));
    }

    private Expr onlyIf(Expr test, Expr value) {
        return Logic.choose(List.of(test, value, Constant.NULL), clock);
    }

    private Expr add(String name, SqlType type, Expr argument, IntFunction<Aggregate> aggregate) {
        return add(name, type, List.of(argument), (column, unused) -> aggregate.apply(column));
    }

    private Expr add(
            String name, SqlType type, List<Expr> arguments, BiFunction<Integer, Integer, Aggregate> aggregate) {
        String text = arguments.stream()
                .map(Expr::toString)
                .collect(Collectors.joining(", ", name + "(", ")"))
                .replace("()", "(*)");
        for (Measure known : measures) {
            if (known.result().toString().equals(text) && known.arguments().equals(arguments)) {
                return known.result();
            }
        }
        Measure measure =
                new Measure(new Expr.Field(text, type, Expr.anyUntyped(arguments)), List.copyOf(arguments), aggregate);
        measures.add(measure);
        return measure.result();
    }

    /** A mean of intervals is an interval. */
    private static Expr like(Expr value, Expr result) {
        return value.type() == SqlType.INTERVAL ? TimeFunctions.ofTicks(result, SqlType.INTERVAL) : result;
    }

    private static Expr amount(Expr value) {
        return value.type() == SqlType.INTERVAL ? value : number(value);
    }

    private static Expr number(Expr value) {
        if (!Casts.isNumber(value.type())) {
            throw new Problem("this aggregate needs numbers, and " + value + " is a " + value.type()
                    + "; CAST it, or declare the column's type");
        }
        return value;
    }
}
