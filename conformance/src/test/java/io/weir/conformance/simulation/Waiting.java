package io.weir.conformance.simulation;

import org.agrona.concurrent.IdleStrategy;

/** Makes every wait of the engine a tick of the schedule. */
final class Waiting implements IdleStrategy, AutoCloseable {
    private Schedule schedule;

    Waiting(Schedule schedule) {
        this.schedule = schedule;
    }

    @Override
    public void idle() {
        schedule.tick();
    }

    @Override
    public void idle(int workCount) {
        idle();
    }

    @Override
    public void reset() {}

    /** The ring keeps this in a thread-local, from where the schedule would keep the ring alive. */
    @Override
    public void close() {
        schedule = null;
    }
}
