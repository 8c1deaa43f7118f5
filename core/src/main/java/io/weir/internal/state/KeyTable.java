package io.weir.internal.state;

import static io.weir.internal.bytes.PackedKey.FORM_BITS;
import static io.weir.internal.bytes.PackedKey.LEAST_WORDS;

import io.weir.Key;
import io.weir.Message;
import io.weir.internal.bytes.PackedKey;
import io.weir.internal.memory.Audit;
import io.weir.internal.memory.Blocks;
import io.weir.internal.memory.HashIndex;
import io.weir.internal.memory.Hashes;
import io.weir.internal.memory.Memory;
import io.weir.internal.memory.Tally;
import io.weir.internal.memory.Tally.Count;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;

/**
 * The keys that have state. Inside a shard a key is the address of its {@linkplain KeyLayout record}, which only the
 * {@link Compactor} moves. A record lasts while the agenda lists it or an event of a timeline <em>holds</em> it.
 */
public final class KeyTable {
    private static final long ONE_HOLD = 1L << FORM_BITS;
    private static final int MOST_PLACES = 1 << 14;
    private static final long OTHER_ODD = 0x9E37_79B9_7F4A_7C15L;
    private static final long ODD = 0xA076_1D64_78BD_642FL;

    /** Keeps a sender from choosing keys or ids that collide. It decides where things lie, and never a result. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private final Memory memory;
    private final Blocks blocks;
    private final Tally tally;
    private final KeyLayout layout;
    private final Agenda agenda;
    private final HashIndex index;

    /** A direct-mapped cache of the index. A collision only costs a search, so its hash is cheap and has no seed. */
    private final int[] cache;

    private final int cacheShift;

    /** With more keys, a wrong guess would cost more than a right one saves. */
    private final int mostCached;

    private final Message packer = new Message();
    private final HashIndex.Matcher matcher = record -> isRecordOf(this.sought, record);
    private PackedKey sought = (PackedKey) packer.key();
    private long count;

    KeyTable(Blocks blocks, Tally tally, KeyLayout layout, Agenda agenda) {
        this.blocks = blocks;
        this.tally = tally;
        this.layout = layout;
        this.agenda = agenda;
        memory = blocks.memory();
        index = new HashIndex(blocks);
        cache = new int
                [Integer.highestOneBit(Math.min(MOST_PLACES, memory.size().frames() / 2))];
        cacheShift = Long.numberOfLeadingZeros(cache.length - 1L);
        mostCached = cache.length / 2;
    }

    public long seed() {
        return seed;
    }

    /** Returns the key's record, or zero. */
    public long find(Key key) {
        PackedKey packed = pack(key);
        long record = count <= mostCached ? cache[placeOf(packed.word(0), packed.word(1))] : 0;
        return record != 0 && isRecordOf(packed, record) ? record : search(packed);
    }

    /** Makes a record for a key that has none. */
    public long create(Key key) {
        PackedKey packed = pack(key);
        long[] initial = layout.initialRecord();
        int nameWords = PackedKey.wordsOf(packed.form());
        long record = blocks.allocate(nameWords + initial.length) + nameWords;
        long[] words = memory.words;
        int at = memory.offsetToWrite(record);
        for (int i = 0; i < nameWords; i++) {
            words[at - 1 - i] = packed.word(i);
        }
        System.arraycopy(initial, 0, words, at, initial.length);
        words[at] = packed.form();
        index.add(hashOf(packed), record);
        tally.set(Count.KEYS, ++count);
        return record;
    }

    public void hold(long record) {
        memory.words[memory.offsetToWrite(record)] += ONE_HOLD;
    }

    /** Undoes a {@link #hold}, and forgets the key if nothing else keeps it. */
    public void release(long record) {
        long header = (memory.words[memory.offsetToWrite(record)] -= ONE_HOLD);
        assert header >= 0;
        if (header < ONE_HOLD && !agenda.isEnrolled(record)) {
            remove(record);
        }
    }

    public long holds(long record) {
        return memory.get(record) >>> FORM_BITS;
    }

    /** Takes a key whose runs are empty off the agenda, and forgets it unless it is held. */
    public void retire(long record) {
        agenda.cancel(record);
        if (holds(record) == 0) {
            remove(record);
        }
    }

