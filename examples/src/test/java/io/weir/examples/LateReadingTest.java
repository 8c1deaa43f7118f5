package io.weir.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class LateReadingTest {
    @Test
    void onlyTheMinuteThatMissedAReadingChanges() throws Exception {
        assertEquals(List.of("-1 boiler from 0: 1", "1 boiler from 0: 2"), Printed.by(LateReading::main));
    }
}
