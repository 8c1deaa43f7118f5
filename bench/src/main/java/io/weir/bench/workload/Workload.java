package io.weir.bench.workload;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.function.Supplier;

/** A stream, a plan and its batch answer. Implementations are records, because they travel to other JVMs as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface Workload {
    /** Generates the stream. */
    Tape tape();

    /** How many events it takes for the state to reach its steady size. */
    long fillEvents();

    /** A cap under which Weir never runs short of room. */
    long ampleCapBytes();

    /** The batch answer over the first events of the stream. */
    Checksum expected(long events);

    /** Starts Weir, with a new sink for each shard. */
    Contender weir(Deployment deployment, Supplier<? extends Sink> sinks);
}
