package io.weir.internal.aggregate;

import io.weir.Message;
import io.weir.ValueType;

/** A column's values, for quantiles and the distinct count. The summary is that count, if it is wanted. */
final class ColumnValues extends Multiset {
    final SortEncoding encoding;
    private final int column;
    private final SortKey neighbour = new SortKey();
    private boolean countsDistinct;

    private ColumnValues(Call call) {
        column = call.column();
        encoding = new SortEncoding(call.type());
    }

    static Holistic quantile(Call call) {
        ColumnValues values = shared(call);
        return call.holistics().add(values, new Quantile(values.encoding, call.fraction()));
    }

    static Holistic distinct(Call call) {
        ColumnValues values = shared(call);
        values.countsDistinct = true;
        return call.holistics().add(values, (elements, summary, answer) -> {
            WideInteger.set(answer.digits, 0, summary[0]);
            answer.setExact(ValueType.LONG, 0);
        });
    }

    private static ColumnValues shared(Call call) {
        return call.holistics().share(new ColumnValues(call), ColumnValues.class, call.column());
    }

    @Override
    public boolean encode(Message event, SortKey element) {
        if (!event.hasValue(column)) {
            return false;
        }
        encoding.appendByValue(event, column, element.clear());
        return true;
    }

    @Override
    public int mostWords(Message event) {
        return encoding.mostWords(event, column);
    }

    @Override
    public int usualWords(int textBytes) {
        return encoding.usualWords(textBytes);
    }

    @Override
    public boolean isPossible(SortKey element) {
        return encoding.end(element, 0) == element.count;
    }

    @Override
    public int summaryWords() {
        return countsDistinct ? 1 : 0;
    }

    @Override
    public void adjust(long[] summary, int sign, SortKey element, SortedElements others) {
        long atMost = others.countAtMost(element);
        if (atMost > 0) {
            others.select(atMost - 1, neighbour);
        }
        summary[0] += atMost > 0 && element.compareWith(neighbour) == 0 ? 0 : sign;
    }
}
