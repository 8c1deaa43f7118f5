package io.weir.internal.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Bytes;
import io.weir.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CellsTest {
    private final TestMemory test = new TestMemory(8192);
    private final Cells cells = new Cells(test.blocks);
    private final CellBytes view = new CellBytes(test.memory);

    @Test
    void bytesOfEveryLengthComeBack() {
        Random random = new Random(1);
        List<byte[]> originals = new ArrayList<>();
        List<Long> stored = new ArrayList<>();
        for (int length = 0; length < 3100; length++) {
            byte[] bytes = new byte[length];
            random.nextBytes(bytes);
            originals.add(bytes);
            stored.add(cells.store(bytesOf(bytes)));
        }
        for (byte[] bytes : originals) {
            long cell = stored.get(bytes.length);
            assertArrayEquals(bytes, view.wrap(cell).toByteArray());
            assertTrue(cells.holds(cell, bytesOf(bytes)));
            if (bytes.length >= Long.BYTES) {
                int offset = random.nextInt(bytes.length - 7);
                assertEquals(bytesOf(bytes).getLong(offset), view.getLong(offset));
                bytes[bytes.length - 1]++;
                assertFalse(cells.holds(cell, bytesOf(bytes)));
            }
            cells.free(cell);
        }
        assertEquals(1, test.usedPages());
    }

    @Test
    void longThatLooksLikeAnotherFormOfCellComesBack() {
        for (long top = 0; top < 1 << 17; top++) {
            long value = top << 47 | 12345;
            long cell = cells.store(new Message().payload(value).payload());
            assertFalse(Cells.isMark(cell));
            assertEquals(Long.BYTES, view.wrap(cell).length());
            assertEquals(value, view.getLong(0));
            cells.free(cell);
        }
    }

    private static Bytes bytesOf(byte[] bytes) {
        return new Message().payload(bytes).payload();
    }
}
