package io.weir.sql.internal.expr;

import static io.weir.sql.type.SqlType.BIGINT;
import static io.weir.sql.type.SqlType.BOOLEAN;
import static io.weir.sql.type.SqlType.DECIMAL;
import static io.weir.sql.type.SqlType.DOUBLE;

import io.weir.sql.type.SqlType;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Arithmetic, and the functions of numbers. */
final class Numbers {
    private Numbers() {}

    static void define(Functions all) {
        all.add("+", 1, 2, (in, clock) -> in.size() == 1 ? number(in.get(0), true) : add(1, in, clock));
        all.add("-", 1, 2, (in, clock) -> in.size() == 1 ? negate(in.get(0)) : add(-1, in, clock));
        all.add("*", 2, 2, Numbers::multiply);
        all.add("/", 2, 2, Numbers::divide);
        all.add("%", 2, 2, Numbers::remainder);
        all.alias("%", "MOD");
        all.add("ABS", 1, 1, (in, clock) -> abs(number(in.get(0), true)));
        all.add(
                "SIGN",
                1,
                1,
                (in, clock) -> Expr.strict(
                        "SIGN", BIGINT, doubles(in, clock), (out, x) -> out.whole = (long) Math.signum(x[0].real)));
        all.add("ROUND", 1, 2, (in, clock) -> round("ROUND", RoundingMode.HALF_UP, in, clock));
        all.add("TRUNC", 1, 2, (in, clock) -> round("TRUNC", RoundingMode.DOWN, in, clock));
        all.add(
                "FLOOR",
                1,
                2,
                (in, clock) -> in.size() == 2
                        ? Functions.call("DATE_TRUNC", clock, in.get(1), in.get(0))
                        : round("FLOOR", RoundingMode.FLOOR, in, clock));
        all.add("CEIL", 1, 1, (in, clock) -> round("CEIL", RoundingMode.CEILING, in, clock));
        all.alias("CEIL", "CEILING");
        all.add(
                "POWER",
                2,
                2,
                (in, clock) -> Expr.strict(
                        "POWER",
                        DOUBLE,
                        doubles(in, clock),
                        (out, x) -> out.real = finite(StrictMath.pow(x[0].real, x[1].real), x[0].real, x[1].real)));
        all.alias("POWER", "POW");
        all.add(
                "ISNAN",
                1,
                1,
                (in, clock) -> Expr.strict(
                        "ISNAN", BOOLEAN, doubles(in, clock), (out, x) -> out.set(Double.isNaN(x[0].real))));
        // StrictMath, because a retraction must give the same bits as its row, whatever has been compiled since.
        real(all, "SQRT", Math::sqrt);
        real(all, "EXP", StrictMath::exp);
        real(all, "LN", StrictMath::log);
        real(all, "LOG10", StrictMath::log10);
        all.alias("LOG10", "LOG");
        real(all, "SIN", StrictMath::sin);
        real(all, "COS", StrictMath::cos);
    }

    static void checkDivisor(boolean isNotZero) {
        if (!isNotZero) {
            throw new ArithmeticException("division by zero");
        }
    }

    /** {@return a result, which may be infinite or NaN only if an argument was} */
    static double finite(double result, double a, double b) {
        if (!Double.isFinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
            throw new ArithmeticException(Double.isNaN(result) ? "an undefined result" : "overflow");
        }
        return result;
    }

    private static void real(Functions all, String name, DoubleUnaryOperator function) {
        all.add(
                name,
                1,
                1,
                (in, clock) -> Expr.strict(
                        name,
                        DOUBLE,
                        doubles(in, clock),
                        (out, x) -> out.real = finite(function.applyAsDouble(x[0].real), x[0].real, 0)));
    }

    private static Expr add(int sign, List<Expr> arguments, Clock clock) {
        if (TimeFunctions.anyOf(arguments)) {
            return TimeFunctions.add(sign, arguments.get(0), arguments.get(1));
        }
        List<Expr> typed = numbers(arguments, clock);
        SqlType type = typed.get(0).type();
        return Expr.strict(
                sign > 0 ? "+" : "-",
                type,
                typed,
                switch (type) {
                    case DECIMAL -> (out, in) -> Decimals.add(out, in[0], in[1], sign);
                    case DOUBLE ->
                        (out, in) -> out.real = finite(in[0].real + sign * in[1].real, in[0].real, in[1].real);
                    default -> addLongs(sign);
                });
    }

    static Kernel.Total addLongs(int sign) {
        return sign > 0
                ? (out, in) -> out.whole = Math.addExact(in[0].whole, in[1].whole)
                : (out, in) -> out.whole = Math.subtractExact(in[0].whole, in[1].whole);
    }

