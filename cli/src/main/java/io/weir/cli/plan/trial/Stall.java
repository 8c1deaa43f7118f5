package io.weir.cli.plan.trial;

import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import java.io.IOException;

/** Silences one source from a quarter of the way through a recording, and sees how fast the state grows. */
public final class Stall extends StateWatch {
    private final int silent;
    private final long from;
    private long startBytes;
    private long startTime;

    private Stall(Clocks clocks, int silent, long from) {
        super(clocks);
        this.silent = silent;
        this.from = from;
    }

    /** {@return the bytes by which the state grows in a tick of event time} */
    public static double growth(Runner runner, Plan<?> plan, Clocks clocks, int source)
            throws IOException, InterruptedException {
        Stall stall = new Stall(clocks, source, runner.recording().messages() / 4);
        runner.run("a stalled source", plan, stall);
        long span = stall.startTime == Long.MIN_VALUE ? 0 : Spread.past(stall.now, stall.startTime);
        return span == 0 ? 0 : (double) (stall.peakBytes() - stall.startBytes) / (double) span;
    }

    @Override
    public boolean before(int source, Message message) {
        super.before(source, message);
        if (messages <= from + 1) {
            startBytes = peakBytes();
            startTime = now;
        }
        // A source that said that it was idle or finished would hold nobody back.
        boolean bowsOut = message.op() == Op.FINISH || (source == silent && message.op() == Op.IDLE);
        return !bowsOut && (source != silent || messages <= from);
    }
}
