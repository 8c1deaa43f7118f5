package io.weir.sql.internal.syntax;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.FROM;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.ORDER;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.RPAREN;

import io.weir.sql.internal.expr.Problem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.babel.Token;

/** Refuses forms of DuckDB's that the grammar would misread or call bad syntax, and says what to write instead. */
final class ForeignForms {
    private static final String FROM_FIRST =
            "a query cannot start with FROM; write SELECT and its columns, or SELECT *, before it";
    private static final String BEFORE_ITEM = "SELECT|DISTINCT|ALL|,|\\.";

    private static final List<Form> FORMS = List.of(
            new Form(
                    ".*",
                    "ANTI",
                    "JOIN",
                    "ANTI JOIN is not supported; write LEFT JOIN, and WHERE b.t IS NULL for the right table's time"),
            new Form(
                    ".*",
                    "SEMI",
                    "JOIN",
                    "SEMI JOIN is not supported; write LATERAL (SELECT COUNT(*) AS n FROM ..), and WHERE n > 0"),
            new Form(".*", "POSITIONAL", "JOIN", "POSITIONAL JOIN is not supported; join on keys and times"),
            new Form(
                    BEFORE_ITEM,
                    "\\*",
                    "EXCLUDE|EXCEPT|REPLACE|RENAME",
                    "* stands for every column as it is; list the columns that are wanted"),
            new Form(BEFORE_ITEM, "COLUMNS", "\\(", "COLUMNS is not supported; list the columns that are wanted"),
            new Form(
                    "SELECT",
                    "DISTINCT",
                    "ON",
                    "DISTINCT ON is not supported; GROUP BY those columns and a window of time, and take FIRST or MAX_BY of the others"),
            new Form("UNION|ALL", "BY", "NAME", "UNION goes by position; list the same columns on both sides"),
            new Form(
                    "(?!DISTINCT$).*",
                    "FROM",
                    "'.*\\.(CSV|TSV|JSONL?|PARQUET)[.A-Z]*'",
                    "a query cannot name a file; declare it as a table, as with --table NAME=FILE"),
            new Form("TRIM", "\\(", "FROM", "TRIM names nothing before FROM; write TRIM(x), or TRIM(BOTH 'ab' FROM x)"),
            new Form("ORDER", "BY", "ALL", "only the time can order a stream; name it in ORDER BY"),
            new Form(".*", ",", "|;|\\)|WHERE|GROUP|HAVING|ORDER|UNION", "nothing follows this comma; remove it"));

    /** Three tokens in a row, of which the second is at fault. There is an empty one at each end of the query. */
    private record Form(Pattern before, Pattern word, Pattern after, String advice) {
        Form(String before, String word, String after, String advice) {
            this(Pattern.compile("(?s)" + before), Pattern.compile(word), Pattern.compile("(?s)" + after), advice);
        }

        boolean isAt(List<String> words, int at) {
            return word.matcher(words.get(at)).matches()
                    && before.matcher(at == 0 ? "" : words.get(at - 1)).matches()
                    && after.matcher(words.get(at + 1)).matches();
        }
    }

    private ForeignForms() {}

    /** @param tokens the last is the end of the text */
    static void refuse(List<Token> tokens) {
        List<String> words = tokens.stream()
                .map(token -> token.image.toUpperCase(Locale.ROOT))
                .toList();
        Deque<String> beforeBrackets = new ArrayDeque<>();
        String closed = "";
        for (int i = 0; i < tokens.size() - 1; i++) {
            Token token = tokens.get(i);
            if (token.kind == LPAREN) {
                beforeBrackets.push(i == 0 ? "" : words.get(i - 1));
            } else if (token.kind == RPAREN) {
                closed = Objects.requireNonNullElse(beforeBrackets.poll(), "");
            } else if (token.kind == FROM && startsQuery(i == 0 ? "" : words.get(i - 1), closed)) {
                throw new Problem(FROM_FIRST, token.beginLine, token.beginColumn);
            } else if (token.kind == ORDER
                    && !beforeBrackets.isEmpty()
                    && Calls.AGGREGATES.contains(beforeBrackets.element())) {
                throw new Problem(
                        "an aggregate takes no ORDER BY; FIRST(x) and LAST(x) go by the time, and MIN_BY(x, y) and MAX_BY(x, y) by any other value",
                        token.beginLine,
                        token.beginColumn);
            }
            for (Form form : FORMS) {
                if (form.isAt(words, i)) {
                    throw new Problem(form.advice, token.beginLine, token.beginColumn);
                }
            }
        }
    }

    /** @param closed the word before the bracket that was closed last */
    private static boolean startsQuery(String previous, String closed) {
        return switch (previous) {
            case "", "(", "UNION", "ALL" -> true;
            case ")" -> closed.equals("AS");
            default -> false;
        };
    }
}
