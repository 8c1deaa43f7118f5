package io.weir.ring.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.weir.Counters;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Counters, read by another thread while a shard accepts one event and refuses its copy. */
public final class CounterStress {
    private CounterStress() {}

    private static Rig withAnEventAndItsCopyQueued() {
        // A step takes a quarter of the ring.
        Rig rig = new Rig(8, true);
        rig.offer(0, Rig.event(1));
        rig.offer(0, Rig.event(1));
        return rig;
    }

    @JCStressTest
    @Outcome(
            id = {"1, 1", "1, 2", "1, 3", "2, 2", "2, 3", "3, 3"},
            expect = ACCEPTABLE,
            desc = "Counts that the shard had reached, in order.")
    @Outcome(expect = FORBIDDEN, desc = "A count went back, or was never reached.")
    @State
    public static class NeverGoBack {
        private final Rig rig = withAnEventAndItsCopyQueued();

        @Actor
        public void shard() {
            rig.step();
        }

        @Actor
        public void reader(JJ_Result result) {
            Counters counters = rig.engine.counters();
            for (int reads = 0; reads < 20 && result.r1 == result.r2; reads++) {
                result.r1 = counters.offered();
                result.r2 = counters.offered();
            }
        }
    }

    @JCStressTest
    @Outcome(id = "3, 1", expect = ACCEPTABLE, desc = "Exact.")
    @Outcome(expect = FORBIDDEN, desc = "The flush returned before the counts could be seen.")
    @State
    public static class AreExactAfterAFlush {
        private final Rig rig = withAnEventAndItsCopyQueued();
        private volatile boolean flushed;

        @Actor
        public void shard() {
            while (!flushed) {
                rig.step();
            }
        }

        @Actor
        public void caller(JJ_Result result) {
            rig.flushWhileAnotherThreadSteps();
            result.r1 = rig.engine.counters().offered();
            result.r2 = rig.engine.counters().rows();
            flushed = true;
        }
    }
}
