package io.weir.bench.join;

import io.weir.Emit;
import io.weir.Join;
import io.weir.JoinType;
import io.weir.Match;
import io.weir.bench.workload.Checksum;
import io.weir.bench.workload.Contender;
import io.weir.bench.workload.Deployment;
import io.weir.bench.workload.Sink;
import io.weir.bench.workload.Tape;
import io.weir.bench.workload.Workload;
import java.util.function.Supplier;

/**
 * A join of the tape's two sides. Lateness is the greatest delay, so nothing is late.
 *
 * @param keys ignored by {@link Kind#ORDERS}
 */
public record JoinWorkload(Kind kind, int keys, long lower, long upper, int maxDelay, int payloadBytes)
        implements Workload {
    public static final JoinWorkload TICKS = new JoinWorkload(Kind.INNER, 1_000, -2_000, 2_000, 10_000, 8);
    public static final JoinWorkload WIDE = new JoinWorkload(Kind.INNER, 100_000, -200_000, 200_000, 1_000_000, 8);
    public static final JoinWorkload HOT = new JoinWorkload(Kind.INNER, 1, -2, 2, 10_000, 8);
    public static final JoinWorkload ORDERS = new JoinWorkload(Kind.ORDERS, 1, 0, 50_000, 10_000, 8);
    public static final JoinWorkload AS_OF = new JoinWorkload(Kind.AS_OF, 1_000, Join.UNBOUNDED_PAST, 0, 10_000, 8);

    /** The plan, apart from its bounds. */
    public enum Kind {
        INNER(JoinType.INNER, Match.ALL, Emit.EAGER),
        INNER_FINAL(JoinType.INNER, Match.ALL, Emit.FINAL),
        ORDERS(JoinType.LEFT, Match.ALL, Emit.EAGER),
        AS_OF(JoinType.LEFT, Match.LATEST, Emit.FINAL);

        final JoinType type;
        final Match match;
        final Emit emit;

        Kind(JoinType type, Match match, Emit emit) {
            this.type = type;
            this.match = match;
            this.emit = emit;
        }
    }

    /** The same join of another stream. The bounds follow the keys, so that there are as many pairs an event. */
    public JoinWorkload reshaped(int newKeys, int newMaxDelay, int newPayloadBytes) {
        if (kind == Kind.ORDERS && newKeys != keys) {
            throw new IllegalArgumentException("orders has a new key for each pair, so --keys does not apply");
        }
        long newLower = kind == Kind.AS_OF ? lower : lower * newKeys / keys;
        return new JoinWorkload(kind, newKeys, newLower, upper * newKeys / keys, newMaxDelay, newPayloadBytes);
    }

    public JoinWorkload withKind(Kind other) {
        return new JoinWorkload(other, keys, lower, upper, maxDelay, payloadBytes);
    }

    public Join plan() {
        return Join.builder()
                .between(lower, upper)
                .type(kind.type)
                .match(kind.match)
                .emit(kind.emit)
                .lateness(maxDelay)
                .build();
    }

    /** How long after its own time an event is sealed. */
    public long sealDelay(boolean left) {
        return left ? upper : kind == Kind.AS_OF ? 0 : -lower;
    }

    /** How many of the first events are not yet sealed: what any exact engine must hold by then. */
    public long liveEvents(long events) {
        Tape tape = tape();
        Frontier frontier = new Frontier(maxDelay);
        for (long event = 0; event < events; event++) {
            frontier.advance(tape.isLeft(event), tape.time(event));
        }
        long live = 0;
        for (long event = 0; event < events; event++) {
            live += tape.time(event) + sealDelay(tape.isLeft(event)) >= frontier.time() ? 1 : 0;
        }
        return live;
    }

    @Override
    public Tape tape() {
        return kind == Kind.ORDERS ? Tape.orders((int) upper, maxDelay) : Tape.uniform(keys, maxDelay);
    }

    @Override
    public long fillEvents() {
        long span = maxDelay + (kind == Kind.AS_OF ? 10L * keys : upper);
        return span + span / 8;
    }

    @Override
    public long ampleCapBytes() {
        return (16L << 20) + fillEvents() * (128 + 2L * payloadBytes);
    }

    @Override
    public Checksum expected(long events) {
        return BatchJoin.ofPrefix(this, events);
    }

    @Override
    public Contender weir(Deployment deployment, Supplier<? extends Sink> sinks) {
        return WeirJoin.start(this, deployment, sinks);
    }
}
