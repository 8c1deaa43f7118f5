package io.weir.internal.store;

/** The threads that work for a shard. */
public final class Background {
    private Background() {}

    public static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    /**
     * Called between pieces of work. When cores are few, such a thread may have been put on a shard's, and would keep
     * it for a whole time slice of several milliseconds.
     */
    @SuppressWarnings("ThreadPriorityCheck") // The yield only offers the core; nothing depends on it.
    public static void giveWay() {
        Thread.yield();
    }
}
