package io.weir.sql.internal.syntax;

import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.plan.Catalog;
import io.weir.sql.type.SqlType;
import java.util.List;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Has Calcite check a query's names, scopes, grouping and clauses. The types of values follow DuckDB's rules and not
 * Calcite's, so it sees {@link StandIns} for functions, and their arguments are checked when they are bound.
 */
public final class Validation {
    private static final String NO_SUCH_TABLE = "Object ";

    private Validation() {}

    public static void check(SqlNode query, Catalog catalog, List<Expr> parameters) {
        // A column with no type may turn out to be a condition.
        boolean typed = catalog.tables().stream().allMatch(Catalog.Entry::typed);
        check(query, catalog, parameters, reason -> typed || !reason.contains("must be a condition"));
    }

    /** Checks what does not depend on the columns: the names of functions and tables. */
    public static void checkWithoutColumns(SqlNode query, Catalog catalog) {
        check(query, catalog, List.of(), reason -> reason.startsWith(NO_SUCH_TABLE));
    }

    /** @param counts whether one of Calcite's reasons is a fault, given what is known of the tables */
    private static void check(SqlNode query, Catalog catalog, List<Expr> parameters, Predicate<String> counts) {
        CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
        catalog.tables().forEach(table -> schema.add(table.name(), new Declared(table)));
        Properties settings = new Properties();
        settings.setProperty(CalciteConnectionProperty.CASE_SENSITIVE.camelName(), "false");
        RelDataTypeFactory types = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);
        SqlValidator validator = SqlValidatorUtil.newValidator(
                SqlStdOperatorTable.instance(),
                new CalciteCatalogReader(schema, List.of(), types, new CalciteConnectionConfigImpl(settings)),
                types,
                SqlValidator.Config.DEFAULT.withConformance(Syntax.CONFORMANCE).withIdentifierExpansion(true));
        SqlNode standing = StandIns.put(query, parameters);
        try {
            validator.validate(standing);
        } catch (CalciteContextException e) {
            String reason = String.valueOf(
                    e.getCause() == null ? e.getMessage() : e.getCause().getMessage());
            // Outside SELECT, Calcite does not know that USING makes one column of two. Binding does, and checks again.
            if (!counts.test(reason) || (reason.endsWith(" is ambiguous") && mergesColumns(standing))) {
                return;
            }
            throw new Problem(
                    reason.lines().findFirst().orElse("") + advice(reason, catalog), e.getPosLine(), e.getPosColumn());
        } catch (RuntimeException | AssertionError e) {
            if (counts.test(e.toString())) {
                throw new Problem(query, "this form of query is not supported (" + e + ")");
            }
        }
    }

    /** Null stands for any type. */
    static RelDataType typeOf(@Nullable SqlType type, RelDataTypeFactory types) {
        SqlTypeName name =
                type == null || type == SqlType.INTERVAL ? SqlTypeName.ANY : SqlTypeName.valueOf(type.name());
        return types.createTypeWithNullability(types.createSqlType(name), true);
    }

    private static boolean mergesColumns(SqlNode node) {
        return (node instanceof SqlJoin join
                        && (join.isNatural() || join.getConditionType() == JoinConditionType.USING))
                || Syntax.children(node).stream().anyMatch(Validation::mergesColumns);
    }

    private static String advice(String reason, Catalog catalog) {
        if (reason.startsWith(NO_SUCH_TABLE)) {
            return "; the tables are "
                    + catalog.tables().stream().map(Catalog.Entry::name).toList();
        } else if (reason.matches("Column .* not found.*")) {
            return "; the tables have "
                    + String.join(
                            ", ",
                            catalog.tables().stream()
                                    .map(Catalog.Entry::describe)
                                    .toList());
        }
        return reason.contains("not being grouped")
                ? "; add it to GROUP BY, or put it in an aggregate"
                : reason.contains("ambiguous") ? "; put its table's name before it, or rename one with AS" : "";
    }

    private static final class Declared extends AbstractTable {
        private final Catalog.Entry table;

        Declared(Catalog.Entry table) {
            this.table = table;
        }

        @Override
        public RelDataType getRowType(RelDataTypeFactory types) {
            return types.createStructType(
                    IntStream.range(0, table.types().size())
                            .mapToObj(i -> typeOf(
                                    table.isUntyped(i) ? null : table.types().get(i), types))
                            .toList(),
                    table.schema().names());
        }
    }
}
