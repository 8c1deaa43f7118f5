package io.weir.sql.internal.expr;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Every operator and function of one row that a query may use. Each depends on its arguments alone. */
public final class Functions {
    static final int ANY = Integer.MAX_VALUE;

    private static final Functions ALL = new Functions();

    /** These take values of any one type, and so those of none too. */
    private static final Set<String> LOGIC;

    static {
        Logic.define(ALL);
        LOGIC = Set.copyOf(ALL.byName.keySet());
        Numbers.define(ALL);
        Texts.define(ALL);
        TimeFunctions.define(ALL);
    }

    private final Map<String, Entry> byName = new HashMap<>();

    /** Checks the types of some arguments, and makes the call. */
    interface Maker {
        Expr make(List<Expr> arguments, Clock clock);
    }

    private record Entry(int least, int most, Maker maker) {}

    private Functions() {}

    public static boolean has(String name) {
        return ALL.byName.containsKey(name);
    }

    public static Problem unknown(String name) {
        return new Problem(name + " is not supported; docs/sql.md lists the functions that are");
    }

    public static Expr call(String name, Clock clock, Expr... arguments) {
        return call(name, clock, List.of(arguments));
    }

    public static Expr call(String name, Clock clock, List<Expr> arguments) {
        Entry entry = ALL.byName.get(name);
        if (entry == null) {
            throw unknown(name);
        }
        checkCount(name, arguments.size(), entry.least, entry.most);
        if (Expr.anyUntyped(arguments) && !LOGIC.contains(name)) {
            return Expr.lazy(name, Expr.STAND_IN, arguments, (out, in) -> {
                throw new IllegalStateException(name + " was bound with no types");
            });
        }
        return entry.maker.make(arguments, clock);
    }

    public static void checkCount(String name, int count, int least, int most) {
        if (count < least || count > most) {
            throw new Problem(name + " takes " + least + (most == least ? "" : most == ANY ? " or more" : " to " + most)
                    + (most == 1 ? " argument" : " arguments") + ", not " + count);
        }
    }

    /** {@return the value of an argument that may not depend on the row} */
    public static <T> T constant(Expr argument, Class<T> type, String what) {
        if (argument instanceof Expr.Constant constant && type.isInstance(constant.value())) {
            return type.cast(Objects.requireNonNull(constant.value()));
        }
        throw new Problem(argument + " must be a constant: " + what);
    }

    void add(String name, int least, int most, Maker maker) {
        byName.put(name, new Entry(least, most, maker));
    }

    void alias(String name, String... others) {
        for (String other : others) {
            byName.put(other, Objects.requireNonNull(byName.get(name)));
        }
    }
}
