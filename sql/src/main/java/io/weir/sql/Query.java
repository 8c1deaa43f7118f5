package io.weir.sql;

import io.weir.Emit;
import io.weir.pipeline.InputTable;
import io.weir.pipeline.Pipeline;
import io.weir.sql.internal.bind.Binder;
import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.plan.Catalog;
import io.weir.sql.internal.plan.Lowering;
import io.weir.sql.internal.plan.Result;
import io.weir.sql.internal.syntax.Syntax;
import io.weir.sql.internal.syntax.Validation;
import io.weir.sql.type.SqlType;
import io.weir.tuple.Schema;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A query, compiled to a {@link Pipeline}. That has an input for each table that is read, and one output. Immutable.
 *
 * <pre>{@code
 * Query query = Query.builder("SELECT sym, FLOOR(t TO MINUTE), SUM(size) FROM trades WHERE px > ? GROUP BY 1, 2", MILLISECONDS)
 *         .table("trades", columns, "t")
 *         .parameters(100)
 *         .pipeline(job -> job.lateness(2_000))
 *         .build();
 * Engine engine = LocalEngine.builder(query.pipeline()).start(System.out::println);
 * }</pre>
 *
 * <p>Overflow, division by zero and a failed cast fail the engine with an {@link ArithmeticException} that names the row.
 */
public final class Query {
    private final Lowering lowered;
    private final List<SqlType> types;

    private Query(Lowering lowered, List<SqlType> types) {
        this.lowered = lowered;
        this.types = types;
    }

    /**
     * {@return a builder of a query}
     *
     * @param unit what timestamps and intervals count: seconds, or something finer
     */
    public static Builder builder(String sql, TimeUnit unit) {
        return new Builder(sql, unit);
    }

    /** {@return the plan to start an engine with} */
    public Pipeline pipeline() {
        return lowered.pipeline();
    }

    /** {@return the columns of its rows} */
    public Schema columns() {
        return lowered.columns();
    }

    /** {@return the type of each of those columns} */
    public List<SqlType> types() {
        return types;
    }

    /** {@return the columns of a table that it reads} The others may be left absent. */
    public Set<String> columnsRead(String table) {
        return lowered.columnsRead(table);
    }

    /** {@return its stages, what each holds and how long its rows wait, for a person to read} */
    public String explain() {
        return lowered.explain();
    }

    /** Builds a {@link Query}, on one thread. */
    public static final class Builder {
        private final String sql;
        private final TimeUnit unit;
        private final Catalog catalog = new Catalog();
        private List<@Nullable Object> parameters = List.of();
        private ZoneId zone = ZoneOffset.UTC;
        private Emit emit = Emit.FINAL;
        private Consumer<Pipeline.Builder> pipeline = job -> {};
        private Consumer<InputTable> inputs = input -> {};

        private Builder(String sql, TimeUnit unit) {
            if (unit.compareTo(TimeUnit.SECONDS) > 0) {
                throw new IllegalArgumentException("the time unit must be seconds or finer, not " + unit);
            }
            this.sql = Objects.requireNonNull(sql, "sql");
            this.unit = unit;
        }

        /**
         * Declares a table.
         *
         * @param time the long column that is a row's time, and so a {@link SqlType#TIMESTAMP}
         */
        public Builder table(String name, Schema columns, String time) {
            return table(name, columns, time, Map.of());
        }

        /** As {@link #table(String, Schema, String)}, where other long columns are timestamps, intervals or booleans. */
        public Builder table(String name, Schema columns, String time, Map<String, SqlType> types) {
            catalog.add(name, columns, time, types);
            return this;
        }

        /**
         * Gives each {@code ?} its value, in order: null, a boolean, an integer, a {@code BigDecimal}, a double, a
         * string, an {@code Instant} or a {@code Duration}. They never become part of the text.
         */
        public Builder parameters(@Nullable Object... values) {
            parameters = new ArrayList<>(Arrays.asList(values));
            return this;
        }

        /** Sets the zone of calendars, and of timestamps written without one; UTC by default. */
        public Builder zone(ZoneId zone) {
            this.zone = Objects.requireNonNull(zone, "zone");
            return this;
        }

        /** Sets when every stage's rows become visible. Those of {@link Emit#FINAL}, the default, are never retracted. */
        public Builder emit(Emit emit) {
            this.emit = Objects.requireNonNull(emit, "emit");
            return this;
        }

        /** Adds settings for the pipeline, such as its lateness. */
        public Builder pipeline(Consumer<Pipeline.Builder> settings) {
            pipeline = pipeline.andThen(settings);
            return this;
        }

        /** Adds settings for each input, such as its dedup. An input is named as its table. */
        public Builder inputs(Consumer<InputTable> settings) {
            inputs = inputs.andThen(settings);
            return this;
        }

        /**
         * {@return the compiled query}
         *
         * @throws QueryException if it cannot run
         */
        public Query build() {
            Clock clock = new Clock(unit, zone);
            try {
                SqlNode tree = Syntax.parse(sql);
                List<Expr> values = parameters.stream()
                        .<Expr>map(value -> Expr.Constant.ofParameter(value, clock))
                        .toList();
                // Validation rewrites the tree that it is given.
                Validation.check(Syntax.parse(sql), catalog, values);
                Result result = new Binder(sql, catalog, clock, values).bind(tree);
                Lowering lowered = lower(result, clock, false);
                if (emit == Emit.FINAL && lowered.pipeline().canRetract()) {
                    lowered = lower(result, clock, true);
                }
                return new Query(
                        lowered, result.values().stream().map(Expr::type).toList());
            } catch (Problem problem) {
                throw new QueryException(problem);
            } catch (StackOverflowError e) {
                throw new QueryException(new Problem(Syntax.TOO_DEEP));
            }
        }

        private Lowering lower(Result result, Clock clock, boolean settles) {
            Pipeline.Builder job = Pipeline.builder().timeUnit(unit);
            pipeline.accept(job);
            return new Lowering(job, inputs, emit, clock, result, settles);
        }
    }
}
