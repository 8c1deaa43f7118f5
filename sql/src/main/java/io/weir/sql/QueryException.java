package io.weir.sql;

import io.weir.sql.internal.expr.Problem;

/** A query is wrong, is not supported, or would hold state for ever. The message starts with the line and column. */
public final class QueryException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final int line;
    private final int column;

    QueryException(Problem problem) {
        super(problem.placed());
        line = problem.line();
        column = problem.column();
    }

    /** {@return the line of the fault, from 1} */
    public int line() {
        return line;
    }

    /** {@return the column of the fault, from 1} */
    public int column() {
        return column;
    }
}
