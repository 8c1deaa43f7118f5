package io.weir.ring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.weir.Engine;
import io.weir.EngineFailedException;
import io.weir.FlowControl;
import io.weir.Listener;
import io.weir.Message;
import io.weir.Op;
import io.weir.OverloadPolicy;
import io.weir.RateLimit;
import io.weir.Refusal;
import io.weir.Reorder;
import io.weir.ReorderRow;
import io.weir.Source;
import io.weir.trace.TraceRecorder;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FlowControlThreadsTest {
    private static final Reorder PLAN = Reorder.builder()
            .timeUnit(TimeUnit.MILLISECONDS)
            .lateness(0)
            .sources(3)
            .build();
    private static final Duration SHORT = Duration.ofMillis(10);

    @Test
    void theEnginesOwnThreadReleasesTheLastRow() throws InterruptedException {
        BlockingQueue<Long> rows = new LinkedBlockingQueue<>();
        FlowControl flow =
                FlowControl.builder().idleTimeout(SHORT).heartbeat(SHORT).build();
        try (Engine engine = builder(flow).start(shard -> row -> rows.add(row.id()))) {
            engine.source(0).put(new Message().time(5).id(7));
            assertEquals(7, rows.take());
            assertEquals(1, timers().size());
        }
    }

    @AfterEach
    void timersEndWithTheirEngines() throws InterruptedException {
        for (Thread timer : timers()) {
            timer.join(10_000);
            assertFalse(timer.isAlive());
        }
    }

    @Test
    void aSingleProducerGetsNoThreadAndTicksItself() throws InterruptedException {
        AtomicLong clock = new AtomicLong();
        FlowControl flow = FlowControl.builder().idleTimeout(SHORT).build();
        try (Engine engine = builder(flow).singleProducer().clock(clock::get).start(shard -> row -> {})) {
            clock.set(SHORT.toNanos());
            assertEquals(List.of(), timers());
            engine.tick();
            assertEquals(3, engine.counters().idleTimeouts());
        }
    }

    @Test
    void aStuckListenerEndsInRejectionAndTheRecoveryNeedsNoSender() throws InterruptedException {
        Semaphore stuck = new Semaphore(0);
        FlowControl flow =
                FlowControl.builder().overload(OverloadPolicy.REJECT, SHORT).build();
        Reorder plan = Reorder.builder().lateness(0).build();
        try (Engine engine = RingEngine.builder(plan)
                .memory(1 << 20)
                .ringSlots(64)
                .flowControl(flow)
                .start(shard -> row -> stuck.acquireUninterruptibly())) {
            long taken = 0;
            while (engine.source(0).put(new Message().time(taken)) > 0) {
                taken++;
            }
            assertEquals(1, engine.counters().rejected());
            assertEquals(1, engine.counters().overloadLevel());
            stuck.release(1000);
            while (engine.counters().overloadLevel() > 0) {
                Thread.sleep(1);
            }
            engine.finish();
            assertEquals(taken, engine.counters().rows());
        }
    }

    @Test
    void aTapSeesRacingSendersAndTimeoutsInTheRingsOrder() throws Exception {
        List<Long> tapped = new ArrayList<>();
        boolean[] finished = new boolean[3];
        Map<Long, Long> byPosition = new ConcurrentSkipListMap<>();
        FlowControl flow = FlowControl.builder().heartbeat(Duration.ofNanos(1)).build();
        ExecutorService senders = Executors.newCachedThreadPool();
        try (Engine engine = builder(flow)
                .ringSlots(256)
                .tap((side, source, message) -> {
                    assertFalse(finished[source], "a heartbeat came after the finish");
                    finished[source] = message.op() == Op.FINISH;
                    if (message.op() == Op.INSERT) {
                        tapped.add(message.id());
                    }
                })
                .start(shard -> new Listener<>() {
                    @Override
                    public void onRow(ReorderRow row) {}

                    @Override
                    public void onRefusal(Refusal lateForAHeartbeat) {}
                })) {
            List<Callable<Long>> work = IntStream.range(0, 3)
                    .<Callable<Long>>mapToObj(index -> () -> {
                        for (long id = index; id < 15_000; id += 3) {
                            byPosition.put(
                                    engine.source(index)
                                            .put(new Message().time(id).id(id)),
                                    id);
                        }
                        return engine.source(index).finish();
                    })
                    .toList();
            for (Future<Long> end : senders.invokeAll(work)) {
                assertTrue(end.get() > 0);
            }
        } finally {
            senders.shutdown();
        }
        assertEquals(List.copyOf(byPosition.values()), tapped);
    }

    @Test
    void aListenerMayNotTickAndThatFailsTheEngineInsteadOfHangingIt() throws InterruptedException {
        AtomicReference<Engine> self = new AtomicReference<>();
        self.set(builder(FlowControl.builder().idleTimeout(SHORT).build())
                .start(shard -> row -> self.get().tick()));
        self.get().source(0).put(new Message());
        Exception failure = assertThrows(EngineFailedException.class, self.get()::finish);
        assertInstanceOf(IllegalStateException.class, failure.getCause());
        assertThrows(EngineFailedException.class, self.get()::close);
    }

    @Test
    void noThreadAllocatesWithEverythingOn() throws Exception {
        FlowControl flow = FlowControl.builder()
                .holdBack(1000)
                .holdBackShare(0.01)
                .rateLimit(RateLimit.of(1e6, 100))
                .overload(OverloadPolicy.SHAPE, Duration.ofNanos(1))
                .idleTimeout(Duration.ofHours(1))
                .heartbeat(Duration.ofMillis(160))
                .build();
        ThreadMXBean meter = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (TraceRecorder recorder = TraceRecorder.to(OutputStream.nullOutputStream(), PLAN);
                Engine engine = builder(flow).ringSlots(1024).tap(recorder).start(shard -> row -> {})) {
            long[] threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("weir-") || thread == Thread.currentThread())
                    .mapToLong(Thread::getId)
                    .toArray();
            Message message = new Message().payload(new byte[20]);
            long[] next = {0, 0, 0};
            long allocated = -1;
            // The compiler makes a thread allocate a little now and then, so one clean round is the proof.
            for (int round = 0; round < 40 && allocated != 0; round++) {
                long before = allocatedBy(threads, meter);
                for (int i = 0; i < 30_000; i++) {
                    int index = i / 2000 % 3;
                    long result = engine.source(index)
                            .put(message.time(next[index] * 10).id(i));
                    next[index] += result == Source.HELD ? 0 : 1;
                    engine.tick();
                }
                engine.flush();
                long after = allocatedBy(threads, meter);
                allocated = after - before - (allocatedBy(threads, meter) - after);
            }
            assertEquals(0, allocated);
            assertTrue(engine.counters().heldBack() > 0);
        }
    }

    private static long allocatedBy(long[] threads, ThreadMXBean meter) {
        long sum = 0;
        for (long thread : threads) {
            sum += meter.getThreadAllocatedBytes(thread);
        }
        return sum;
    }

    private static RingEngine.Builder<ReorderRow> builder(FlowControl flow) {
        return RingEngine.builder(PLAN).memory(1 << 20).flowControl(flow);
    }

    private static List<Thread> timers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("weir-timer"))
                .toList();
    }
}
