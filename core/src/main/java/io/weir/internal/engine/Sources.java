package io.weir.internal.engine;

import io.weir.Plan;
import io.weir.Side;
import java.util.Objects;

/** Numbers a plan's sources through, the left input's first. */
public final class Sources {
    private final int left;
    private final int right;

    public Sources(Plan<?> plan) {
        left = plan.sources(Side.LEFT);
        right = plan.sources(Side.RIGHT);
    }

    public int count() {
        return left + right;
    }

    public int number(Side side, int index) {
        int count = Objects.requireNonNull(side, "side") == Side.LEFT ? left : right;
        if (index < 0 || index >= count) {
            throw new IllegalArgumentException(
                    "there is no source " + index + ": the plan's " + side + " input has " + count);
        }
        return side == Side.LEFT ? index : left + index;
    }

    public int number(int index) {
        if (right > 0) {
            throw new IllegalArgumentException("a join has two inputs: name the side of the source");
        }
        return number(Side.LEFT, index);
    }
}
