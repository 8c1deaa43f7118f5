package io.weir.sql.internal.expr;

import static io.weir.sql.type.SqlType.BIGINT;
import static io.weir.sql.type.SqlType.BOOLEAN;
import static io.weir.sql.type.SqlType.DECIMAL;
import static io.weir.sql.type.SqlType.DOUBLE;
import static io.weir.sql.type.SqlType.INTERVAL;
import static io.weir.sql.type.SqlType.TIMESTAMP;
import static io.weir.sql.type.SqlType.VARCHAR;

import io.weir.sql.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Changes of type: those that are asked for, and those that bring arguments to one type. */
public final class Casts {
    private static final List<SqlType> NUMBERS = List.of(BIGINT, DECIMAL, DOUBLE);
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,99}\\.?\\d{0,99}|\\.\\d{1,99})([eE][-+]?\\d{1,3})?");

    private Casts() {}

    public static boolean isNumber(SqlType type) {
        return NUMBERS.contains(type);
    }

    /** {@return the type that all these can have} A null, or a text written in the query, takes that of the others. */
    public static SqlType common(List<Expr> values) {
        SqlType common = null;
        for (Expr value : values) {
            SqlType type = value.type();
            if (value.isNull()
                    || value.isUntyped()
                    || (value instanceof Expr.Constant && type == VARCHAR)
                    || type == common) {
                continue;
            }
            if (common != null && !(isNumber(common) && isNumber(type))) {
                throw new Problem("a " + common + " and a " + type + " do not go together; CAST one of them");
            }
            common = common == null || NUMBERS.indexOf(type) > NUMBERS.indexOf(common) ? type : common;
        }
        boolean anyText = values.stream().anyMatch(value -> value.type() == VARCHAR && !value.isNull());
        if (common == null) {
            return anyText ? VARCHAR : values.get(0).type();
        }
        // As a BIGINT, '1.5' would be rounded.
        return anyText && common == BIGINT ? DECIMAL : common;
    }

    public static List<Expr> unify(List<Expr> values, Clock clock) {
        SqlType type = common(values);
        return values.stream().map(value -> cast(value, type, clock)).toList();
    }

    /** {@return a value that has a type already, or can have it without being asked} */
    public static Expr expect(Expr value, SqlType type, Clock clock) {
        boolean widens = isNumber(value.type()) && NUMBERS.indexOf(type) > NUMBERS.indexOf(value.type());
        boolean written = value.isNull() || (value instanceof Expr.Constant && value.type() == VARCHAR);
        if (value.type() != type && !widens && !written && !value.isUntyped()) {
            throw new Problem("a " + type + " is needed here, and " + value + " is a " + value.type());
        }
        return cast(value, type, clock);
    }

    public static Expr cast(Expr value, SqlType to, Clock clock) {
        if (value.type() == to || value.isUntyped()) {
            return value;
        }
        if (value.isNull()) {
            return new Expr.Constant(to, null);
        }
        Kernel.Total kernel = kernel(value.type(), to, clock);
        if (kernel == null) {
            throw new Problem("a " + value.type() + " cannot be cast to " + to
                    + (to == TIMESTAMP ? "; use TO_TIMESTAMP(seconds) or EPOCH_MS(milliseconds)" : "")
                    + (value.type() == TIMESTAMP || value.type() == INTERVAL ? "; EPOCH gives its seconds" : ""));
        }
        return Expr.strict(to.name(), to, List.of(value), kernel);
    }

    public static Expr toDecimal(Expr value, int precision, int scale, Clock clock) {
        if (precision < 1 || precision > Decimals.DIGITS || scale < 0 || scale > precision) {
            throw new Problem("a DECIMAL has 1 to 38 digits, and no more than that after the point");
        }
        String name = "DECIMAL_" + precision + "_" + scale;
        if (value.type() == DOUBLE) {
            return Expr.strict(name, DECIMAL, List.of(value), (out, in) -> {
                out.setDecimal(exactly(in[0].real).setScale(scale, RoundingMode.HALF_UP));
                Decimals.fit(out, out, precision, scale);
            });
        }
        return Expr.strict(
                name,
                DECIMAL,
                List.of(cast(value, DECIMAL, clock)),
                (out, in) -> Decimals.fit(out, in[0], precision, scale));
    }

    public static Expr toInteger(Expr value, int bits, Clock clock) {
        return Expr.strict("INT" + bits, BIGINT, List.of(cast(value, BIGINT, clock)), (out, in) -> {
            out.whole = in[0].whole;
            if (out.whole >> (bits - 1) != out.whole >> 63) {
                throw new ArithmeticException("overflow");
            }
        });
    }

    /** {@return a value that is null where this one fails} */
    public static Expr orNull(Expr value) {
        return Expr.lazy("TRY", value.type(), List.of(value), (out, in) -> {
            try {
                return Logic.take(out, in[0]);
            } catch (ArithmeticException e) {
                return false;
            }
        });
    }

    static String spell(Cell cell, SqlType type, Clock clock) {
        return switch (type) {
            case BOOLEAN -> Boolean.toString(cell.whole != 0);
            case DECIMAL -> cell.decimal().toPlainString();
            case TIMESTAMP -> clock.spellTime(cell.whole);
            case INTERVAL -> clock.spellInterval(cell.whole);
            case BIGINT, DOUBLE, VARCHAR, VARBINARY -> cell.value(type).toString();
        };
    }

    static long toLong(double value) {
        double whole = Math.rint(value);
        if (!(whole >= -0x1p63 && whole < 0x1p63)) {
            throw new ArithmeticException("overflow");
        }
        return (long) whole;
    }

    private static Kernel.@Nullable Total kernel(SqlType from, SqlType to, Clock clock) {
        if (to == VARCHAR) {
            return (out, in) -> out.setText(spell(in[0], from, clock));
        }
        return switch (from) {
            case BOOLEAN, BIGINT ->
                switch (to) {
                    case BOOLEAN -> (out, in) -> out.set(in[0].whole != 0);
                    case BIGINT, DECIMAL -> (out, in) -> out.setDecimal(in[0].whole, 0);
                    case DOUBLE -> (out, in) -> out.real = (double) in[0].whole;
                    default -> null;
                };
            case DECIMAL ->
                switch (to) {
                    case BOOLEAN -> (out, in) -> out.set(Decimals.signum(in[0]) != 0);
                    case BIGINT -> (out, in) -> roundToLong(out, in[0]);
                    case DOUBLE -> (out, in) -> out.real = Decimals.toDouble(in[0]);
                    default -> null;
                };
            case DOUBLE ->
                switch (to) {
                    case BOOLEAN -> (out, in) -> out.set(in[0].real != 0);
                    case BIGINT -> (out, in) -> out.whole = toLong(in[0].real);
                    case DECIMAL -> (out, in) -> out.setDecimal(exactly(in[0].real));
                    default -> null;
                };
            case VARCHAR -> to == INTERVAL ? null : (out, in) -> parse(out, in[0], to, clock);
            case VARBINARY, TIMESTAMP, INTERVAL -> null;
        };
    }

    private static void parse(Cell out, Cell in, SqlType to, Clock clock) {
        String text = in.text().strip();
        String word = text.toLowerCase(Locale.ROOT);
        if (to == SqlType.VARBINARY) {
            out.copy(in);
        } else if (to == TIMESTAMP) {
            out.whole = clock.parse(text);
        } else if (to == BOOLEAN && word.matches("t|true|1|f|false|0")) {
            out.set(word.matches("t.*|1"));
        } else if (to == DOUBLE && word.matches("nan|[-+]?inf(inity)?")) {
            out.real = word.equals("nan") ? Double.NaN : (word.startsWith("-") ? -1 : 1) * Double.POSITIVE_INFINITY;
        } else if (to == BOOLEAN || !NUMBER.matcher(text).matches()) {
            throw new ArithmeticException("'" + text + "' is not a " + to);
        } else if (to == DOUBLE) {
            out.real = Numbers.finite(Double.parseDouble(text), 0, 0);
        } else {
            out.setDecimal(new BigDecimal(text));
            if (to == BIGINT) {
                roundToLong(out, out);
            }
        }
    }

    private static void roundToLong(Cell out, Cell decimal) {
        Decimals.round(out, decimal, 0, RoundingMode.HALF_UP);
        if (out.wide != null) {
            throw new ArithmeticException("overflow");
        }
    }

    private static BigDecimal exactly(double value) {
        if (!Double.isFinite(value)) {
            throw new ArithmeticException(value + " is not a DECIMAL");
        }
        return BigDecimal.valueOf(value);
    }
}
