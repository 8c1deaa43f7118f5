package io.weir.bench.join;

import io.weir.bench.workload.Checksum;

/** Runs a join as a whole Flink job. The implementation is among the peers, off the ordinary build's class path. */
public interface JobRunner extends AutoCloseable {
    /** What stands between the job's shuffle and its sink. */
    enum Operator {
        WEIR,
        INTERVAL_JOIN,
        /** Hands each event on as an unmatched row. */
        EMPTY
    }

    /** The first events of a workload, of which the first {@code untimed} warm the JVM and fill the state. */
    record Job(Operator operator, JoinWorkload workload, long untimed, long events) {}

    /** What a job gave. */
    record Result(double eventsPerSecond, Checksum checksum) {}

    Result run(Job job) throws Exception;

    @Override
    void close();
}
