package io.weir.spill;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The thread that adds blocks to one store ahead of need. The shard says how many it wants, and waits only for those
 * that it needs now. Neither allocates on the shard's thread, and neither gives way to an interrupt.
 */
final class Grower implements AutoCloseable {
    private final BlockMaps maps;

    private long[] addresses = new long[16];
    private int ready;
    private long wanted;
    private long needed;

    /** Growing ahead has failed. That harms nobody yet, so it is tried again when a block is needed. */
    private boolean setBack;

    private boolean usingMaps;
    private boolean closed;
    private @Nullable Throwable failure;

    private Grower(BlockMaps maps) {
        this.maps = maps;
    }

    static Grower start(BlockMaps maps) {
        Grower grower = new Grower(maps);
        Thread thread = new Thread(grower::run, "weir-spill-grower");
        thread.setDaemon(true);
        thread.start();
        return grower;
    }

    synchronized void want(long blocks) {
        wanted = Math.max(wanted, Math.min(blocks, maps.blockLimit()));
        notifyAll();
    }

    /** Waits until there are this many blocks, and returns how many there are. */
    synchronized int await(long blocks) {
        needed = blocks;
        want(blocks);
        boolean interrupted = false;
        while (ready < blocks && failure == null && !closed) {
            interrupted |= pause();
        }
        restore(interrupted);
        if (closed) {
            throw new IllegalStateException("the spill is closed");
        }
        if (ready < blocks && failure != null) {
            throw maps.failure(failure);
        }
        return ready;
    }

    /** The addresses of at least the blocks that {@link #await} last counted. */
    synchronized long[] addresses() {
        return addresses;
    }

    /** Frees the maps. It does not wait for Chronicle to load, which touches no file. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
        boolean interrupted = Thread.interrupted();
        while (usingMaps) {
            interrupted |= pause();
        }
        try {
            maps.close();
        } finally {
            restore(interrupted);
        }
    }

    private void run() {
        try {
            if (awaitDemand()) {
                BlockMaps.loadChronicle();
            }
            while (takeMaps()) {
                grow();
            }
        } catch (Throwable cause) {
            fail(cause);
        }
    }

    private void grow() {
        try {
            added(maps.addBlock());
        } catch (RuntimeException e) {
            if (!setBackUnlessNeeded()) {
                throw e;
            }
        }
    }

    private synchronized boolean awaitDemand() {
        while (!closed && ready >= (setBack ? needed : wanted)) {
            pause();
        }
        return !closed;
    }

    private synchronized boolean takeMaps() {
        usingMaps = awaitDemand();
        return usingMaps;
    }

    private synchronized void added(long address) {
        if (ready == addresses.length) {
            addresses = Arrays.copyOf(addresses, 2 * ready);
        }
        addresses[ready++] = address;
        setBack = false;
        releaseMaps();
    }

    private synchronized boolean setBackUnlessNeeded() {
        setBack = ready >= needed;
        releaseMaps();
        return setBack;
    }

    private synchronized void fail(Throwable cause) {
        failure = cause;
        releaseMaps();
    }

    private synchronized void releaseMaps() {
        usingMaps = false;
        notifyAll();
    }

    /** Waits for a change, and returns whether it was interrupted. */
    @SuppressWarnings("WaitNotInLoop") // Every caller loops.
    private synchronized boolean pause() {
        try {
            wait();
            return false;
        } catch (InterruptedException e) {
            return true;
        }
    }

    private static void restore(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
