package io.weir.conformance.snapshot;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Engine;
import io.weir.Source;
import io.weir.conformance.harness.Adapter;
import io.weir.conformance.harness.Driver;
import io.weir.conformance.harness.Recorder;
import io.weir.conformance.trace.Step;
import io.weir.conformance.trace.Trace;

/** Sends a stretch of a trace, without its flushes, to an engine that has had all before it. */
record Playback(Adapter<?> adapter, Trace trace, Engine engine, Recorder<?> recorder) {
    void send(int from, int to) throws InterruptedException {
        Driver driver = new Driver(adapter);
        for (int index = 0; index < to; index++) {
            Step step = trace.steps().get(index);
            Source source = driver.source(engine, step);
            if (index >= from && step.kind() != Step.Kind.FLUSH) {
                recorder.sending(index, step);
                assertTrue(source.put(driver.message(step)) > 0, "step " + index);
            }
        }
    }
}
