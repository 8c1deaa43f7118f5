package io.weir.bench.workload;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Names a contender and says how to open it.
 *
 * @param name what {@code --only} calls it
 * @param label what the results page calls it
 * @param deployment set for Weir
 * @param className set for all others: a {@link Contender} whose one public constructor takes the workload and a {@link
 *     Sink}. It is a name because the peers are not on the ordinary build's class path.
 */
public record Entrant(
        String name,
        String label,
        Role role,
        @Nullable Deployment deployment,
        @Nullable String className) {
    /** What a contender is compared as. */
    public enum Role {
        WEIR,
        PLAIN,
        HEAP_ENGINE,
        ROCKSDB_ENGINE,
        /** An empty engine, which only hands each event back as an unmatched row. */
        FLOOR
    }

    public static Entrant weir(String name, String label, Deployment deployment) {
        return new Entrant(name, label, Role.WEIR, deployment, null);
    }

    public static Entrant plain(Class<? extends Contender> type) {
        return new Entrant("plain", "plain Java", Role.PLAIN, null, type.getName());
    }

    /** A contender from {@code src/peers/java}, by its class's simple name. */
    public static Entrant peer(String name, String label, Role role, String simpleName) {
        return new Entrant(name, label, role, null, "io.weir.bench.peers." + simpleName);
    }

    public Contender open(Workload workload, Supplier<? extends Sink> sinks) {
        if (deployment != null) {
            return workload.weir(deployment, sinks);
        }
        try {
            return (Contender) Class.forName(className).getConstructors()[0].newInstance(workload, sinks.get());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot open " + label, e);
        }
    }
}
