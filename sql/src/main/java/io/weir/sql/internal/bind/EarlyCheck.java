package io.weir.sql.internal.bind;

import io.weir.sql.internal.expr.Clock;
import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.plan.Catalog;
import io.weir.sql.internal.syntax.Syntax;
import io.weir.sql.internal.syntax.Validation;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/**
 * Checks a query before any row has shown the types of its columns. Each method throws a {@link Problem} only if the
 * query is wrong whatever the rest turns out to be.
 */
public final class EarlyCheck {
    private final String sql;
    private final Clock clock;

    /** A table's columns, and which of them is its time. */
    public record Header(String table, Collection<String> columns, String time) {}

    public EarlyCheck(String sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /** Checks its syntax, and the names of its functions and tables. */
    public void withTables(Collection<String> tables) {
        Catalog catalog = new Catalog();
        // No query can name this column.
        tables.forEach(table -> catalog.addUntyped(table, List.of(" "), " "));
        Validation.checkWithoutColumns(Syntax.parse(sql), catalog);
    }

    /** Checks all but the types. */
    public void withHeaders(List<Header> headers) {
        Catalog catalog = new Catalog();
        headers.forEach(header -> catalog.addUntyped(header.table, header.columns, header.time));
        Validation.check(Syntax.parse(sql), catalog, List.of());
        new Binder(sql, catalog, clock, List.of()).bind(Syntax.parse(sql));
    }

    /** Checks a query of one table that has sent no header yet, but must have each name that the query does not define. */
    public void withOnlyTable(String table, String time) {
        List<SqlNode> nodes = partsOf(Syntax.parse(sql)).toList();
        if (nodes.stream().anyMatch(EarlyCheck::usesUnnamedColumns)) {
            return;
        }
        Set<String> used = namesOf(nodes.stream());
        Set<String> defined = namesOf(nodes.stream().flatMap(EarlyCheck::definedBy));
        if (nodes.stream().anyMatch(node -> node.getKind() == SqlKind.COLLECTION_TABLE)) {
            List.of("window_start", "window_end").forEach(used::remove);
        }
        used.removeAll(defined);
        Problem fewest = problemWith(table, used, time);
        if (fewest == null) {
            return;
        }
        // It may have the names that the query defines too.
        used.addAll(defined);
        Problem most = problemWith(table, used, time);
        if (most != null
                && most.line() == fewest.line()
                && most.column() == fewest.column()
                && sameReason(most, fewest)) {
            throw new Problem(
                    fewest.getMessage() + " (the time of " + table + " is " + time + ")", most.line(), most.column());
        }
    }

    private @Nullable Problem problemWith(String table, Set<String> names, String time) {
        List<String> columns = Stream.concat(
                        Stream.of(time), names.stream().filter(name -> !name.equalsIgnoreCase(time)))
                .toList();
        try {
            withHeaders(List.of(new Header(table, columns, time)));
            return null;
        } catch (Problem problem) {
            return problem;
        }
    }

    /** A reason that lists the guessed columns would mislead. */
    private static boolean sameReason(Problem one, Problem other) {
        String reason = String.valueOf(one.getMessage());
        return reason.equals(other.getMessage()) && !reason.contains("the tables have");
    }

    private static boolean usesUnnamedColumns(SqlNode node) {
        return (node instanceof SqlJoin join && join.isNatural())
                || (node instanceof SqlSelect select
                        && select.getSelectList().stream()
                                .anyMatch(item -> item instanceof SqlIdentifier name && name.isStar()));
    }

    private static Stream<SqlNode> definedBy(SqlNode node) {
        if (node instanceof SqlWithItem item && item.columnList != null) {
            return item.columnList.stream();
        }
        return node instanceof SqlCall call && call.getKind() == SqlKind.AS
                ? Syntax.children(call).stream().skip(1)
                : Stream.empty();
    }

    private static Set<String> namesOf(Stream<SqlNode> nodes) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        nodes.forEach(node -> {
            if (node instanceof SqlIdentifier name && !name.isStar()) {
                names.add(name.names.get(name.names.size() - 1));
            }
        });
        return names;
    }

    private static Stream<SqlNode> partsOf(SqlNode node) {
        return Stream.concat(Stream.of(node), Syntax.children(node).stream().flatMap(EarlyCheck::partsOf));
    }
}
