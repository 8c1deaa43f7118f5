package io.weir.internal.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashIndexTest {
    @ParameterizedTest
    @CsvSource({"8192,30000,30000", "4194304,30000,30000", "8192,1500,3"})
    void findsWhatWasAddedAndShrinksBack(long capBytes, int count, int distinctHashes) {
        TestMemory test = new TestMemory(capBytes);
        HashIndex index = new HashIndex(test.blocks);
        for (long address = 1; address <= count; address++) {
            index.add(Hashes.of(address % distinctHashes, 7), address);
        }
        for (int round = 0; round < 3; round++) {
            for (long address = 1; address <= count; address++) {
                long sought = address;
                long hash = Hashes.of(address % distinctHashes, 7);
                assertEquals(address % 3 < round ? 0 : address, index.find(hash, found -> found == sought));
                if (address % 3 == round) {
                    index.remove(hash, address);
                }
            }
        }
        assertTrue(test.usedPages() <= 2, "pages: " + test.usedPages());
    }
}
