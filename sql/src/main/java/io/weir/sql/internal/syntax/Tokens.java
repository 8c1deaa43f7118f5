package io.weir.sql.internal.syntax;

import io.weir.sql.internal.expr.Problem;
import io.weir.sql.internal.expr.TimeFunctions;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.babel.SimpleCharStream;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplTokenManager;
import org.apache.calcite.sql.parser.babel.Token;
import org.apache.calcite.sql.parser.babel.TokenMgrError;

/**
 * Calcite's tokens, respelt where DuckDB's users write something that its grammar lacks: a column called {@code time},
 * {@code INTERVAL '250 ms'}, {@code ==}, a comma before {@code FROM}, {@code GROUP BY ALL}, and an as-of join whose inequality is in {@code ON}.
 * Every token keeps its place in the text.
 */
final class Tokens extends SqlBabelParserImplTokenManager {
    /** The name that stands for ALL. It has a space, so it is no column's unless that is quoted. */
    static final String GROUP_BY_ALL = "GROUP BY ALL";

    private static final Set<Integer> AFTER_GROUP_BY =
            Set.of(EOF, SEMICOLON, RPAREN, HAVING, WINDOW, QUALIFY, UNION, ORDER, LIMIT);
    private static final Set<Integer> USUAL_NAMES = Set.of(TIME, TIMESTAMP, DATE, DATETIME, USER, POSITION, UUID);
    /** The grammar gives these the arguments of other dialects. */
    private static final Set<Integer> PLAIN_FUNCTIONS = Set.of(DATE_DIFF, DATEDIFF, DATE_TRUNC, DATE_PART);

    private static final int MOST_TOKENS = 10_000;
    private static final Pattern AMOUNT =
            Pattern.compile("'?\\s*([-+]?\\d{1,20}(?:\\.\\d{1,20})?)\\s*([a-zA-Z]*)\\s*'?");

    private final List<Token> tokens = new ArrayList<>();
    private int next;

    Tokens(String sql) {
        super(new Characters(sql), DQID);
        read();
        ForeignForms.refuse(tokens);
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (USUAL_NAMES.contains(token.kind)
                    && !Set.of(QUOTED_STRING, LPAREN, WITH, WITHOUT, ZONE).contains(kind(i + 1))) {
                token.kind = IDENTIFIER;
            } else if (PLAIN_FUNCTIONS.contains(token.kind)) {
                token.kind = IDENTIFIER;
            } else if (token.kind == INTERVAL) {
                inSeconds(kind(i + 1) == MINUS || kind(i + 1) == PLUS ? i + 2 : i + 1);
            } else if (token.kind == GROUP && kind(i + 2) == ALL && AFTER_GROUP_BY.contains(kind(i + 3))) {
                tokens.set(i + 2, like(tokens.get(i + 2), IDENTIFIER, GROUP_BY_ALL));
            } else if (token.kind == ASOF) {
                completeAsOf(i);
            } else if (token.kind == EQ && kind(i + 1) == EQ) {
                tokens.remove(i + 1);
            }
            if (kind(i + 1) == COMMA && kind(i + 2) == FROM) {
                tokens.remove(i + 1);
            }
        }
    }

    @Override
    public Token getNextToken() {
        Token token = tokens.get(Math.min(next++, tokens.size() - 1));
        return like(token, token.kind, token.image);
    }

    private void read() {
        int depth = 0;
        try {
            do {
                Token token = super.getNextToken();
                tokens.add(token);
                depth += token.kind == LPAREN ? 1 : token.kind == RPAREN ? -1 : 0;
                if (depth > Syntax.MOST_BRACKETS) {
                    throw new Problem(Syntax.TOO_DEEP, token.beginLine, token.beginColumn);
                } else if (tokens.size() > MOST_TOKENS + 1) {
                    throw new Problem(
                            "a query may have at most 10,000 words and signs", token.beginLine, token.beginColumn);
                }
            } while (kind(tokens.size() - 1) != EOF);
        } catch (TokenMgrError e) {
            throw new Problem(
                    "a quote or a comment is not closed, or a character has no meaning here",
                    input_stream.getBeginLine(),
                    input_stream.getBeginColumn());
        }
        if (tokens.size() == 1) {
            throw new Problem("the query is empty");
        }
    }

    private void inSeconds(int at) {
        Token amount = tokens.get(at);
        Matcher parts = AMOUNT.matcher(amount.image);
        if (!parts.matches() || kind(at + 2) == TO) {
            return;
        }
        boolean unitFollows = parts.group(2).isEmpty();
        Duration unit = TimeFunctions.lengthOf(unitFollows ? tokens.get(at + 1).image : parts.group(2));
        if (unit == null && !unitFollows) {
            throw new Problem(
                    "an interval's unit must be one from NANOSECOND to WEEK", amount.beginLine, amount.beginColumn);
        } else if (unit != null) {
            BigDecimal seconds = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit.toNanos(), 9));
            Token written = unitFollows ? tokens.remove(at + 1) : amount;
            tokens.set(at, like(amount, QUOTED_STRING, "'" + seconds.toPlainString() + "'"));
            tokens.add(at + 1, like(written, SECOND, "SECOND"));
        }
    }

    private void completeAsOf(int at) {
        Token asOf = tokens.get(at);
        if (kind(at + 1) == LEFT) {
            tokens.set(at, like(asOf, LEFT, "LEFT"));
            tokens.set(at + 1, like(tokens.get(at + 1), ASOF, "ASOF"));
            return;
        }
        for (int i = at, depth = 0; kind(i) != EOF && depth >= 0; i++) {
            depth += kind(i) == LPAREN ? 1 : kind(i) == RPAREN ? -1 : 0;
            if (depth == 0 && (kind(i) == MATCH_CONDITION || kind(i) == USING)) {
                return;
            } else if (depth == 0 && kind(i) == ON) {
                Token on = tokens.get(i);
                tokens.addAll(
                        i,
                        List.of(
                                like(on, MATCH_CONDITION, "MATCH_CONDITION"),
                                like(on, LPAREN, "("),
                                like(on, TRUE, "TRUE"),
                                like(on, RPAREN, ")")));
                return;
            }
        }
    }

    private int kind(int at) {
        return at < tokens.size() ? tokens.get(at).kind : EOF;
    }

    private static Token like(Token place, int kind, String image) {
        Token token = new Token();
        token.kind = kind;
        token.image = image;
        token.beginLine = place.beginLine;
        token.beginColumn = place.beginColumn;
        token.endLine = place.endLine;
        token.endColumn = place.endColumn;
        return token;
    }

    private static final class Characters extends SimpleCharStream {
        private boolean afterOpeningSlash;

        Characters(String sql) {
            super(new StringReader(sql));
            setTabSize(1);
        }

        @Override
        public char BeginToken() throws IOException {
            char first = super.BeginToken();
            afterOpeningSlash = first == '/';
            return first;
        }

        /** DuckDB divides with {@code //}, and Calcite would skip the rest of the line as a comment. */
        @Override
        public char readChar() throws IOException {
            char next = super.readChar();
            if (afterOpeningSlash && next == '/') {
                throw new Problem(
                        "// is not supported; write TRUNC(a / b) to divide, or -- to start a comment",
                        getBeginLine(),
                        getBeginColumn());
            }
            afterOpeningSlash = false;
            return next;
        }
    }
}
