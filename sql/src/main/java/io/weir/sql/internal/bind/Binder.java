package io.weir.sql.internal.bind;

import io.weir.sql.internal.bind.Relation.Column;
import io.weir.sql.internal.expr.Casts;
import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Expr;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.plan.Catalog;
import io.weir.sql.internal.plan.Node;
import io.weir.sql.internal.plan.Result;
import io.weir.sql.internal.syntax.Syntax;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.jspecify.annotations.Nullable;

/** Binds one statement: its WITH, UNION and ORDER BY, and the names of its tables. */
public final class Binder {
    /** A WITH query is bound again for each use, which could double the work at each level. */
    private static final int MOST_READINGS = 128;

    private final String sql;
    private final Catalog catalog;
    private final Expressions blank;
    private List<SqlWithItem> withs = List.of();
    private int readings;

    public Binder(String sql, Catalog catalog, Clock clock, List<Expr> parameters) {
        this.sql = sql;
        this.catalog = catalog;
        blank = new Expressions(clock, parameters, List.of(), node -> null);
    }

    public Result bind(SqlNode statement) {
        SqlNode order = statement instanceof SqlOrderBy sorted ? orderOf(sorted) : null;
        Relation relation = query(statement instanceof SqlOrderBy sorted ? sorted.query : statement, order);
        List<Column> columns = relation.columns().subList(0, relation.columns().size() - (order == null ? 0 : 1));
        Node node = relation.node();
        if (order != null) {
            Expr time = relation.columns().get(columns.size()).value();
            node = Problem.within(order, () -> EventTime.exact(relation.node(), time));
        }
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (Column column : columns) {
            String name = column.name();
            for (int i = 1; !taken.add(name); i++) {
                name = column.name() + "_" + i;
            }
            names.add(name);
        }
        return new Result(node, names, columns.stream().map(Column::value).toList(), order != null);
    }

    /** {@return which of a query's columns ORDER BY means by number or by name, or -1} */
    static int positionOf(SqlNode order, List<Column> columns) {
        if (order instanceof SqlNumericLiteral number) {
            return positionOf(number, columns.size());
        }
        return IntStream.range(0, columns.size())
                .filter(i -> order instanceof SqlIdentifier name
                        && name.isSimple()
                        && columns.get(i).name().equalsIgnoreCase(name.getSimple()))
                .findFirst()
                .orElse(-1);
    }

    static int positionOf(SqlNumericLiteral number, int count) {
        return IntStream.range(0, count)
                .filter(i -> BigDecimal.valueOf(i + 1L).compareTo(number.getValueAs(BigDecimal.class)) == 0)
                .findFirst()
                .orElseThrow(() -> new Problem(number, "SELECT has no column " + number));
    }

    Relation query(SqlNode node) {
        return query(node, null);
    }

    Relation table(SqlIdentifier name) {
        if (++readings > MOST_READINGS) {
            throw new Problem("a query may read tables and WITH queries at most " + MOST_READINGS + " times in all");
        }
        for (int i = withs.size() - 1; i >= 0; i--) {
            SqlWithItem item = withs.get(i);
            if (item.name.toString().equalsIgnoreCase(name.toString())) {
                Relation relation = seeing(withs.subList(0, i), () -> query(item.query));
                return From.named(relation, name.toString(), item.columnList == null ? List.of() : item.columnList);
            }
        }
        Catalog.Entry table = catalog.find(name.toString());
        if (table == null) {
            throw new Problem("there is no table " + name);
        }
        List<Expr.Field> fields = IntStream.range(0, table.types().size())
                .mapToObj(i -> new Expr.Field(
                        table.schema().names().get(i), table.types().get(i), table.isUntyped(i)))
                .toList();
        return new Relation(
                new Node.Scan(table, fields),
                fields.stream()
                        .map(field -> new Column(table.name(), field.toString(), field))
                        .toList());
    }

    Relation distinct(Relation relation) {
        Grouping grouping = new Grouping(relation, relation.values(), blank.clock());
        return new Relation(
                grouping.window(),
                relation.columns().stream()
                        .map(column -> column.with(grouping.after(column.value())))
                        .toList());
    }