    /**
     * {@linkplain Blocks#relocate Relocates} the record in a place of the index, unless events hold it, and the blocks of its
     * fields. Returns where the record is now.
     */
    long relocate(long place) {
        long old = index.addressAt(place);
        int nameWords = PackedKey.wordsOf(formOf(memory, old));
        long record = holds(old) > 0
                ? old
                : blocks.relocate(old - nameWords, nameWords + layout.initialRecord().length) + nameWords;
        if (record != old) {
            uncache(record, old);
            index.replaceAt(place, record);
            agenda.moved(old, record);
        }
        for (int field : layout.blockFields()) {
            long value = memory.get(record + field);
            long block = Memory.addressIn(value);
            int words = KeyLayout.blockWords(value);
            long shift = words == 0 ? 0 : blocks.relocate(block, words) - block;
            if (shift != 0) {
                memory.set(record + field, value + shift);
            }
        }
        return record;
    }

    /** Reports the index and the records, and passes on each key. */
    public void audit(Audit audit, LongConsumer keys) {
        long[] found = {0};
        index.audit(audit, record -> {
            int nameWords = PackedKey.wordsOf(formOf(memory, record));
            audit.block(record - nameWords, nameWords + layout.initialRecord().length);
            Audit.check(index.find(hashOf(record), other -> other == record) == record, "a key cannot be found");
            Audit.check(holds(record) > 0 || agenda.isListed(record), "nothing will ever forget a key");
            for (int field : layout.blockFields()) {
                long block = memory.get(record + field);
                if (KeyLayout.blockWords(block) != 0) {
                    audit.block(Memory.addressIn(block), KeyLayout.blockWords(block));
                }
            }
            found[0]++;
            keys.accept(record);
        });
        Audit.check(found[0] == count, "the keys are miscounted");
    }

    static int formOf(Memory memory, long record) {
        return (int) (memory.get(record) & (ONE_HOLD - 1));
    }

    public HashIndex index() {
        return index;
    }

    public long hashOfKey(Key key) {
        return hashOf(pack(key));
    }

    private long search(PackedKey key) {
        // Storing a reference costs a collector's write barrier, and this one seldom changes.
        if (sought != key) {
            sought = key;
        }
        long record = index.find(hashOf(key), matcher);
        if (count <= mostCached && record != 0 && record == (int) record) {
            cache[placeOf(key.word(0), key.word(1))] = (int) record;
        }
        return record;
    }

    private int placeOf(long first, long second) {
        return (int) ((first * ODD + second * OTHER_ODD) >>> cacheShift);
    }

    private void remove(long record) {
        int nameWords = PackedKey.wordsOf(formOf(memory, record));
        for (int field : layout.blockFields()) {
            long block = memory.get(record + field);
            if (KeyLayout.blockWords(block) != 0) {
                blocks.free(Memory.addressIn(block), KeyLayout.blockWords(block));
            }
        }
        uncache(record, record);
        index.remove(hashOf(record), record);
        blocks.free(record - nameWords, nameWords + layout.initialRecord().length);
        tally.set(Count.KEYS, --count);
    }

    /** Forgets an address of a record. */
    private void uncache(long record, long address) {
        int place = placeOf(memory.get(record - 1), memory.get(record - 2));
        if (cache[place] == address) {
            cache[place] = 0;
        }
    }

    private PackedKey pack(Key key) {
        return key instanceof PackedKey packed
                ? packed
                : (PackedKey) packer.key(key).key();
    }

    private long hashOf(PackedKey key) {
        long hash = begin(key.form(), key.word(0), key.word(1));
        for (int i = LEAST_WORDS; i < PackedKey.wordsOf(key.form()); i++) {
            hash = Hashes.fold(hash ^ key.word(i), ODD);
        }
        return hash;
    }

    private long hashOf(long record) {
        int form = formOf(memory, record);
        long hash = begin(form, memory.get(record - 1), memory.get(record - 2));
        for (int i = LEAST_WORDS; i < PackedKey.wordsOf(form); i++) {
            hash = Hashes.fold(hash ^ memory.get(record - 1 - i), ODD);
        }
        return hash;
    }

    private long begin(int form, long first, long second) {
        return Hashes.fold(Hashes.fold(first ^ seed, second ^ ODD ^ Long.rotateLeft(seed, 32)) ^ form, ODD);
    }

    private boolean isRecordOf(PackedKey key, long record) {
        long[] words = memory.words;
        int at = memory.offsetToRead(record);
        long differences = ((words[at] & (ONE_HOLD - 1)) ^ key.form())
                | (words[at - 1] ^ key.word(0))
                | (words[at - 2] ^ key.word(1));
        for (int i = LEAST_WORDS; i * Long.BYTES < key.length() && differences == 0; i++) {
            differences = words[at - 1 - i] ^ key.word(i);
        }
        return differences == 0;
    }
}
