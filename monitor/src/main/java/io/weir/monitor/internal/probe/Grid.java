package io.weir.monitor.internal.probe;

import io.weir.Window;

/** Numbers the windows of a tumbling or sliding plan. */
final class Grid {
    private Grid() {}

    /** The first window that ends after a time. */
    static long firstHolding(Window plan, long time) {
        return lastHolding(plan, time - plan.size()) + 1;
    }

    /** The last window that starts by a time. */
    static long lastHolding(Window plan, long time) {
        return Math.floorDiv(time - phase(plan), plan.slide());
    }

    static long start(Window plan, long number) {
        return phase(plan) + number * plan.slide();
    }

    static long end(Window plan, long number) {
        return start(plan, number) + plan.size();
    }

    private static long phase(Window plan) {
        return Math.floorMod(plan.offset(), plan.slide());
    }
}
