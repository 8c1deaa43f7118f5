package io.weir.sql.internal.expr;

import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;

/** Why a query is refused. Code that does not know the place leaves it to its caller. */
public final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private int line;
    private int column;

    public Problem(String reason) {
        super(reason);
    }

    public Problem(String reason, int line, int column) {
        super(reason);
        this.line = line;
        this.column = column;
    }

    public Problem(SqlNode where, String reason) {
        super(reason);
        place(where);
    }

    /** Runs some work, whose problems lie at a node unless they say otherwise. */
    public static <T> T within(SqlNode where, Supplier<T> work) {
        try {
            return work.get();
        } catch (Problem problem) {
            problem.place(where);
            throw problem;
        } catch (ArithmeticException e) {
            throw new Problem(where, String.valueOf(e.getMessage()));
        }
    }

    /** {@return the reason, after its line and column} */
    public String placed() {
        return "line " + line() + ", column " + column() + ": " + getMessage();
    }

    public int line() {
        return Math.max(line, 1);
    }

    public int column() {
        return Math.max(column, 1);
    }

    private void place(SqlNode where) {
        if (line == 0) {
            line = where.getParserPosition().getLineNum();
            column = where.getParserPosition().getColumnNum();
        }
    }
}
