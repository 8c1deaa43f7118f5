package io.weir.bench.lab;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Counts what a benchmark that takes it as an argument allocates, on every thread but the one that JMH steers from.
 * JMH's GC profiler counts that thread and the tear-down too, so it cannot tell a few bytes from none.
 */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class AllocationMeter {
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    /** JMH reports this for each iteration. */
    public long allocatedBytes;

    private long[] others = {};
    private long[] othersBefore = {};
    private long ownBefore;

    @Setup(Level.Iteration)
    public void start() {
        List<String> skipped = List.of("main", Thread.currentThread().getName());
        others = Arrays.stream(THREADS.getThreadInfo(THREADS.getAllThreadIds()))
                .filter(thread -> thread != null && !skipped.contains(thread.getThreadName()))
                .mapToLong(ThreadInfo::getThreadId)
                .toArray();
        othersBefore = THREADS.getThreadAllocatedBytes(others);
        ownBefore = THREADS.getCurrentThreadAllocatedBytes();
        if (ownBefore < 0) {
            throw new IllegalStateException("this JVM does not count allocated bytes");
        }
    }

    @TearDown(Level.Iteration)
    public void stop() {
        allocatedBytes = THREADS.getCurrentThreadAllocatedBytes() - ownBefore;
        long[] othersAfter = THREADS.getThreadAllocatedBytes(others);
        for (int i = 0; i < others.length; i++) {
            allocatedBytes += Math.max(0, othersAfter[i] - othersBefore[i]); // A thread that has ended reads -1.
        }
    }
}
