package io.weir.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void helpAndVersionGoToStandardOutput() {
        assertTrue(Run.weir("--help").out().startsWith("Usage: weir"));
        assertTrue(Run.weir("--version").out().startsWith("weir "));
    }

    @Test
    void noCommandOrAnUnknownOneIsWrongUsage() {
        assertEquals(2, Run.weir().exit());
        Run run = Run.weir("frobnicate");
        assertEquals(2, run.exit());
        assertTrue(run.err().contains("frobnicate"), run.err());
    }
}
