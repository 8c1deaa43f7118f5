package io.weir.internal.aggregate;

import io.weir.Aggregate;
import io.weir.Message;
import io.weir.ValueType;
import io.weir.Values;

/**
 * The events that an aggregate picks one value from, each as a key that sorts the winner first. With numbers alone, the
 * winner fits a state, and {@link ExtremumBy} keeps it there; a text has no fixed size, and needs the multiset.
 *
 * <pre>
 *  first, last      time, id, both reversed for last; zero; the value; its place
 *  min_by, max_by   what orders them, reversed for max_by; time, id; the value; its place
 *
 *  a place          the value's first word &lt;&lt; 8 | 38 less its scale
 * </pre>
 */
final class Candidates extends Multiset implements Holistic.Function {
    /** The word that puts a new event after those that it ties with for first, and before them for last. */
    private static final int ARRIVAL = 2;

    private final int column;
    private final int by;
    private final SortEncoding values;
    private final SortEncoding order;
    private final boolean byTime;
    private final boolean greatest;
    private final SortKey least = new SortKey();

    private Candidates(Call call) {
        column = call.column();
        by = call.lastColumn();
        values = new SortEncoding(call.type());
        order = new SortEncoding(call.lastType());
        Aggregate.Kind kind = call.aggregate().kind();
        byTime = kind == Aggregate.Kind.FIRST || kind == Aggregate.Kind.LAST;
        greatest = kind == Aggregate.Kind.LAST || kind == Aggregate.Kind.MAX_BY;
    }

    static Accumulator of(Call call) {
        Candidates candidates = new Candidates(call);
        if (call.type() != ValueType.TEXT && call.lastType() != ValueType.TEXT) {
            return new ExtremumBy(
                    call.at(),
                    candidates,
                    candidates.words(candidates.order.mostWords(0), candidates.values.mostWords(0)));
        }
        Candidates shared = call.holistics()
                .share(candidates, Candidates.class, call.aggregate().toString());
        return call.holistics().add(shared, shared);
    }

    /** A first or a last. Only a text needs candidates. */
    static Accumulator byTime(Call call) {
        return call.type() == ValueType.TEXT ? of(call) : Extremum.of(call);
    }

    @Override
    public boolean encode(Message event, SortKey element) {
        if (!event.hasValue(column) || !event.hasValue(by)) {
            return false;
        }
        element.clear();
        if (byTime) {
            element.add(greatest ? ~event.time() : event.time());
            element.add(greatest ? ~event.id() : event.id());
            element.add(greatest ? -1 : 1);
        } else {
            order.append(event, by, element);
            if (greatest) {
                element.reverse();
            }
            element.add(event.time());
            element.add(event.id());
        }
        long start = element.count;
        values.append(event, column, element);
        element.add(
                start << Byte.SIZE | (Values.MAX_SCALE - (values.type == ValueType.DECIMAL ? event.scale(column) : 0)));
        return true;
    }

    @Override
    public int mostWords(Message event) {
        return words(order.mostWords(event, by), values.mostWords(event, column));
    }

    @Override
    public int usualWords(int textBytes) {
        return words(order.usualWords(textBytes), values.usualWords(textBytes));
    }

    @Override
    public boolean isPossible(SortKey element) {
        long start = element.count == 0 ? 0 : place(element) >> Byte.SIZE;
        return start > ARRIVAL
                && start < element.count
                && values.end(element, (int) start) == element.count - 1
                && (place(element) & 0xFF) <= Values.MAX_SCALE;
    }

    @Override
    public boolean readsOnlyLeast() {
        return true;
    }

    @Override
    public void forgetArrival(SortKey element) {
        if (byTime) {
            element.words[ARRIVAL] = 0;
        }
    }

    @Override
    public void answer(SortedElements elements, long[] summary, Answer answer) {
        if (elements.size() == 0) {
            answer.setAbsent();
        } else {
            elements.select(0, least);
            read(least, answer);
        }
    }

    /** Reads a candidate's value, as it was sent. */
    void read(SortKey element, Answer answer) {
        values.read(element, (int) (place(element) >> Byte.SIZE), answer);
        if (values.type == ValueType.DECIMAL) {
            int scale = Values.MAX_SCALE - (int) (place(element) & 0xFF);
            WideInteger.shiftDigits(answer.digits, 0, Answer.WORDS, scale - answer.scale());
            answer.setExact(ValueType.DECIMAL, scale);
        }
    }

    private static long place(SortKey element) {
        return element.word(element.count - 1);
    }

    private int words(int orderWords, int valueWords) {
        return (byTime ? 1 : orderWords) + 2 + valueWords + 1;
    }
}