    /** {@return the name of an item of SELECT: its alias, its column's, or else its text} */
    String nameOf(SqlNode item) {
        SqlNode named = item.getKind() == SqlKind.AS ? ((SqlCall) item).operand(1) : item;
        if (named instanceof SqlIdentifier name) {
            return name.names.get(name.names.size() - 1);
        }
        SqlParserPos place = item.getParserPosition();
        String lines = sql.replace("\r\n", "\n").replace('\r', '\n');
        return lines.substring(
                        SqlParserUtil.lineColToIndex(lines, place.getLineNum(), place.getColumnNum()),
                        SqlParserUtil.lineColToIndex(lines, place.getEndLineNum(), place.getEndColumnNum()) + 1)
                // The place of :: takes in the token before its operand.
                .replaceFirst("(?i)^(,|(SELECT|DISTINCT|ALL)\\b)\\s*", "")
                .replaceAll("\\s+", " ");
    }

    /** @param order an expression to add as a last column, or null */
    private Relation query(SqlNode node, @Nullable SqlNode order) {
        return Problem.within(node, () -> {
            if (node instanceof SqlSelect select) {
                return new Selection(this, select, new From(this, blank).bind(select), blank).bind(order);
            } else if (node instanceof SqlWith with) {
                List<SqlWithItem> visible = new ArrayList<>(withs);
                with.withList.forEach(item -> visible.add((SqlWithItem) item));
                if (visible.stream().anyMatch(item -> item.recursive.booleanValue())) {
                    throw new Problem("WITH RECURSIVE is not supported; join once for each level");
                }
                return seeing(visible, () -> query(with.body, order));
            } else if (node instanceof SqlOrderBy sorted) {
                // The order of a subquery's rows means nothing.
                checkNoLimit(sorted);
                return query(sorted.query, order);
            } else if (node.getKind() == SqlKind.UNION) {
                return ordered(union((SqlCall) node), order);
            }
            throw new Problem(node.getKind() + " is not supported; a query is made of SELECT, WITH, joins and UNION");
        });
    }

    private Relation union(SqlCall call) {
        List<Relation> parts = Syntax.children(call).stream().map(this::query).toList();
        if (parts.stream().map(part -> part.columns().size()).distinct().count() > 1) {
            throw new Problem("the two sides of UNION need as many columns");
        }
        List<Column> columns = new ArrayList<>();
        for (Column first : parts.get(0).columns()) {
            List<Expr> each = parts.stream()
                    .map(part -> part.values().get(columns.size()))
                    .toList();
            columns.add(new Column(
                    "", first.name(), new Expr.Field(first.name(), Casts.common(each), Expr.anyUntyped(each))));
        }
        List<Expr.Field> fields =
                columns.stream().map(column -> (Expr.Field) column.value()).toList();
        List<List<Expr>> values = parts.stream()
                .map(part -> IntStream.range(0, fields.size())
                        .mapToObj(i -> fields.get(i).isUntyped()
                                ? part.values().get(i)
                                : Casts.cast(part.values().get(i), fields.get(i).type(), blank.clock()))
                        .toList())
                .toList();
        Relation all =
                new Relation(new Node.Union(parts.stream().map(Relation::node).toList(), values, fields), columns);
        return ((SqlSetOperator) call.getOperator()).isAll() ? all : distinct(all);
    }

    private Relation ordered(Relation relation, @Nullable SqlNode order) {
        if (order == null) {
            return relation;
        }
        int position = positionOf(order, relation.columns());
        Expr time = position < 0
                ? blank.over(relation.columns()).bind(order)
                : relation.values().get(position);
        return new Relation(relation.node(), Relation.both(relation.columns(), List.of(new Column("", "", time))));
    }

    private Relation seeing(List<SqlWithItem> visible, Supplier<Relation> work) {
        List<SqlWithItem> before = withs;
        withs = visible;
        Relation relation = work.get();
        withs = before;
        return relation;
    }

    private static SqlNode orderOf(SqlOrderBy sorted) {
        checkNoLimit(sorted);
        if (sorted.orderList.size() > 1) {
            throw new Problem(
                    sorted.orderList.get(1),
                    "rows of the same time cannot be sorted under the cap; keep just the time in ORDER BY, and sort the"
                            + " finished output if the order of ties matters");
        }
        SqlNode term = sorted.orderList.get(0);
        // A time is never null.
        SqlNode time = term.isA(Set.of(SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST)) ? ((SqlCall) term).operand(0) : term;
        if (time.getKind() == SqlKind.DESCENDING) {
            throw new Problem(time, "a stream's latest row is known only at its end; leave out DESC");
        }
        return time;
    }

    private static void checkNoLimit(SqlOrderBy sorted) {
        SqlNode limit = sorted.fetch == null ? sorted.offset : sorted.fetch;
        if (limit != null) {
            throw new Problem(
                    limit,
                    "LIMIT and OFFSET are not supported; filter by time, use ASOF JOIN or MAX_BY for a best row, or stop reading the output");
        }
    }
}
