package io.weir.internal.state;

import io.weir.internal.memory.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a key's record holds. The parts of a shard declare their fields while it is being built, and each gets back its
 * offset from the record's address.
 *
 * <pre>
 *  before    the key's words, from the last to the first
 *  word 0    how many events of timelines hold it | its form
 *  word 1+   fields
 * </pre>
 */
public final class KeyLayout {
    /** What a field is. */
    public enum Kind {
        /** A number. */
        WORD,
        /**
         * Bits of its own | the {@linkplain #blockWords size} | the address of a block that goes with the key. With no size, there is no block.
         */
        BLOCK,
        /** The root of a run that only helps to find what lies elsewhere. */
        INDEX_RUN,
        /** The root of a run of numbers. */
        RUN,
        /** The root of a run whose entries have a cell as their third word. */
        CELL_RUN,
        /** As {@link #CELL_RUN}, and each entry counts as a held event. */
        EVENT_RUN;

        public boolean isRun() {
            return this != WORD && this != BLOCK;
        }

        public boolean hasCells() {
            return this == CELL_RUN || this == EVENT_RUN;
        }
    }

    /**
     * One word of the record.
     *
     * @param name unique
     * @param stride the words in each entry of a run
     */
    public record Field(String name, Kind kind, int offset, int stride) {}

    private final List<Field> fields = new ArrayList<>();
    private long[] initialRecord = {0};
    private int[] blockFields = {};

    public int addWord(String name, long initial) {
        return add(name, Kind.WORD, initial, 0);
    }

    public int addRun(String name, Kind kind, int stride) {
        return add(name, kind, 0, stride);
    }

    public int addBlock(String name) {
        int offset = add(name, Kind.BLOCK, 0, 0);
        blockFields = IntStream.concat(IntStream.of(blockFields), IntStream.of(offset))
                .toArray();
        return offset;
    }

    /** The size of the block in such a field, or zero if it has none. */
    public static int blockWords(long field) {
        return Memory.numberIn(field) & 0xFF;
    }

    int[] blockFields() {
        return blockFields;
    }

    public List<Field> fields() {
        return List.copyOf(fields);
    }

    /** A new record from word 0 on. It must not be changed. */
    long[] initialRecord() {
        return initialRecord;
    }

    private int add(String name, Kind kind, long initial, int stride) {
        if (fields.stream().anyMatch(field -> field.name().equals(name))) {
            throw new IllegalArgumentException("two fields are named " + name);
        }
        int offset = initialRecord.length;
        fields.add(new Field(name, kind, offset, stride));
        initialRecord = Arrays.copyOf(initialRecord, offset + 1);
        initialRecord[offset] = initial;
        return offset;
    }
}
