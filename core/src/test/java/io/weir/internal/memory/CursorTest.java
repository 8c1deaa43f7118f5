package io.weir.internal.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CursorTest {
    private record Entry(long major, long minor, long arrival) {}

    private static final Comparator<Entry> ORDER = Comparator.comparingLong(Entry::major)
            .thenComparingLong(Entry::minor)
            .thenComparingLong(Entry::arrival);

    @ParameterizedTest
    @CsvSource({"3,8192,40", "3,4194304,100000", "4,8192,100000", "64,8192,300", "21,4194304,0", "3,8192,-1"})
    void runAgreesWithASortedSet(int stride, long capBytes, int spread) {
        TestMemory test = new TestMemory(capBytes);
        long root = test.memory.newRoot();
        Cursor cursor = new Cursor(test.blocks, stride);
        TreeSet<Entry> twin = new TreeSet<>(ORDER);
        Random random = new Random(stride + spread);
        for (int step = 0; step < 60_000; step++) {
            long major = spread < 0 ? random.nextLong() : spread == 0 ? step : random.nextInt(spread);
            Entry entry = new Entry(major, random.nextInt(3), step);
            boolean growing = step / 15_000 % 2 == 0;
            if (random.nextInt(10) < (growing ? 8 : 1)) {
                test.memory.set(cursor.insert(root, entry.major, entry.minor) + 2, step);
                twin.add(entry);
                continue;
            }
            Entry probe = new Entry(spread == 0 ? random.nextInt(step + 1) : major, entry.minor, -1);
            assertEquals(twin.ceiling(probe), read(test, cursor, cursor.seek(root, probe.major, probe.minor)));
            assertEquals(twin.lower(probe), read(test, cursor, cursor.previous()));
            if (cursor.isValid() || cursor.first(root)) {
                assertTrue(twin.remove(read(test, cursor, true)));
                cursor.remove();
            }
        }
        List<Entry> backwards = new ArrayList<>();
        for (boolean more = cursor.last(root); more; more = cursor.previous()) {
            backwards.add(read(test, cursor, true));
        }
        assertEquals(List.copyOf(twin.descendingSet()), backwards);
        while (cursor.first(root)) {
            assertEquals(twin.pollFirst(), read(test, cursor, true));
            cursor.remove();
        }
        assertEquals(1, test.usedPages());
    }

    @Test
    void entriesInOrderFillTheirPages() {
        TestMemory test = new TestMemory(4 << 20);
        long root = test.memory.newRoot();
        Cursor cursor = new Cursor(test.blocks, 2);
        for (int i = 0; i < 64_000; i++) {
            cursor.insert(root, i, 0);
        }
        assertTrue(test.usedPages() < 1_050, "pages: " + test.usedPages());
    }

    @Test
    void thinnedRunGivesItsPagesBack() {
        TestMemory test = new TestMemory(4 << 20);
        long root = test.memory.newRoot();
        Cursor cursor = new Cursor(test.blocks, 2);
        for (int i = 0; i < 64_000; i++) {
            cursor.insert(root, i, 0);
        }
        for (int i = 0; i < 64_000; i++) {
            if (i % 64 != 0) {
                assertTrue(cursor.find(root, i, 0));
                cursor.remove();
            }
        }
        assertTrue(test.usedPages() < 120, "pages: " + test.usedPages());
    }

    private static Entry read(TestMemory test, Cursor cursor, boolean valid) {
        return valid ? new Entry(cursor.major(), cursor.minor(), test.memory.get(cursor.entry() + 2)) : null;
    }
}
