package io.weir.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CorrectedReadingsTest {
    @Test
    void correctionRetractsTheMinuteAndSendsItAgain() throws InterruptedException {
        List<String> lines = new ArrayList<>();
        CorrectedReadings.run(lines::add);
        assertEquals(
                List.of(
                        "+1 boiler [0, 60) mean 60.2, warnings 11",
                        "-1 boiler [0, 60) mean 60.2, warnings 11",
                        "+1 boiler [0, 60) mean 20.75, warnings 1",
                        "+1 boiler [60, 120) mean 22, warnings 0"),
                lines);
    }
}
