package io.weir.ring.internal;

import io.weir.Message;
import io.weir.Plan;
import io.weir.internal.engine.SourceBase;
import org.jspecify.annotations.Nullable;

/** A source that copies its messages into the ring. */
final class RingSource extends SourceBase {
    private final Ring ring;
    private final ShardThreads threads;
    private final int shards;

    /** The last sender, known not to be a shard's thread. */
    private @Nullable Thread sender;

    RingSource(Plan<?> plan, int number, Ring ring, ShardThreads threads, int shards) {
        super(plan, number);
        this.ring = ring;
        this.threads = threads;
        this.shards = shards;
    }

    @Override
    public long offer(Message message) {
        return maySend()
                ? noted(message, ring.offer(checkedTag(message), message))
                : ring.lifecycle().code();
    }

    @Override
    public long put(Message message) throws InterruptedException {
        return maySend()
                ? noted(message, ring.put(checkedTag(message), message))
                : ring.lifecycle().code();
    }

    private boolean maySend() {
        if (Thread.currentThread() != sender) {
            threads.refuseListener();

            sender = Thread.currentThread();
        }
        return ring.lifecycle().isOpen();
    }

    private long checkedTag(Message message) {
        check(message);
        return ring.codec().tagOf(message, number(), shards);
    }

    private long noted(Message message, long result) {
        if (result > 0) {
            sent(message);
        }
        return result;
    }
}
