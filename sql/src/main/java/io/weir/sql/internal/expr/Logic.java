package io.weir.sql.internal.expr;

import static io.weir.sql.type.SqlType.BOOLEAN;

import io.weir.sql.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Comparisons and choices, in SQL's logic of three values. */
public final class Logic {
    public static final String AND = "AND";
    public static final String COALESCE = "COALESCE";
    public static final String PRESENT = "IS_NOT_NULL";
    public static final String SAME = "IS_NOT_DISTINCT";

    static final String GUARDED = "GUARDED";

    private Logic() {}

    static void define(Functions all) {
        for (String name : List.of("=", "<>", "<", "<=", ">", ">=")) {
            all.add(name, 2, 2, (in, clock) -> compare(name, in, clock));
        }
        all.alias("<>", "!=");
        all.add(AND, 2, Functions.ANY, (in, clock) -> junction(AND, false, in, clock));
        all.add("OR", 2, Functions.ANY, (in, clock) -> junction("OR", true, in, clock));
        all.add("NOT", 1, 1, (in, clock) -> not(Casts.expect(in.get(0), BOOLEAN, clock)));
        all.add("IS NOT NULL", 1, 1, (in, clock) -> present(in.get(0)));
        all.add("IS NULL", 1, 1, (in, clock) -> not(present(in.get(0))));
        all.alias("IS NULL", "IS UNKNOWN");
        all.alias("IS NOT NULL", "IS NOT UNKNOWN");
        for (boolean truth : new boolean[] {true, false}) {
            String word = truth ? "TRUE" : "FALSE";
            Functions.Maker is = (in, clock) ->
                    same(List.of(Casts.expect(in.get(0), BOOLEAN, clock), Expr.Constant.of(truth)), clock);
            all.add("IS " + word, 1, 1, is);
            all.add("IS NOT " + word, 1, 1, (in, clock) -> not(is.make(in, clock)));
        }
        all.add("IS NOT DISTINCT FROM", 2, 2, Logic::same);
        all.add("IS DISTINCT FROM", 2, 2, (in, clock) -> not(same(in, clock)));
        Functions.Maker between = (in, clock) -> junction(
                AND,
                false,
                List.of(compare(">=", in.subList(0, 2), clock), compare("<=", List.of(in.get(0), in.get(2)), clock)),
                clock);
        all.add("BETWEEN ASYMMETRIC", 3, 3, between);
        all.add("NOT BETWEEN ASYMMETRIC", 3, 3, (in, clock) -> not(between.make(in, clock)));
        all.add("IN", 2, Functions.ANY, Logic::among);
        all.add("NOT IN", 2, Functions.ANY, (in, clock) -> not(among(in, clock)));
        all.add("CASE", 3, Functions.ANY, Logic::choose);
        all.add("IF", 3, 3, Logic::choose);
        all.add(COALESCE, 1, Functions.ANY, Logic::coalesce);
        all.alias(COALESCE, "IFNULL");
        all.add(
                "NULLIF",
                2,
                2,
                (in, clock) -> choose(List.of(compare("=", in, clock), Expr.Constant.NULL, in.get(0)), clock));
        all.add("GREATEST", 1, Functions.ANY, (in, clock) -> extreme("GREATEST", 1, Casts.unify(in, clock)));
        all.add("LEAST", 1, Functions.ANY, (in, clock) -> extreme("LEAST", -1, Casts.unify(in, clock)));
    }

    public static Expr present(Expr value) {
        return Expr.lazy(PRESENT, BOOLEAN, List.of(value), (Kernel.Total) (out, in) -> out.set(in[0].evaluate()));
    }

    /** {@return a value that is null unless some tests pass} The query did not write them, so messages leave them out. */
    public static Expr guarded(Expr value, List<Expr> tests) {
        return Expr.lazy(
                GUARDED,
                value.type(),
                Stream.concat(Stream.of(value), tests.stream()).toList(),
                (out, in) -> {
                    for (int i = 1; i < in.length; i++) {
                        if (!in[i].isTrue()) {
                            return false;
                        }
                    }
                    return take(out, in[0]);
                });
    }

    /** {@return the tests that must all be true for this one to be} */
    public static List<Expr> conjuncts(Expr test) {
        List<Expr> parts = test.argumentsOf(AND);
        return parts.isEmpty()
                ? test.equals(Expr.Constant.TRUE) ? List.of() : List.of(test)
                : parts.stream().flatMap(part -> conjuncts(part).stream()).toList();
    }

