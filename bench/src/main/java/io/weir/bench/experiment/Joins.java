package io.weir.bench.experiment;

import io.weir.Join;
import io.weir.bench.join.JoinWorkload;
import io.weir.bench.join.PlainAsOfJoin;
import io.weir.bench.join.PlainJoin;
import io.weir.bench.lab.Cap;
import io.weir.bench.lab.Lab;
import io.weir.bench.lab.Settings;
import io.weir.bench.report.Figures;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Entrant;
import io.weir.bench.workload.Entrant.Role;
import io.weir.bench.workload.Workload;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the join experiments share: their rivals, and how flags change them. */
final class Joins {
    static final List<Entrant> ROCKSDB_PEERS = List.of(
            Entrant.peer("flink-rocksdb", "Flink operator, RocksDB", Role.ROCKSDB_ENGINE, "FlinkJoin$OnRocksDb"),
            Entrant.peer("kafka", "Kafka Streams, RocksDB", Role.ROCKSDB_ENGINE, "KafkaStreamsJoin"));

    private static final List<Entrant> HEAP_RIVALS = List.of(
            Entrant.plain(PlainJoin.class),
            Entrant.peer("flink", "Flink operator, heap", Role.HEAP_ENGINE, "FlinkJoin$OnHeap"),
            Entrant.peer("esper", "Esper", Role.HEAP_ENGINE, "EsperJoin"));

    private Joins() {}

    static List<Entrant> rivals(JoinWorkload workload) {
        return switch (workload.kind()) {
            case INNER ->
                Stream.concat(HEAP_RIVALS.stream(), ROCKSDB_PEERS.stream()).toList();
            case INNER_FINAL, ORDERS -> List.of(Entrant.plain(PlainJoin.class));
            case AS_OF -> List.of(Entrant.plain(PlainAsOfJoin.class));
        };
    }

    /** The flags that {@link #shaped} reads, and some more. */
    static Set<String> shapeFlagsAnd(String... more) {
        return Stream.concat(Stream.of("--keys", "--disorder", "--payload"), Stream.of(more))
                .collect(Collectors.toSet());
    }

    static JoinWorkload shaped(JoinWorkload usual, Settings flags) {
        return usual.reshaped(
                flags.keys(usual.keys()), flags.disorder(usual.maxDelay()), flags.payload(usual.payloadBytes()));
    }

    /** With ample memory, unless {@code --cap} says otherwise. */
    static Deployment deployment(Lab lab, Workload workload) {
        return lab.settings()
                .cap()
                .map(cap -> capped(lab, workload, cap, Deployment.Store.CHRONICLE))
                .orElse(Deployment.inMemory(workload));
    }

    static Deployment capped(Lab lab, Workload workload, Cap cap, Deployment.Store store) {
        return new Deployment(cap.bytes(() -> lab.stateBytes(workload)), store, 0);
    }

    static Entrant onCallersThread(Deployment deployment) {
        return Entrant.weir("weir", "Weir" + storeOf(deployment), deployment);
    }

    static Entrant throughRing(Deployment deployment, int shards) {
        String ring = shards == 1 ? "Weir, ring" : "Weir, " + shards + " shards";
        return Entrant.weir("ring", ring + storeOf(deployment), deployment.withShards(shards));
    }

    static String describe(JoinWorkload workload) {
        return "%s, bounds of %s to %s, delays of up to %s and payloads of %d bytes"
                .formatted(
                        workload.kind() == JoinWorkload.Kind.ORDERS
                                ? "a new key for each order"
                                : workload.keys() == 1 ? "one key" : Figures.count(workload.keys()) + " keys",
                        workload.lower() == Join.UNBOUNDED_PAST ? "minus infinity" : Figures.count(workload.lower()),
                        Figures.count(workload.upper()),
                        Figures.count(workload.maxDelay()),
                        workload.payloadBytes());
    }

    private static String storeOf(Deployment deployment) {
        return deployment.store() == Deployment.Store.NONE
                ? ""
                : ", " + deployment.store().label();
    }
}