    private static Expr multiply(List<Expr> arguments, Clock clock) {
        if (TimeFunctions.anyOf(arguments)) {
            int span = arguments.get(0).type() == SqlType.INTERVAL ? 0 : 1;
            return TimeFunctions.multiply(arguments.get(span), arguments.get(1 - span), clock);
        }
        List<Expr> typed = numbers(arguments, clock);
        SqlType type = typed.get(0).type();
        return Expr.strict(
                "*",
                type,
                typed,
                switch (type) {
                    case DECIMAL -> (out, in) -> Decimals.multiply(out, in[0], in[1]);
                    case DOUBLE -> (out, in) -> out.real = finite(in[0].real * in[1].real, in[0].real, in[1].real);
                    default -> (out, in) -> out.whole = Math.multiplyExact(in[0].whole, in[1].whole);
                });
    }

    private static Expr divide(List<Expr> arguments, Clock clock) {
        if (TimeFunctions.anyOf(arguments)) {
            return TimeFunctions.divide(arguments.get(0), arguments.get(1), clock);
        }
        return Expr.strict("/", DOUBLE, doubles(arguments, clock), (out, in) -> {
            checkDivisor(in[1].real != 0);
            out.real = finite(in[0].real / in[1].real, in[0].real, in[1].real);
        });
    }

    private static Expr remainder(List<Expr> arguments, Clock clock) {
        List<Expr> typed = numbers(arguments, clock);
        SqlType type = typed.get(0).type();
        return Expr.strict(
                "%",
                type,
                typed,
                switch (type) {
                    case DECIMAL -> (out, in) -> Decimals.remainder(out, in[0], in[1]);
                    case DOUBLE ->
                        (out, in) -> {
                            checkDivisor(in[1].real != 0);
                            out.real = in[0].real % in[1].real;
                        };
                    default ->
                        (out, in) -> {
                            checkDivisor(in[1].whole != 0);
                            out.whole = in[0].whole % in[1].whole;
                        };
                });
    }

    private static Expr negate(Expr value) {
        return Expr.strict(
                "-",
                value.type(),
                List.of(number(value, true)),
                switch (value.type()) {
                    case DECIMAL -> (out, in) -> Decimals.negate(out, in[0]);
                    case DOUBLE -> (out, in) -> out.real = -in[0].real;
                    default -> (out, in) -> out.whole = Math.negateExact(in[0].whole);
                });
    }

    private static Expr abs(Expr value) {
        return Expr.strict(
                "ABS",
                value.type(),
                List.of(value),
                switch (value.type()) {
                    case DECIMAL ->
                        (out, in) -> {
                            out.copy(in[0]);
                            if (Decimals.signum(out) < 0) {
                                Decimals.negate(out, out);
                            }
                        };
                    case DOUBLE -> (out, in) -> out.real = Math.abs(in[0].real);
                    default -> (out, in) -> out.whole = Math.absExact(in[0].whole);
                });
    }

    private static Expr round(String name, RoundingMode mode, List<Expr> arguments, Clock clock) {
        Expr value = number(arguments.get(0), false);
        long asked = arguments.size() == 1 ? 0 : Functions.constant(arguments.get(1), Long.class, "a number of places");
        int places = (int) Math.max(-Decimals.DIGITS - 1, Math.min(asked, 300));
        Expr count = Expr.Constant.of(places);
        if (value.type() == DOUBLE) {
            double unit = Double.parseDouble("1e" + Math.abs(places));
            return Expr.strict(name, DOUBLE, List.of(value, count), (out, in) -> {
                double x = in[0].real;
                double rounded = places < 0 ? whole(x / unit, mode) * unit : whole(x * unit, mode) / unit;
                out.real = Double.isFinite(rounded) ? rounded : x;
            });
        }
        Expr rounded = Expr.strict(
                name,
                DECIMAL,
                List.of(Casts.cast(value, DECIMAL, clock), count),
                (out, in) -> Decimals.round(out, in[0], places, mode));
        return Casts.cast(rounded, value.type(), clock);
    }

    private static double whole(double x, RoundingMode mode) {
        double below = Math.floor(Math.abs(x));
        return switch (mode) {
            case FLOOR -> Math.floor(x);
            case CEILING -> Math.ceil(x);
            case HALF_UP -> Math.copySign(Math.abs(x) - below >= 0.5 ? below + 1 : below, x);
            default -> Math.copySign(below, x);
        };
    }

    private static Expr number(Expr value, boolean orInterval) {
        if (!Casts.isNumber(value.type()) && !value.isNull() && !(orInterval && value.type() == SqlType.INTERVAL)) {
            throw new Problem("a number is needed here, and " + value + " is a " + value.type()
                    + (value.type() == SqlType.VARCHAR ? "; CAST it, or declare the column's type" : ""));
        }
        return value.isNull() && !Casts.isNumber(value.type()) ? Expr.Constant.NULL : value;
    }

    private static List<Expr> numbers(List<Expr> arguments, Clock clock) {
        return Casts.unify(arguments.stream().map(each -> number(each, false)).toList(), clock);
    }

    private static List<Expr> doubles(List<Expr> arguments, Clock clock) {
        return arguments.stream()
                .map(each -> Casts.cast(number(each, false), DOUBLE, clock))
                .toList();
    }
}
