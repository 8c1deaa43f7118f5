package io.weir.bench.lab;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.LongConsumer;

/** Short passes until the compiler is quiet. Until then the code is slower, and any other thread takes its core. */
public final class WarmUp {
    private static final long ROUND_MILLIS = 250;

    /** So that the start and the end of a pass are compiled too. */
    private static final int LEAST_ROUNDS = 3;

    private static final int MOST_ROUNDS = 60;

    /** The compiler's time is counted when a method is done, and one can take over a second. */
    private static final int QUIET_ROUNDS = 6;

    private static final long QUIET_MILLIS = 10;

    private WarmUp() {}

    /**
     * Takes at most three times as long as the run that follows.
     *
     * @param pass makes a pass of so many milliseconds
     */
    public static void before(long runMillis, LongConsumer pass) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long most = Math.max(LEAST_ROUNDS, Math.min(MOST_ROUNDS, 3 * runMillis / ROUND_MILLIS));
        for (int round = 0, quiet = 0; round < most && quiet < QUIET_ROUNDS; round++) {
            long beforeMillis = compiler.getTotalCompilationTime();
            pass.accept(ROUND_MILLIS);
            quiet = compiler.getTotalCompilationTime() - beforeMillis < QUIET_MILLIS ? quiet + 1 : 0;
        }
    }
}
