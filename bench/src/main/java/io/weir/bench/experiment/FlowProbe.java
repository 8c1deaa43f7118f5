package io.weir.bench.experiment;

import io.weir.Engine;
import io.weir.EngineBuilder;
import io.weir.FlowControl;
import io.weir.JoinRow;
import io.weir.Listener;
import io.weir.OverloadPolicy;
import io.weir.RateLimit;
import io.weir.bench.join.JoinWorkload;
import io.weir.bench.join.WeirJoin;
import io.weir.bench.lab.Probe;
import io.weir.bench.workload.Checksum;
import io.weir.bench.workload.Tape;
import io.weir.local.LocalEngine;
import io.weir.ring.RingEngine;
import io.weir.trace.TraceRecorder;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** Feeds three engines in turns, so that a change in the machine's speed meets them all alike. */
record FlowProbe(Mode mode, int turns) implements Probe<FlowProbe.Result> {
    private static final JoinWorkload WORKLOAD = JoinWorkload.TICKS;
    private static final int BURST = 200_000;
    private static final int WARM_UP_TURNS = 15;

    enum Mode {
        CALLER("caller's thread"),
        SINGLE("ring, single producer"),
        SHARED("ring, any producer");

        final String label;

        Mode(String label) {
            this.label = label;
        }
    }

    /** The last two are shares of the first. */
    record Result(double bareRate, double controlled, double recording) {}

    @Override
    public Result run() throws IOException {
        Tape tape = WORKLOAD.tape();
        double[] bareRates = new double[turns];
        double[] controlled = new double[turns];
        double[] recording = new double[turns];
        try (TraceRecorder recorder = TraceRecorder.to(OutputStream.nullOutputStream(), WORKLOAD.plan());
                Runner bare = new Runner(mode, builder -> {});
                Runner gated = new Runner(mode, builder -> builder.flowControl(everything()));
                Runner tapped = new Runner(mode, builder -> builder.tap(recorder))) {
            for (int turn = -WARM_UP_TURNS; turn < turns; turn++) {
                int slot = Math.max(turn, 0);
                bareRates[slot] = bare.burst(tape);
                controlled[slot] = gated.burst(tape) / bareRates[slot];
                recording[slot] = tapped.burst(tape) / bareRates[slot];
            }
            Checksum expected = WORKLOAD.expected(bare.sent);
            List.of(bare, gated, tapped).forEach(runner -> runner.verify(expected));
        }
        Median median = new Median();
        return new Result(median.evaluate(bareRates), median.evaluate(controlled), median.evaluate(recording));
    }

    /** A heartbeat would add nothing to the path of an event that the timeout has not. */
    private FlowControl everything() {
        FlowControl.Builder flow = FlowControl.builder()
                .holdBack(WORKLOAD.maxDelay())
                .rateLimit(RateLimit.of(1e9, 1_000_000))
                .idleTimeout(Duration.ofMinutes(1));
        return (mode == Mode.CALLER ? flow : flow.overload(OverloadPolicy.REJECT, Duration.ofMinutes(1))).build();
    }

    private static final class Runner implements AutoCloseable {
        private final Checksum.Fold fold = new Checksum.Fold();
        private final Engine engine;
        private final WeirJoin join;
        private long sent;

        Runner(Mode mode, Consumer<EngineBuilder<?>> settings) {
            Listener<JoinRow> listener = row -> WeirJoin.deliver(row, fold);
            if (mode == Mode.CALLER) {
                LocalEngine.Builder<JoinRow> builder = LocalEngine.builder(WORKLOAD.plan());
                settings.accept(builder);
                engine = builder.start(listener);
            } else {
                RingEngine.Builder<JoinRow> builder = RingEngine.builder(WORKLOAD.plan());
                settings.accept(mode == Mode.SINGLE ? builder.singleProducer() : builder);
                engine = builder.start(shard -> listener);
            }
            join = new WeirJoin(engine, WORKLOAD.payloadBytes());
        }

        /** Returns events a second. */
        double burst(Tape tape) {
            long startNs = System.nanoTime();
            tape.send(sent, sent + BURST, join);
            engine.tick();
            join.flush();
            sent += BURST;
            return BURST * 1e9 / (System.nanoTime() - startNs);
        }

        void verify(Checksum expected) {
            join.finish();
            fold.checksum().verify(expected, "Weir");
        }

        @Override
        public void close() {
            join.close();
        }
    }
}
