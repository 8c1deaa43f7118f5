package io.weir.examples;

import io.weir.Engine;
import io.weir.FlowControl;
import io.weir.Listener;
import io.weir.Message;
import io.weir.OverloadPolicy;
import io.weir.Reorder;
import io.weir.ReorderRow;
import io.weir.model.LookupCache;
import io.weir.model.Model;
import io.weir.model.ModelRow;
import io.weir.model.ModelStage;
import io.weir.monitor.Monitor;
import io.weir.ring.RingEngine;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;

/**
 * Smooths the noisy readings of some thermometers with a Kalman filter, retunes the filter in mid-stream, and falls back
 * to a moving average while a slow consumer overloads the engine.
 */
public final class SmoothedSensors {
    private static final int SENSORS = 8;
    private static final double TRUE_CELSIUS = 20;
    private static final int GREATEST_DELAY = 100;

    private final LookupCache<Double> offsets = LookupCache.builder(1_000)
            .policy(LookupCache.Policy.ARC)
            .timeToLive(Duration.ofMinutes(10))
            .build((version, sensor) -> calibrationOf(sensor));

    /** For each version, the number of outputs and the sum of their squared errors. */
    private final Map<String, double[]> errors = new ConcurrentSkipListMap<>();

    private final Random random = new Random(1);
    private final Message message = new Message();
    private volatile boolean consumerIsSlow;
    private volatile String lastVersion = "";
    private long sent;

    private SmoothedSensors() {}

    public static void main(String[] args) throws InterruptedException {
        new SmoothedSensors().run();
    }

    private void run() throws InterruptedException {
        Reorder plan = Reorder.builder().lateness(GREATEST_DELAY).build();
        FlowControl flow = FlowControl.builder()
                .overload(OverloadPolicy.DEGRADE, Duration.ofMillis(20))
                .build();
        Monitor<ReorderRow> monitor = Monitor.builder(plan)
                .ratio("cache_hits", offsets::hits, offsets::lookups)
                .contract("cache_hits>=50%")
                .build();
        ModelStage<ReorderRow> stage = ModelStage.builder(plan, kalman("9f2c", 0.1))
                .fallback(movingAverage())
                .pinUnit("celsius")
                .notes(monitor::note)
                .build();
        Listener<ModelRow<ReorderRow>> consumer =
                row -> publish(row.modelVersion(), row.output().getDouble(0));

        try (Engine engine = monitor.watch(RingEngine.builder(plan)
                .ringSlots(1_024)
                .flowControl(flow)
                .observer(monitor.observer())
                .start(shard -> stage.listener(shard, consumer)))) {
            sendCalmly(engine, count -> count < 4_000);
            stage.swap(engine, kalman("41d7", 0.001));
            sendCalmly(engine, count -> count < 4_000);

            consumerIsSlow = true;
            while (!lastVersion.equals("0b1e")) {
                send(engine);
            }
            consumerIsSlow = false;
            sendCalmly(engine, count -> !lastVersion.equals("41d7"));
            engine.finish();
        }
        errors.forEach((version, sums) ->
                System.out.println(version + " is off by " + Math.round(1_000 * Math.sqrt(sums[1] / sums[0])) + " mK"));
        System.out.println("contracts held: " + monitor.contractsHeld());
        System.out.println(monitor.manifest());
    }

    /** A scalar filter for a level that drifts by this variance a reading, seen through noise of variance 1. */
    private Model<ReorderRow> kalman(String version, double drift) {
        return Model.of("kalman", version, "celsius", shard -> {
            double[] level = new double[SENSORS];
            double[] variance = new double[SENSORS];
            Arrays.fill(variance, 1e9);
            return (row, output) -> {
                int sensor = (int) row.key().asLong();
                double reading = row.payload().getDouble(0) - offsets.get(version, sensor);
                double predicted = variance[sensor] + drift;
                double gain = predicted / (predicted + 1);
                level[sensor] += gain * (reading - level[sensor]);
                variance[sensor] = (1 - gain) * predicted;
                output.putDouble(level[sensor]);
            };
        });
    }

    /** The mean of a sensor's last four readings, with no calibration. */
    private static Model<ReorderRow> movingAverage() {
        return Model.of("moving average", "0b1e", "celsius", shard -> {
            double[][] recent = new double[SENSORS][4];
            long[] seen = new long[SENSORS];
            return (row, output) -> {
                int sensor = (int) row.key().asLong();
                double[] last = recent[sensor];
                last[(int) (seen[sensor]++ % 4)] = row.payload().getDouble(0);
                output.putDouble((last[0] + last[1] + last[2] + last[3]) / Math.min(4, seen[sensor]));
            };
        });
    }

    private void publish(String version, double celsius) {
        double[] sums = errors.computeIfAbsent(version, unused -> new double[2]);
        sums[0]++;
        sums[1] += Math.pow(celsius - TRUE_CELSIUS, 2);
        lastVersion = version;
        if (consumerIsSlow) {
            LockSupport.parkNanos(100_000);
        }
    }

    /** Sends for as long as a test of the number sent holds, and never lets a queue build up. */
    private void sendCalmly(Engine engine, LongPredicate goesOn) throws InterruptedException {
        for (long count = 0; goesOn.test(count); count++) {
            send(engine);
            if (count % 200 == 0) {
                engine.flush();
            }
        }
    }

    private void send(Engine engine) throws InterruptedException {
        long sensor = sent % SENSORS;
        double reading = TRUE_CELSIUS + calibrationOf(sensor) + random.nextGaussian();
        message.key(sensor).time(sent - random.nextInt(GREATEST_DELAY)).id(sent++);
        engine.source(0).put(message.payload(Double.doubleToLongBits(reading)));
    }

    /** Stands for a query to a database. */
    private static double calibrationOf(long sensor) {
        return 0.05 * (double) sensor;
    }
}
