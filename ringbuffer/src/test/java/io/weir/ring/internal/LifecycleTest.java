package io.weir.ring.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.SingleProducerSequencer;
import io.weir.Source;
import org.junit.jupiter.api.Test;

/** A close at each point of a single producer's send. */
class LifecycleTest {
    private final SingleProducerSequencer sequencer = new SingleProducerSequencer(4, new BusySpinWaitStrategy());
    private final Lifecycle lifecycle = new Lifecycle(sequencer, true);

    @Test
    void aMessageClaimedBeforeTheCloseIsReadOnceItIsPublished() {
        lifecycle.noteClaim(0);
        lifecycle.close();
        assertEquals(-1, lifecycle.readLimit());
        assertFalse(lifecycle.endsAt(-1));

        sequencer.publish(0);
        assertEquals(1, lifecycle.outcome(0));
        assertEquals(0, lifecycle.readLimit());
        assertTrue(lifecycle.endsAt(0));
    }

    @Test
    void aMessageClaimedAfterTheCloseIsNeverRead() {
        lifecycle.close();
        lifecycle.noteClaim(0);
        sequencer.publish(0);
        assertEquals(Source.CLOSED, lifecycle.outcome(0));
        assertEquals(-1, lifecycle.readLimit());
        assertTrue(lifecycle.endsAt(-1));
    }
}
