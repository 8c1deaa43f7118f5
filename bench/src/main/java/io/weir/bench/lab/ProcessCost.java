package io.weir.bench.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a whole process took. The memory is Linux's high-water mark, last read within 10 ms of the exit. */
public record ProcessCost(double nanos, double peakRssBytes) {
    /** Runs a command, which must succeed. A script must exec what it starts. */
    public static ProcessCost of(List<String> command) throws IOException, InterruptedException {
        Path log = Files.createTempFile("process", ".log");
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        long peakKib = 0;
        do {
            peakKib = Math.max(peakKib, highWaterKib(process.pid()));
        } while (!process.waitFor(10, TimeUnit.MILLISECONDS));
        long nanos = System.nanoTime() - start;
        if (process.exitValue() != 0) {
            throw new IllegalStateException(
                    command.get(0) + " ended with exit " + process.exitValue() + ":\n" + Files.readString(log));
        }
        if (peakKib == 0) {
            throw new IllegalStateException("peak RSS needs Linux's /proc");
        }
        return new ProcessCost((double) nanos, peakKib * 1024.0);
    }

    private static long highWaterKib(long pid) {
        return Machine.procField(pid + "/status", "VmHWM")
                .map(size -> Long.parseLong(size.replace("kB", "").strip()))
                .orElse(0L);
    }
}