    /** {@return a CASE} Its arguments are pairs of a test and a value, and last the value if no test is true. */
    public static Expr choose(List<Expr> arguments, Clock clock) {
        int last = arguments.size() - 1;
        SqlType type = Casts.common(IntStream.rangeClosed(0, last)
                .filter(i -> i % 2 == 1 || i == last)
                .mapToObj(arguments::get)
                .toList());
        List<Expr> typed = new ArrayList<>();
        for (int i = 0; i <= last; i++) {
            typed.add(Casts.expect(arguments.get(i), i % 2 == 1 || i == last ? type : BOOLEAN, clock));
        }
        return Expr.lazy("CASE", type, typed, (out, in) -> {
            int i = 0;
            while (i < last && !in[i].isTrue()) {
                i += 2;
            }
            return take(out, in[Math.min(i + 1, last)]);
        });
    }

    static Expr not(Expr test) {
        return Expr.strict("NOT", BOOLEAN, List.of(test), (out, in) -> out.set(in[0].whole == 0));
    }

    static boolean take(Cell out, Cell value) {
        boolean present = value.evaluate();
        if (present) {
            out.copy(value);
        }
        return present;
    }

    private static Comparator<Cell> orderOf(SqlType type) {
        return switch (type.columnType()) {
            case LONG -> (a, b) -> Long.compare(a.whole, b.whole);
            // Adding zero makes the two zeros one.
            case DOUBLE -> (a, b) -> Double.compare(a.real + 0.0, b.real + 0.0);
            case DECIMAL -> Decimals::compare;
            case TEXT, BYTES -> (a, b) -> Arrays.compareUnsigned(a.bytes, a.start, a.end, b.bytes, b.start, b.end);
        };
    }

    private static Expr compare(String name, List<Expr> arguments, Clock clock) {
        List<Expr> typed = Casts.unify(arguments, clock);
        Comparator<Cell> order = orderOf(typed.get(0).type());
        boolean ifLess = name.contains("<");
        boolean ifEqual = name.contains("=");
        boolean ifGreater = name.contains(">");
        return Expr.strict(name, BOOLEAN, typed, (out, in) -> {
            int sign = order.compare(in[0], in[1]);
            out.set(sign < 0 ? ifLess : sign == 0 ? ifEqual : ifGreater);
        });
    }

    private static Expr same(List<Expr> arguments, Clock clock) {
        List<Expr> typed = Casts.unify(arguments, clock);
        Comparator<Cell> order = orderOf(typed.get(0).type());
        return Expr.lazy(SAME, BOOLEAN, typed, (Kernel.Total) (out, in) -> {
            boolean present = in[0].evaluate();
            out.set(present == in[1].evaluate() && (!present || order.compare(in[0], in[1]) == 0));
        });
    }

    private static Expr junction(String name, boolean decisive, List<Expr> arguments, Clock clock) {
        List<Expr> tests = arguments.stream()
                .map(each -> Casts.expect(each, BOOLEAN, clock))
                .toList();
        return Expr.lazy(name, BOOLEAN, tests, (out, in) -> {
            boolean known = true;
            for (Cell test : in) {
                if (!test.evaluate()) {
                    known = false;
                } else if ((test.whole != 0) == decisive) {
                    out.set(decisive);
                    return true;
                }
            }
            out.set(!decisive);
            return known;
        });
    }

    private static Expr among(List<Expr> arguments, Clock clock) {
        List<Expr> typed = Casts.unify(arguments, clock);
        Comparator<Cell> order = orderOf(typed.get(0).type());
        return Expr.lazy("IN", BOOLEAN, typed, (out, in) -> {
            if (!in[0].evaluate()) {
                return false;
            }
            boolean known = true;
            for (int i = 1; i < in.length; i++) {
                if (!in[i].evaluate()) {
                    known = false;
                } else if (order.compare(in[0], in[i]) == 0) {
                    out.set(true);
                    return true;
                }
            }
            out.set(false);
            return known;
        });
    }

    private static Expr coalesce(List<Expr> arguments, Clock clock) {
        List<Expr> typed = Casts.unify(arguments, clock);
        return Expr.lazy(COALESCE, typed.get(0).type(), typed, (out, in) -> {
            for (Cell value : in) {
                if (take(out, value)) {
                    return true;
                }
            }
            return false;
        });
    }

    private static Expr extreme(String name, int sign, List<Expr> typed) {
        Comparator<Cell> order = orderOf(typed.get(0).type());
        return Expr.lazy(name, typed.get(0).type(), typed, (out, in) -> {
            boolean any = false;
            for (Cell value : in) {
                if (value.evaluate() && (!any || sign * order.compare(value, out) > 0)) {
                    out.copy(value);
                    any = true;
                }
            }
            return any;
        });
    }
}
