package io.weir.conformance.trace;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A multiset. */
public final class Bag<T> {
    private static final int SHOWN = 5;

    private final Map<T, Integer> counts = new HashMap<>();

    public static <T> Bag<T> of(Collection<? extends T> items) {
        Bag<T> bag = new Bag<>();
        items.forEach(item -> bag.add(item, 1));
        return bag;
    }

    public void add(T item, int diff) {
        counts.merge(item, diff, (had, more) -> had + more == 0 ? null : had + more);
    }

    public int count(T item) {
        return counts.getOrDefault(item, 0);
    }

    /** What this holds beyond the other. */
    public Bag<T> minus(Bag<T> other) {
        Bag<T> rest = new Bag<>();
        counts.forEach((item, count) -> {
            int surplus = count - other.count(item);
            if (surplus > 0) {
                rest.add(item, surplus);
            }
        });
        return rest;
    }

    public void addAll(Bag<T> other) {
        other.counts.forEach(this::add);
    }

    public List<T> toList() {
        return counts.entrySet().stream()
                .flatMap(entry -> Collections.nCopies(entry.getValue(), entry.getKey()).stream())
                .toList();
    }

    /** Fails with the first few differences. */
    public void assertSameAs(Bag<T> expected, String what) {
        if (!counts.equals(expected.counts)) {
            throw new AssertionError(what + ": missing " + expected.minus(this) + "; unexpected " + minus(expected));
        }
    }

    @Override
    public String toString() {
        List<T> items = toList();
        return items.size() <= SHOWN ? items.toString() : items.subList(0, SHOWN) + " of " + items.size();
    }
}
