package io.weir.chain;

import io.weir.Engine;
import io.weir.EngineFailedException;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Op;
import io.weir.Orphan;
import io.weir.Refusal;
import io.weir.Row;
import io.weir.Source;
import java.util.Map;

/** The listener of one upstream shard, and the only user of one downstream source. */
final class Link<R extends Row> implements Listener<R> {
    private final Engine downstream;
    private final Source source;
    private final Runnable checkAllLinked;
    private final RowMapper<? super R> mapper;
    private final Listener<R> observer;
    private final Message event = new Message();
    private final Message control = new Message();
    private boolean hasProgressed;

    Link(Engine downstream, Source source, Runnable checkAllLinked, RowMapper<? super R> mapper, Listener<R> observer) {
        this.downstream = downstream;
        this.source = source;
        this.checkAllLinked = checkAllLinked;
        this.mapper = mapper;
        this.observer = observer;
    }

    @Override
    public void onRow(R row) {
        observer.onRow(row);
        Changelog.describe(row, event);
        if (mapper.map(row, event)) {
            send(event);
        }
    }

    @Override
    public void onProgress(long time) {
        if (!hasProgressed) {
            checkAllLinked.run();
            hasProgressed = true;
        }
        observer.onProgress(time);
        send(control.op(time == Long.MAX_VALUE ? Op.FINISH : Op.ADVANCE).time(time));
    }

    @Override
    public void onRefusal(Refusal refusal) {
        observer.onRefusal(refusal);
    }

    @Override
    public void onOrphan(Orphan orphan) {
        observer.onOrphan(orphan);
    }

    @Override
    public void onMark(long mark) {
        observer.onMark(mark);
    }

    @Override
    public void onSnapshot(Map<String, String> offsets) {
        observer.onSnapshot(offsets);
    }

    @Override
    public void onDegrade(int level) {
        observer.onDegrade(level);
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
