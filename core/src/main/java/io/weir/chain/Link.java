package io.weir.chain;

import io.weir.Engine;
import io.weir.EngineFailedException;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Op;
import io.weir.Row;
import io.weir.Source;
import io.weir.internal.engine.ForwardingListener;
import io.weir.internal.engine.ResumedListener;
import io.weir.internal.engine.SourceBase;
import io.weir.internal.plan.Definition;

/** The listener of one upstream shard, and the only user of one downstream source. */
final class Link<R extends Row> extends ForwardingListener<R> {
    private final Definition<R> upstream;
    private final Engine downstream;
    private final Source source;
    private final Runnable checkAllLinked;
    private final RowMapper<? super R> mapper;
    private final Message event = new Message();
    private final Message control = new Message();
    private boolean hasResumed;
    private boolean hasProgressed;

    Link(
            Definition<R> upstream,
            Engine downstream,
            Source source,
            Runnable checkAllLinked,
            RowMapper<? super R> mapper,
            Listener<R> observer) {
        super(observer);
        this.upstream = upstream;
        this.downstream = downstream;
        this.source = source;
        this.checkAllLinked = checkAllLinked;
        this.mapper = mapper;
    }

    @Override
    public void onRow(R row) {
        resume();
        listener.onRow(row);
        Changelog.describe(upstream, row, event);
        if (mapper.map(row, event)) {
            send(event);
        }
    }

    @Override
    public void onProgress(long time) {
        if (!hasProgressed) {
            resume();
            checkAllLinked.run();
            hasProgressed = true;
        }
        listener.onProgress(time);
        if (time != Long.MAX_VALUE) {
            send(control.op(Op.ADVANCE).time(time));
        } else if (!(source instanceof SourceBase own && own.isFinished())) {
            // A pair that was restored after its end has finished already, and only says so again.
            send(control.op(Op.FINISH));
        }
    }

    private void resume() {
        if (!hasResumed) {
            hasResumed = true;
            ResumedListener.resumedAt(upstream.plan()).ifPresent(this::checkRestored);
        }
    }

    /** Each snapshot first does all due work, so in a matching pair the source stands exactly at the progress. */
    private void checkRestored(long progress) {
        long received =
                source instanceof SourceBase own ? own.restoredWatermark().orElse(progress) : progress;
        if (received != progress) {
            throw new IllegalStateException("the chain's engines were restored from different points: the upstream"
                    + " snapshot was taken at " + describe(progress) + " and the downstream one at "
                    + describe(received)
                    + ", so rows would be " + (progress > received ? "lost" : "sent twice")
                    + "; restore two snapshots that were taken together");
        }
    }

    private static String describe(long progress) {
        return progress == Long.MIN_VALUE
                ? "the start"
                : progress == Long.MAX_VALUE ? "the end" : "progress " + progress;
    }

    private void send(Message message) {
        try {
            synchronized (downstream) {
                long result = source.put(message);
                if (result == Source.FAILED) {
                    // It throws the cause.
                    downstream.flush();
                }
                if (result == Source.CLOSED) {
                    throw new IllegalStateException("the downstream engine is closed: close the upstream one first");
                }
                if (result < 0) {
                    throw new IllegalStateException(
                            "the downstream engine's flow control turned a row away, and a chain"
                                    + " has nowhere to keep it: hold back or reject events at the upstream engine instead");
                }
            }
        } catch (EngineFailedException e) {
            throw new IllegalStateException("the downstream engine has failed: " + e.getCause(), e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while waiting for the downstream engine", e);
        }
    }
}
