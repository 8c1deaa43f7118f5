package io.weir.internal.state;

import static io.weir.internal.state.KeyLayout.HEADER_WORDS;
import static io.weir.internal.state.KeyLayout.NAME;

import io.weir.Key;
import io.weir.Message;
import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.Cells;
import io.weir.internal.memory.HashIndex;
import io.weir.internal.memory.Hashes;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The keys that have state. Inside a shard a key is the address of its {@linkplain KeyLayout record}, which never
 * moves. The seed decides only where a key sits in the index, and nothing walks the index.
 */
public final class KeyTable {
    static final long LONG_KEY = Cells.mark(0);

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final Memory memory;
    private final Blocks blocks;
    private final Cells cells;
    private final Tally tally;
    private final HashIndex index;
    private final RecentKeys recent;
    private final long[] initialFields;
    private long count;

    private final HashIndex.Matcher longMatcher = this::hasSoughtLong;
    private final HashIndex.Matcher bytesMatcher = this::hasSoughtBytes;
    private long soughtLong;
    private Key soughtBytes = new Message().key();

    /** Made last, once every field has been declared. */
    public KeyTable(Workspace workspace) {
        memory = workspace.memory();
        blocks = workspace.blocks();
        cells = workspace.cells();
        tally = workspace.tally();
        index = new HashIndex(blocks);
        recent = new RecentKeys(memory);
        initialFields = workspace.layout().fields().stream()
                .mapToLong(KeyLayout.Field::initial)
                .toArray();
    }

    /** Returns the key's record, or zero. */
    public long find(Key key) {
        if (!key.isLong()) {
            soughtBytes = key;
            return index.find(Hashes.of(key, seed), bytesMatcher);
        }
        long sought = key.getLong(0);
        if (!recent.suits(count)) {
            return findInIndex(sought);
        }
        long record = recent.guess(sought);
        if (record == 0 || memory.get(record) != sought) {
            record = findInIndex(sought);
            recent.put(sought, record);
        }
        return record;
    }

    private long findInIndex(long key) {
        soughtLong = key;
        return index.find(hashOfLong(key), longMatcher);
    }

    /** Makes a record for a key that has none. */
    public long create(Key key) {
        long record = blocks.allocate(HEADER_WORDS + initialFields.length);
        memory.set(record, key.isLong() ? key.getLong(0) : Hashes.of(key, seed));
        memory.set(record + NAME, key.isLong() ? LONG_KEY : cells.store(key));
        for (int i = 0; i < initialFields.length; i++) {
            memory.set(record + HEADER_WORDS + i, initialFields[i]);
        }
        index.add(hashOf(record), record);
        tally.set(Count.KEYS, ++count);
        return record;
    }

    /** Forgets a key whose runs are empty and whose timers are cancelled. */
    public void remove(long record) {
        recent.put(memory.get(record), 0);
        index.remove(hashOf(record), record);
        cells.free(memory.get(record + NAME));
        blocks.free(record, HEADER_WORDS + initialFields.length);
        tally.set(Count.KEYS, --count);
    }

    HashIndex index() {
        return index;
    }

    long hashOfLong(long key) {
        return Hashes.of(key, seed);
    }

    private long hashOf(long record) {
        return memory.get(record + NAME) == LONG_KEY ? Hashes.of(memory.get(record), seed) : memory.get(record);
    }

    private boolean hasSoughtLong(long record) {
        return memory.get(record) == soughtLong && memory.get(record + NAME) == LONG_KEY;
    }

    private boolean hasSoughtBytes(long record) {
        long name = memory.get(record + NAME);
        return name != LONG_KEY && cells.holds(name, soughtBytes);
    }
}
