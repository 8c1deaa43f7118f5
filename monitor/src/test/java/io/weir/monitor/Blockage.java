package io.weir.monitor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Holds up whoever runs it, until it is closed. */
final class Blockage implements Runnable, AutoCloseable {
    private final CompletableFuture<Void> entered = new CompletableFuture<>();
    private final CompletableFuture<Void> cleared = new CompletableFuture<>();

    @Override
    public void run() {
        entered.complete(null);
        cleared.join();
    }

    void awaitVictim() throws Exception {
        entered.get(60, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        cleared.complete(null);
    }
}
