package io.weir.internal.window;

/** Final windows that do not overlap: a slice is a window. */
class FinalTumbling extends FinalWindows {
    FinalTumbling(Parts parts) {
        super(parts);
    }

    @Override
    final void prepare(long key) {}

    @Override
    public boolean settle(long key, long frontier) {
        while (slices.first(key)) {
            long end = grid.firstEnd(slices.time());
            if (end > frontier || !budget.remains() || !coalesce(key)) {
                agenda.sealBy(key, end - 1);
                return true;
            }
            slices.remove(key);
            rows.send(1, key, end - grid.size, end, slice);
            budget.spend(1);
        }
        return false;
    }
}
