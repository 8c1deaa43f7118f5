package io.weir.cli.checkpoint;

import org.jspecify.annotations.Nullable;

/**
 * When the next checkpoint is due. Each writes all of the state, so if that keeps growing, a fixed number of rows
 * between them makes a run quadratic. Unless the user has fixed it, slow checkpoints are therefore spaced out.
 */
final class Pace {
    private static final long DEFAULT_ROWS = 1_000_000;
    private static final int WORK_FOR_EACH_PAUSE = 9;

    private final @Nullable Long every;
    private long notBeforeNs = System.nanoTime();

    Pace(@Nullable Long every) {
        this.every = every;
    }

    /** {@return the number of rows at which to ask next} */
    long after(long rows) {
        long step = every == null ? DEFAULT_ROWS : every;
        return rows - rows % step + step;
    }

    boolean allows(long nowNs) {
        return every != null || nowNs - notBeforeNs >= 0;
    }

    void paused(long fromNs, long untilNs) {
        notBeforeNs = untilNs + WORK_FOR_EACH_PAUSE * (untilNs - fromNs);
    }
}
