package io.weir.conformance.simulation;

import io.weir.Engine;
import io.weir.Source;
import io.weir.conformance.harness.Driver;
import io.weir.conformance.trace.Step;
import java.util.List;

/** The application's side of one life: sends the trace's messages in order, from some step on. */
final class Sender {
    private final List<Step> steps;
    private final Driver driver;
    private final Engine engine;
    private final Audience<?> audience;
    private final boolean canFill;
    private int position;
    private long judged;
    private long backPressured;
    private boolean turnedAway;

    Sender(List<Step> steps, int from, Driver driver, Engine engine, Audience<?> audience, boolean canFill) {
        this.steps = steps;
        this.driver = driver;
        this.engine = engine;
        this.audience = audience;
        this.canFill = canFill;
        for (; position < from; position++) {
            // The driver has to see which sources have finished.
            Source unused = driver.source(engine, next());
            judged += next().kind().isJudged() ? 1 : 0;
        }
    }

    int position() {
        return position;
    }

    /** The messages since the start of the trace that must get a verdict. */
    long judged() {
        return judged;
    }

    long backPressured() {
        return backPressured;
    }

    /** Whether a source has said that the engine failed or closed. */
    boolean wasTurnedAway() {
        return turnedAway;
    }

    boolean isDone() {
        return position == steps.size();
    }

    boolean isAtFlush() {
        return next().kind() == Step.Kind.FLUSH;
    }

    void passFlush() {
        position++;
    }

    /** Whether an equal message may be in flight, so that nobody could tell which of the two was refused as full. */
    boolean mustWaitForVerdicts() {
        return canFill && audience.hasSent(next());
    }

    /** Offers the next message if that needs no waiting, and returns how many were taken. */
    int offer() {
        if (turnedAway || isDone() || isAtFlush() || mustWaitForVerdicts()) {
            return 0;
        }
        return note(driver.source(engine, next()).offer(driver.message(next())));
    }

    void put() throws InterruptedException {
        note(driver.source(engine, next()).put(driver.message(next())));
    }

    private int note(long result) {
        if (result == Source.BACK_PRESSURED) {
            backPressured++;
            return 0;
        }
        if (result <= 0) {
            turnedAway = true;
            return 0;
        }
        audience.sending(position, next());
        judged += next().kind().isJudged() ? 1 : 0;
        position++;
        return 1;
    }

    private Step next() {
        return steps.get(position);
    }
}
