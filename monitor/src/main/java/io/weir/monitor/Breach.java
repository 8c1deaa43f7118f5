package io.weir.monitor;

import io.weir.monitor.internal.watch.Watch;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;

/** A contract that has just failed for as many periods in a row as it allows. Immutable. */
public final class Breach {
    private static final MathContext SHOWN = new MathContext(4);

    private final Watch.Failure failure;

    Breach(Watch.Failure failure) {
        this.failure = failure;
    }

    /** {@return the contract as it was written} */
    public String rule() {
        return failure.rule().text();
    }

    /** {@return the value in the period that made the breach, in the unit that the contract's limit is written in} */
    public double observed() {
        return failure.observed();
    }

    /** {@return how long the monitor had been watching when that period ended} */
    public Duration elapsed() {
        return Duration.ofNanos(failure.elapsedNs());
    }

    @Override
    public String toString() {
        String value = Double.isFinite(observed())
                ? new BigDecimal(observed()).round(SHOWN).stripTrailingZeros().toPlainString()
                : Double.toString(observed());
        return "the contract " + rule() + " was breached: " + value
                + failure.rule().unit() + " observed";
    }
}
