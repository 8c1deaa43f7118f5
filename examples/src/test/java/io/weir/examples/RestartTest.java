package io.weir.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest {
    private static final long LENGTH = 640;

    @Test
    void eachEventIsWrittenOnceThroughAnyStops(@TempDir Path directory) throws Exception {
        Path output = directory.resolve("times.txt");
        Path state = directory.resolve("state.weir");
        for (long stop : new long[] {50, 170, 170, 200, 599}) {
            assertThrows(IllegalStateException.class, () -> Restart.run(failingAt(stop), LENGTH, output, state));
        }
        // A run that began before the last snapshot would read nonsense.
        LongUnaryOperator lastPart = offset -> offset < 500 ? -1 : timeAt(offset);
        Restart.run(lastPart, LENGTH, output, state);
        assertEquals(LongStream.range(0, LENGTH).mapToObj(Long::toString).toList(), Files.readAllLines(output));
    }

    private static LongUnaryOperator failingAt(long stop) {
        return offset -> {
            if (offset == stop) {
                throw new IllegalStateException("the log is gone");
            }
            return timeAt(offset);
        };
    }

    /** Every eight events come in reverse. */
    private static long timeAt(long offset) {
        return offset ^ 7;
    }
}
