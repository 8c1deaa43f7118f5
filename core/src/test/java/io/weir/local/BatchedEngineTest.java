package io.weir.local;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Engine;
import io.weir.Join;
import io.weir.JoinRow;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Op;
import io.weir.Refusal;
import io.weir.Side;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BatchedEngineTest {
    private static final Join PLAN =
            Join.builder().between(-40_000, 40_000).lateness(50_000).build();

    private int mostHeldBack;

    @Test
    void batchingChangesNeitherTheOutputNorItsOrder() throws Exception {
        List<String> plain = run(LocalEngine.builder(PLAN));
        assertEquals(0, mostHeldBack);
        assertEquals(plain, run(LocalEngine.builder(PLAN).batched()));
        assertEquals(31, mostHeldBack);
        assertTrue(plain.size() > 50_000);
    }

    private List<String> run(LocalEngine.Builder<JoinRow> builder) throws InterruptedException {
        List<String> heard = new ArrayList<>();
        Listener<JoinRow> listener = new Listener<>() {
            @Override
            public void onRow(JoinRow row) {
                heard.add(row.left().id() + "+" + row.right().id() + ":"
                        + Arrays.hashCode(row.left().payload().toByteArray()));
            }

            @Override
            public void onRefusal(Refusal refusal) {
                heard.add(refusal.reason() + " " + refusal.message());
            }

            @Override
            public void onMark(long mark) {
                heard.add("mark " + mark);
            }
        };
        Random random = new Random(3);
        Message message = new Message();
        byte[] reused = new byte[300];
        try (Engine engine = builder.start(listener)) {
            for (int i = 0; i < 120_000; i++) {
                reused[i % 8] = (byte) i;
                int oddity = random.nextInt(400);
                message.op(oddity == 0 ? Op.RETRACT : Op.INSERT)
                        .key(random.nextInt(20_000))
                        .time(i - random.nextInt(51_000))
                        .id(i)
                        .payload(reused, 0, oddity == 1 ? reused.length : random.nextInt(20));
                long position = engine.source(random.nextBoolean() ? Side.LEFT : Side.RIGHT, 0)
                        .put(oddity == 2 ? message.key("text") : message);
                mostHeldBack = Math.max(
                        mostHeldBack, (int) (position - engine.counters().offered()));
                if (oddity == 3) {
                    engine.mark(i);
                }
            }
        }
        return heard;
    }
}
