package io.weir.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Aggregate;
import io.weir.Dedup;
import io.weir.Emit;
import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.JoinType;
import io.weir.Listener;
import io.weir.Match;
import io.weir.Message;
import io.weir.Op;
import io.weir.Plan;
import io.weir.Refusal;
import io.weir.Reorder;
import io.weir.ReorderRow;
import io.weir.Row;
import io.weir.Side;
import io.weir.WatermarkMode;
import io.weir.Window;
import io.weir.WindowRow;
import io.weir.local.FileSpill;
import io.weir.local.LocalEngine;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each group must behave as an engine of its own would, whichever groups it has shared a shard with. */
class GroupedShardTest {
    private static final int GROUPS = 6;

    @TempDir
    Path directory;

    @Test
    void groupsSavedAtDifferentWatermarksKeepTheirOwn() throws Exception {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            Plan<?> plan = planOf(random);
            new Trial<>(plan, random, "seed " + seed + " " + plan).run();
        }
    }

    private static Plan<?> planOf(Random random) {
        Emit emit = pick(Emit.values(), random);
        Window.Builder window =
                shared(Window.builder(), random).aggregate(Aggregate.count()).emit(emit);
        Join.Builder join = shared(Join.builder(), random).between(-8, 5).emit(emit);
        return switch (random.nextInt(7)) {
            case 0 -> join.build();
            case 1 -> join.type(JoinType.FULL).build();
            case 2 -> join.match(Match.LATEST).build();
            case 3 -> window.tumbling(10).build();
            case 4 -> window.sliding(12, 4).build();
            case 5 -> window.session(5).build();
            default -> shared(Reorder.builder(), random).build();
        };
    }

    private static <B extends Plan.Builder<B>> B shared(B builder, Random random) {
        if (random.nextInt(3) == 0) {
            builder.keyLateness(4);
        }
        return builder.lateness(10).watermarks(WatermarkMode.MANUAL).dedup(pick(Dedup.values(), random));
    }

    private final class Trial<R extends Row> {
        private final Plan<R> plan;
        private final Random random;
        private final String name;
        private final int inputs;
        private final Outcome<R> expected = new Outcome<>();
        private final Outcome<R> actual = new Outcome<>();
        private final List<Engine> twins = new ArrayList<>();
        private final boolean[][] finished = new boolean[GROUPS][2];
        private final byte[][] saved = new byte[GROUPS][];
        private List<GroupedShard> shards = List.of();
        private long now;

        Trial(Plan<R> plan, Random random, String name) {
            this.plan = plan;
            this.random = random;
            this.name = name;
            inputs = plan instanceof Join ? 2 : 1;
            for (int group = 0; group < GROUPS; group++) {
                twins.add(LocalEngine.builder(plan).memory(128 << 10).start(expected));
            }
        }

        void run() throws Exception {
            for (int count : new int[] {3, 2, 6, 1, 1}) {
                rescale(count);
                for (int step = 0; step < 60; step++) {
                    step();
                }
            }
            for (int input = 0; input < inputs; input++) {
                control(0, input, Op.FINISH, 0);
            }
            for (Engine twin : twins) {
                twin.finish();
                twin.close();
            }
            shards.forEach(GroupedShard::close);
            assertTrue(expected.sent > 0, name);
            assertEquals(expected.refusals, actual.refusals, name);
            assertEquals(expected.net, actual.net, name);
        }

        private void step() throws Exception {
            now++;
            int input = random.nextInt(inputs);
            if (random.nextInt(5) == 0) {
                // Each shard hears other watermarks, some of them behind what a group has heard before.
                boolean ends = now > 150 && input == 1 && random.nextInt(12) == 0;
                control(random.nextInt(shards.size()), input, ends ? Op.FINISH : Op.ADVANCE, now - random.nextInt(40));
                return;
            }
            int key = random.nextInt(2 * GROUPS);
            int group = key % GROUPS;
            Message message =
                    new Message().key(key).time(now - random.nextInt(45)).id(random.nextInt(12));
            if (plan.dedup() != Dedup.NONE && random.nextInt(8) == 0) {
                message.op(Op.RETRACT);
            }
            if (finished[group][input]) {
                expected.refusals.add("LATE " + message);
            } else {
                twins.get(group).source(sideOf(input), 0).put(message);
            }
            shards.get(group / width()).accept(input, message);
        }

        private void control(int shard, int input, Op op, long time) throws InterruptedException {
            for (int group = shard * width(); group < (shard + 1) * width(); group++) {
                if (!finished[group][input]) {
                    twins.get(group)
                            .source(sideOf(input), 0)
                            .put(new Message().op(op).time(time));
                    finished[group][input] = op == Op.FINISH;
                }
            }
            shards.get(shard).control(input, op, time);
        }

        private void rescale(int count) throws Exception {
            for (int shard = 0; shard < shards.size(); shard++) {
                List<ByteArrayOutputStream> parts = new ArrayList<>();
                shards.get(shard).drain();
                try (FrozenGroups frozen = shards.get(shard).freeze(directory)) {
                    frozen.save(Map.of(), key -> (int) key.asLong() % width(), group -> {
                        parts.add(new ByteArrayOutputStream());
                        return parts.get(group);
                    });
                }
                shards.get(shard).close();
                for (int group = 0; group < width(); group++) {
                    saved[shard * width() + group] = parts.get(group).toByteArray();
                }
            }
            boolean restores = !shards.isEmpty();
            int width = GROUPS / count;
            shards = new ArrayList<>();
            for (int first = 0; first < GROUPS; first += width) {
                GroupedShard.Groups groups = new GroupedShard.Groups(width, key -> (int) key.asLong() % width);
                long cap = random.nextInt(8) == 0 ? 8 << 10 : 128 << 10;
                GroupedShard shard = GroupedShard.open(Recipe.of(plan), cap, FileSpill.in(directory), groups, actual);
                int base = first;
                shard.restore(
                        target -> {
                            for (int group = 0; restores && group < width; group++) {
                                target.load(group, new ByteArrayInputStream(saved[base + group]), label -> {});
                            }
                        },
                        directory);
                shards.add(shard);
            }
        }

        private int width() {
            return GROUPS / shards.size();
        }
    }

    private static <T> T pick(T[] choices, Random random) {
        return choices[random.nextInt(choices.length)];
    }

    private static Side sideOf(int input) {
        return input == 0 ? Side.LEFT : Side.RIGHT;
    }

    private static final class Outcome<R extends Row> implements Listener<R> {
        final Map<String, Integer> net = new TreeMap<>();
        final List<String> refusals = new ArrayList<>();
        int sent;

        @Override
        public void onRow(R row) {
            String text;
            if (row instanceof JoinRow pair) {
                text = (pair.hasLeft() ? pair.left().copy() : "") + " "
                        + (pair.hasRight() ? pair.right().copy() : "");
            } else if (row instanceof WindowRow window) {
                text = row.key().asLong() + " " + window.start() + " " + window.end() + " " + window.longValue(0);
            } else {
                text = ((ReorderRow) row).copy().toString();
            }
            sent++;
            net.merge(text, row.diff(), (one, other) -> one + other == 0 ? null : one + other);
        }

        @Override
        public void onRefusal(Refusal refusal) {
            refusals.add(refusal.reason() + " " + refusal.message());
        }
    }
}
