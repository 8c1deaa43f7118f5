package io.weir.internal.engine;

import io.weir.Listener;
import io.weir.Plan;
import io.weir.Row;
import java.util.OptionalLong;

/**
 * Stands before the listener of a restored shard, until whose first progress it shows the calling thread where the shard
 * resumed. A chain's link must know that, and the caller's own listeners may lie between the two, so nothing but the thread
 * is sure to reach it.
 */
public final class ResumedListener<R extends Row> extends ForwardingListener<R> {
    private static final ThreadLocal<ResumedListener<?>> CALLING = new ThreadLocal<>();

    private final Plan<R> plan;
    private long resumedAt;
    private boolean hasProgressed;

    public ResumedListener(Plan<R> plan, Listener<R> listener) {
        super(listener);
        this.plan = plan;
    }

    /** The progress in the snapshot of the shard that is calling its listener now, if it was restored and runs this plan. */
    public static OptionalLong resumedAt(Plan<?> plan) {
        ResumedListener<?> calling = CALLING.get();
        return calling != null && calling.plan.settings().equals(plan.settings())
                ? OptionalLong.of(calling.resumedAt)
                : OptionalLong.empty();
    }

    public void resumeAt(long progress) {
        resumedAt = progress;
    }

    @Override
    public void onRow(R row) {
        if (hasProgressed) {
            listener.onRow(row);
            return;
        }
        ResumedListener<?> outer = CALLING.get();
        CALLING.set(this);
        try {
            listener.onRow(row);
        } finally {
            CALLING.set(outer);
        }
    }

    @Override
    public void onProgress(long time) {
        if (hasProgressed) {
            listener.onProgress(time);
            return;
        }
        hasProgressed = true;
        ResumedListener<?> outer = CALLING.get();
        CALLING.set(this);
        try {
            listener.onProgress(time);
        } finally {
            CALLING.set(outer);
        }
    }
}
