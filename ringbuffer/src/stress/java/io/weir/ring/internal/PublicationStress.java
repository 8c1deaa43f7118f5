package io.weir.ring.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.weir.Message;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;

/** A shard sees a message whole or not at all, and sees it once. */
public final class PublicationStress {
    private PublicationStress() {}

    /** Reports the rows that the racing step made, and the whole and torn rows in the end. */
    @Outcome(id = "0, 1, 0", expect = ACCEPTABLE, desc = "The step came first.")
    @Outcome(id = "1, 1, 0", expect = ACCEPTABLE, desc = "The offer came first.")
    @Outcome(expect = FORBIDDEN, desc = "The message was torn, lost or read twice.")
    abstract static class OfferAgainstStep {
        private final Message event = Rig.event(7);
        private final Rig rig;

        OfferAgainstStep(boolean singleProducer) {
            rig = new Rig(Rig.MANY_SLOTS, singleProducer);
        }

        void offer() {
            rig.offer(0, event);
        }

        void step(III_Result result) {
            // Polls for about as long as an offer takes, to be reading at the moment of publication.
            for (int polls = 0; polls < 50 && rig.step() == 0; polls++) {}
            result.r1 = rig.wholeRows;
        }

        void count(III_Result result) {
            rig.drain();
            result.r2 = rig.wholeRows;
            result.r3 = rig.tornRows;
        }
    }

    @JCStressTest
    @State
    public static class FromASingleProducer extends OfferAgainstStep {
        public FromASingleProducer() {
            super(true);
        }

        @Actor
        public void sender() {
            offer();
        }

        @Actor
        public void shard(III_Result result) {
            step(result);
        }

        @Arbiter
        public void end(III_Result result) {
            count(result);
        }
    }

    @JCStressTest
    @State
    public static class FromOneOfManyProducers extends OfferAgainstStep {
        public FromOneOfManyProducers() {
            super(false);
        }

        @Actor
        public void sender() {
            offer();
        }

        @Actor
        public void shard(III_Result result) {
            step(result);
        }

        @Arbiter
        public void end(III_Result result) {
            count(result);
        }
    }

    @JCStressTest
    @Outcome(id = "-1, 2, 0", expect = ACCEPTABLE, desc = "The first source claimed first.")
    @Outcome(id = "1, 2, 0", expect = ACCEPTABLE, desc = "The second source claimed first.")
    @Outcome(expect = FORBIDDEN, desc = "They shared slots.")
    @State
    public static class FromTwoProducersAtOnce {
        private final Rig rig = new Rig(Rig.MANY_SLOTS, false);
        private final Message one = Rig.event(1);
        private final Message other = Rig.event(2);
        private long firstPosition;
        private long secondPosition;

        @Actor
        public void first() {
            firstPosition = rig.offer(0, one);
        }

        @Actor
        public void second() {
            secondPosition = rig.offer(1, other);
        }

        @Arbiter
        public void end(III_Result result) {
            rig.drain();
            result.r1 = Long.signum(firstPosition - secondPosition);
            result.r2 = rig.wholeRows;
            result.r3 = rig.tornRows;
        }
    }

    @JCStressTest
    @Outcome(id = "0, 1, 0", expect = ACCEPTABLE, desc = "The slot was still in use.")
    @Outcome(id = "1, 2, 0", expect = ACCEPTABLE, desc = "The slot had been freed.")
    @Outcome(expect = FORBIDDEN, desc = "A slot was overwritten while the shard read it.")
    @State
    public static class IntoASlotThatIsBeingRead {
        private final Rig rig = new Rig(1, true);
        private final Message next = Rig.event(2);

        public IntoASlotThatIsBeingRead() {
            rig.offer(0, Rig.event(1));
        }

        @Actor
        public void sender(III_Result result) {
            for (int tries = 0; tries < 50 && result.r1 == 0; tries++) {
                result.r1 = rig.offer(0, next) > 0 ? 1 : 0;
            }
        }

        @Actor
        public void shard() {
            rig.step();
        }

        @Arbiter
        public void end(III_Result result) {
            rig.drain();
            result.r2 = rig.wholeRows;
            result.r3 = rig.tornRows;
        }
    }
}
