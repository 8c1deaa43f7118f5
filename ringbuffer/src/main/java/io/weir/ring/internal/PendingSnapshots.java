package io.weir.ring.internal;

import io.weir.internal.snapshot.SnapshotWriter;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The snapshots whose barriers are in the ring. A slot holds only a ticket, so the barrier of a caller that was
 * interrupted finds nothing, and never another caller's snapshot.
 */
final class PendingSnapshots {
    private final AtomicLong lastTicket = new AtomicLong();
    private final Map<Long, SnapshotWriter> writers = new ConcurrentHashMap<>();

    long add(SnapshotWriter writer) {
        long ticket = lastTicket.incrementAndGet();
        writers.put(ticket, writer);
        return ticket;
    }

    Optional<SnapshotWriter> find(long ticket) {
        return Optional.ofNullable(writers.get(ticket));
    }

    void remove(long ticket) {
        writers.remove(ticket);
    }
}
