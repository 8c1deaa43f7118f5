package io.weir.internal.engine;

import io.weir.Op;
import io.weir.Plan;
import io.weir.internal.time.Times;
import io.weir.internal.time.WatermarkState;
import io.weir.internal.time.WatermarkState.SourceState;
import io.weir.internal.time.WatermarkState.Status;
import io.weir.internal.time.Watermarks;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * The watermarks of key groups that were saved at different points of one stream. No single set would do for them all:
 * the greatest would make events late that are not, and the least would reopen what is sealed. So the shard runs on the
 * least, and each group's keys are judged by the group's own, until the stream has passed them all.
 */
final class GroupWatermarks {
    private final Plan<?> plan;

    /** A twin of the shard's own, which hears each message first, so that no group is ever behind the shard. */
    private final Watermarks least;

    private final Watermarks[] current;

    /** By group, its place in {@link #current}. */
    private final int[] places;

    /** Takes what was saved for each group. */
    GroupWatermarks(Plan<?> plan, List<WatermarkState> saved) {
        this.plan = plan;
        List<WatermarkState> awake = saved.stream().map(GroupWatermarks::awake).toList();
        List<WatermarkState> distinct = awake.stream().distinct().toList();
        places = awake.stream().mapToInt(distinct::indexOf).toArray();
        current = distinct.stream().map(this::watermarksOf).toArray(Watermarks[]::new);
        least = watermarksOf(distinct.stream().reduce(GroupWatermarks::lesser).orElseThrow());
    }

    WatermarkState least() {
        return least.save();
    }

    Watermarks of(int group) {
        return current[places[group]];
    }

    /** Whether all groups have the shard's watermarks. */
    boolean agree() {
        WatermarkState shared = least.save();
        return Arrays.stream(current).map(Watermarks::save).allMatch(shared::equals);
    }

    /** Takes a message that has no key, before the shard does. */
    void control(int source, Op op, long time) {
        apply(least, source, op, time);
        for (int i = 0; i < current.length; i++) {
            apply(current[i], source, op, time);
            current[i] = watermarksOf(greater(least.save(), current[i].save()));
        }
    }

    private Watermarks watermarksOf(WatermarkState state) {
        Watermarks watermarks = new Watermarks(plan);
        watermarks.restore(state);
        return watermarks;
    }

    private static void apply(Watermarks watermarks, int source, Op op, long time) {
        if (op == Op.FINISH) {
            watermarks.onFinish(source);
        } else if (op == Op.IDLE) {
            watermarks.onIdle(source);
        } else if (!watermarks.isFinished(source)) {
            watermarks.onAdvance(source, time);
        }
    }

    /** A host starts again with every source active, and says anew which are idle. */
    private static WatermarkState awake(WatermarkState state) {
        List<SourceState> sources = state.sources().stream()
                .map(source -> source.status() == Status.IDLE
                        ? new SourceState(Status.ACTIVE, source.watermark(), source.lastJump())
                        : source)
                .toList();
        return new WatermarkState(state.stream(), state.leftInput(), state.rightInput(), 0, sources);
    }

    private static WatermarkState lesser(WatermarkState one, WatermarkState other) {
        return merge(one, other, Math::min, (first, second) -> first == Status.FINISHED ? second : first);
    }

    private static WatermarkState greater(WatermarkState one, WatermarkState other) {
        return merge(one, other, Math::max, (first, second) -> second == Status.FINISHED ? second : first);
    }

    private static WatermarkState merge(
            WatermarkState one, WatermarkState other, LongBinaryOperator time, BinaryOperator<Status> status) {
        List<SourceState> sources = IntStream.range(0, one.sources().size())
                .mapToObj(source -> {
                    SourceState first = one.sources().get(source);
                    SourceState second = other.sources().get(source);
                    return new SourceState(
                            status.apply(first.status(), second.status()),
                            time.applyAsLong(first.watermark(), second.watermark()),
                            Times.START);
                })
                .toList();
        return new WatermarkState(
                time.applyAsLong(one.stream(), other.stream()),
                time.applyAsLong(one.leftInput(), other.leftInput()),
                time.applyAsLong(one.rightInput(), other.rightInput()),
                0,
                sources);
    }
}
