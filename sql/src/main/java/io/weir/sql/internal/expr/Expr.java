package io.weir.sql.internal.expr;

import io.weir.sql.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed expression. Immutable, and equal to another that works out the same thing in the same way. */
public sealed interface Expr {
    /** The type of all that {@linkplain #isUntyped has none yet}. */
    SqlType STAND_IN = SqlType.BIGINT;

    SqlType type();

    /** {@return itself and all its parts} */
    default Stream<Expr> parts() {
        return Stream.of(this);
    }

    /** {@return this with some parts replaced, the outermost first} The function gives null for those to look into. */
    default Expr replace(Function<Expr, @Nullable Expr> replacement) {
        return Objects.requireNonNullElse(replacement.apply(this), this);
    }

    default Set<Field> fields() {
        return fieldsOf(List.of(this));
    }

    /** {@return its arguments, if it is a call of this function; otherwise none} */
    default List<Expr> argumentsOf(String function) {
        return this instanceof Call call && call.name.equals(function) ? call.arguments : List.of();
    }

    /** {@return whether it uses a column whose type is not known yet} It can then be checked, but not run. */
    default boolean isUntyped() {
        return false;
    }

    default boolean isNull() {
        return this instanceof Constant constant && constant.value() == null;
    }

    static boolean anyUntyped(List<Expr> all) {
        return all.stream().anyMatch(Expr::isUntyped);
    }

    static Set<Field> fieldsOf(List<? extends Expr> all) {
        return all.stream()
                .flatMap(Expr::parts)
                .filter(Field.class::isInstance)
                .map(Field.class::cast)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** {@return a call that is null if any argument is} Its kernel finds them worked out. */
    static Expr strict(String name, SqlType type, List<Expr> arguments, Kernel.Total kernel) {
        return new Call(name, type, arguments, kernel, true).folded();
    }

    /** {@return a call whose kernel works out the arguments that it needs} */
    static Expr lazy(String name, SqlType type, List<Expr> arguments, Kernel kernel) {
        return new Call(name, type, arguments, kernel, false).folded();
    }

    /** A column of a table or a stage. It is equal only to itself. */
    final class Field implements Expr {
        private final String name;
        private final SqlType type;
        private final boolean untyped;

        public Field(String name, SqlType type) {
            this(name, type, false);
        }

        public Field(String name, SqlType type, boolean untyped) {
            this.name = name;
            this.type = untyped ? STAND_IN : type;
            this.untyped = untyped;
        }

        /** {@return a field that holds a value} */
        public static Field holding(String name, Expr value) {
            return new Field(name, value.type(), value.isUntyped());
        }

        @Override
        public boolean isUntyped() {
            return untyped;
        }

        @Override
        public SqlType type() {
            return type;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A Long, BigDecimal, Double or String; or a null, which goes with any type. */
    record Constant(SqlType type, @Nullable Object value) implements Expr {
        public static final Constant NULL = new Constant(SqlType.BIGINT, null);
        public static final Constant TRUE = of(true);

        public static Constant of(boolean value) {
            return new Constant(SqlType.BOOLEAN, value ? 1L : 0L);
        }

        public static Constant of(long value) {
            return new Constant(SqlType.BIGINT, value);
        }

        public static Constant of(String value) {
            return new Constant(SqlType.VARCHAR, value);
        }

        public static Constant interval(long ticks) {
            return new Constant(SqlType.INTERVAL, ticks);
        }

        public static Constant of(BigDecimal value) {
            return new Constant(SqlType.DECIMAL, Decimals.checked(value));
        }

        public static Constant ofParameter(@Nullable Object value, Clock clock) {
            if (value == null) {
                return NULL;
            } else if (value instanceof Boolean truth) {
                return of(truth.booleanValue());
            } else if (value instanceof Long
                    || value instanceof Integer
                    || value instanceof Short
                    || value instanceof Byte) {
                return of(((Number) value).longValue());
            } else if (value instanceof BigDecimal number) {
                return of(number);
            } else if (value instanceof BigInteger number) {
                return of(new BigDecimal(number));
            } else if (value instanceof Double || value instanceof Float) {
                return new Constant(SqlType.DOUBLE, ((Number) value).doubleValue());
            } else if (value instanceof CharSequence text) {
                return of(text.toString());
            } else if (value instanceof Instant instant) {
                return new Constant(SqlType.TIMESTAMP, clock.span(Duration.between(Instant.EPOCH, instant)));
            } else if (value instanceof Duration span) {
                return interval(clock.span(span));
            }
            throw new IllegalArgumentException(
                    "a parameter cannot be a " + value.getClass().getName());
        }

        @Override
        public String toString() {
            return value == null ? "NULL" : type == SqlType.VARCHAR ? "'" + value + "'" : value.toString();
        }
    }

    /** A function of other expressions. Its name must tell its kernel from any other of those types. */
    final class Call implements Expr {
        /** A subquery's columns are written out wherever they are used, which could double the size at each level. */
        private static final int MOST_PARTS = 20_000;

        final List<Expr> arguments;
        final boolean strict;
        private final String name;
        private final SqlType type;
        private final Kernel kernel;
        private final int size;
        private final int hash;
        private final boolean untyped;

        Call(String name, SqlType type, List<Expr> arguments, Kernel kernel, boolean strict) {
            this.name = name;
            untyped = anyUntyped(arguments);
            this.type = untyped ? STAND_IN : type;
            this.arguments = List.copyOf(arguments);
            this.kernel = kernel;
            this.strict = strict;
            hash = 31 * name.hashCode() + arguments.hashCode();
            size = 1
                    + arguments.stream()
                            .mapToInt(each -> each instanceof Call call ? call.size : 1)
                            .sum();
            if (size > MOST_PARTS) {
                throw new Problem(
                        "an expression may have at most 20,000 parts, with those of the columns that it uses");
            }
        }

        public String name() {
            return name;
        }

        public List<Expr> arguments() {
            return arguments;
        }

        @Override
        public boolean isUntyped() {
            return untyped;
        }

        public Kernel kernel() {
            return kernel;
        }

        @Override
        public SqlType type() {
            return type;
        }

        @Override
        public Stream<Expr> parts() {
            return Stream.concat(Stream.of(this), arguments.stream().flatMap(Expr::parts));
        }

        @Override
        public Expr replace(Function<Expr, @Nullable Expr> replacement) {
            Expr whole = replacement.apply(this);
            if (whole != null) {
                return whole;
            }
            List<Expr> replaced =
                    arguments.stream().map(each -> each.replace(replacement)).toList();
            return new Call(name, type, replaced, kernel, strict);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Call call
                    && hash == call.hash
                    && name.equals(call.name)
                    && type == call.type
                    && arguments.equals(call.arguments);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public String toString() {
            if (name.equals(Logic.GUARDED)) {
                return arguments.get(0).toString();
            }
            return arguments.size() == 2 && !Character.isLetter(name.charAt(0))
                    ? "(" + arguments.get(0) + " " + name + " " + arguments.get(1) + ")"
                    : arguments.stream().map(Expr::toString).collect(Collectors.joining(", ", name + "(", ")"));
        }

        private Expr folded() {
            if (!arguments.stream().allMatch(Constant.class::isInstance)) {
                return this;
            }
            Cell cell = new Frame(each -> -1, 0).cell(this);
            return new Constant(type, cell.evaluate() ? cell.value(type) : null);
        }
    }
}
