package io.weir.ring.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.InsufficientCapacityException;
import com.lmax.disruptor.MultiProducerSequencer;
import com.lmax.disruptor.SingleProducerSequencer;
import io.weir.Message;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A message that races with a close is delivered exactly if its sender is given a position. */
public final class CloseStress {
    private CloseStress() {}

    /** Reports whether the sender got a position, and whether the message was delivered. */
    @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "Taken and delivered.")
    @Outcome(id = "false, false", expect = ACCEPTABLE, desc = "Turned away.")
    @Outcome(id = "true, false", expect = FORBIDDEN, desc = "Taken and lost.")
    @Outcome(id = "false, true", expect = FORBIDDEN, desc = "Turned away and delivered.")
    abstract static class Race {
        final Message event = Rig.event(7);
    }

    @JCStressTest
    @State
    public static class AgainstASingleProducer extends Race {
        private final Rig rig = new Rig(4, true);

        @Actor
        public void sender(ZZ_Result result) {
            result.r1 = rig.offer(0, event) > 0;
        }

        @Actor
        public void closer(ZZ_Result result) {
            rig.close();
            result.r2 = rig.wholeRows == 1;
        }
    }

    @JCStressTest
    @State
    public static class AgainstOneOfManyProducers extends Race {
        private final Rig rig = new Rig(4, false);

        @Actor
        public void sender(ZZ_Result result) {
            result.r1 = rig.offer(0, event) > 0;
        }

        @Actor
        public void closer(ZZ_Result result) {
            rig.close();
            result.r2 = rig.wholeRows == 1;
        }
    }

    /** Only the few instructions that race, so that they meet far more often than inside a whole engine. */
    @JCStressTest
    @State
    public static class AgainstASingleProducersClaim extends Race {
        private final SingleProducerSequencer sequencer = new SingleProducerSequencer(1, new BusySpinWaitStrategy());
        private final Lifecycle lifecycle = new Lifecycle(sequencer, true);

        @Actor
        public void sender(ZZ_Result result) {
            if (lifecycle.isOpen()) {
                lifecycle.noteClaim(0);
                sequencer.publish(0);
                result.r1 = lifecycle.outcome(0) > 0;
            }
        }

        @Actor
        public void closer() {
            lifecycle.close();
        }

        @Arbiter
        public void end(ZZ_Result result) {
            result.r2 = lifecycle.endsAt(0);
        }
    }

    /** The same few instructions with several producers, where only the claim orders the sender's look at the state. */
    @JCStressTest
    @State
    public static class AgainstAClaim extends Race {
        private final MultiProducerSequencer sequencer = new MultiProducerSequencer(1, new BusySpinWaitStrategy());
        private final Lifecycle lifecycle = new Lifecycle(sequencer, false);

        @Actor
        public void sender(ZZ_Result result) {
            if (lifecycle.isOpen()) {
                try {
                    result.r1 = lifecycle.outcome(sequencer.tryNext()) > 0;
                } catch (InsufficientCapacityException e) {
                    throw new IllegalStateException("nobody else claims", e);
                }
            }
        }

        @Actor
        public void closer() {
            lifecycle.close();
        }

        @Arbiter
        public void end(ZZ_Result result) {
            result.r2 = lifecycle.endsAt(0);
        }
    }
}
