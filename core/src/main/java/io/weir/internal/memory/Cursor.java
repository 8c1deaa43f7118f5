package io.weir.internal.memory;

import static io.weir.internal.memory.RunNode.BRANCH_STRIDE;
import static io.weir.internal.memory.RunNode.CHILD;

/**
 * A position in a <em>run</em>: entries of a fixed number of words, sorted by their first two words, the major and the
 * minor, and then by arrival. A run is one small block at first and a B+tree of pages when large. It is named by its
 * <em>root</em>, the address of a word that its owner sets to zero and then leaves alone.
 *
 * <p>A change to a run moves its entries, and invalidates every other cursor on it.
 */
public final class Cursor {
    /** The widest entry: a page must hold two. */
    public static final int MOST_STRIDE = Blocks.MOST_WORDS / 2;

    private final Memory memory;
    private final int stride;
    private final Path path;
    private final NodeEditor leaves;

    /** The address of the word that refers to the leaf. */
    private long leafSlot;

    private long leaf;
    private int index;

    public Cursor(Blocks blocks, int stride) {
        if (stride < 2 || stride > MOST_STRIDE) {
            throw new IllegalArgumentException("an entry must have from 2 to " + MOST_STRIDE + " words: " + stride);
        }
        this.memory = blocks.memory();
        this.stride = stride;
        this.path = new Path(blocks);
        this.leaves = new NodeEditor(blocks, stride);
    }

    public int stride() {
        return stride;
    }

    public boolean isEmpty(long root) {
        return RunNode.count(memory.get(root)) == 0;
    }

    /** Whether the run has outgrown one node. */
    public boolean isTree(long root) {
        return RunNode.height(memory.get(root)) > 0;
    }

    /** Whether one more entry would move the run's top node to a larger block, or split it. */
    public boolean isTight(long root) {
        return RunNode.isFull(memory.get(root));
    }

    /** Whether the run is a tree, or one node with more entries than this. */
    public boolean hasMoreThan(long root, int entries) {
        return isTree(root) || RunNode.count(memory.get(root)) > entries;
    }

    /** Loads the cache lines of a run's top node, and returns a sum that means nothing. */
    public long touch(long root) {
        long node = memory.get(root);
        long first = RunNode.first(node);
        int last = Math.max(0, RunNode.count(node) * (RunNode.height(node) == 0 ? stride : BRANCH_STRIDE) - 1);
        return memory.get(first)
                + memory.get(first + last / 2)
                + memory.get(first + last * 3 / 4)
                + memory.get(first + last);
    }

    public boolean isValid() {
        return index >= 0 && index < RunNode.count(leaf);
    }

    /** The address of the entry. */
    public long entry() {
        return RunNode.entry(leaf, index, stride);
    }

    public long major() {
        return memory.get(entry());
    }

    public long minor() {
        return memory.get(entry() + 1);
    }

    /** Goes to the first entry. This and the other moves return whether the cursor is on an entry. */
    public boolean first(long root) {
        path.clear();
        enter(path.descendToEdge(root, true));
        index = 0;
        return RunNode.count(leaf) > 0;
    }

    public boolean last(long root) {
        path.clear();
        enter(path.descendToEdge(root, false));
        index = RunNode.count(leaf) - 1;
        return RunNode.count(leaf) > 0;
    }

    /** Goes to the first entry whose major is at least this. */
    public boolean seek(long root, long major) {
        return major == Long.MIN_VALUE ? first(root) : seekAfter(root, major - 1, Long.MAX_VALUE);
    }

    /** Goes to the first entry that is at least this pair. */
    public boolean seek(long root, long major, long minor) {
        return minor == Long.MIN_VALUE ? seek(root, major) : seekAfter(root, major, minor - 1);
    }

    /** Goes to the first entry that is greater than this pair. If there is none, {@link #previous} finds the last. */
    public boolean seekAfter(long root, long major, long minor) {
        findGap(root, major, minor);
        return index < RunNode.count(leaf) || nextLeaf();
    }

    /**
     * Goes to the entry with this pair, in a run where pairs are unique. If there is none it returns false, and {@link
     * #insertHere} may follow.
     */
    public boolean find(long root, long major, long minor) {
        findGap(root, major, minor);
        if (index > 0) {
            int before = memory.offsetToRead(entry() - stride);
            if (memory.words[before] == major && memory.words[before + 1] == minor) {
                index--;
                return true;
            }
        }
        return false;
    }

    /**
     * Returns the entry with a unique major if it is one of the last two of a small run, and otherwise zero. It takes no
     * branch between those two, and does not move the cursor.
     */
    public long peekNearEnd(long root, long major) {
        long node = memory.get(root);
        if (node == 0 || RunNode.height(node) > 0) {
            return 0;
        }
        long last = RunNode.entry(node, RunNode.count(node) - 1, stride);
        long other = Math.max(RunNode.first(node), last - stride);
        // Both are read at once, or the second cache miss would wait for the first.
        long differs = memory.get(last) ^ major;
        long otherDiffers = memory.get(other) ^ major;
        long notLast = (differs | -differs) >> 63;
        return (notLast & otherDiffers) == 0 ? last + ((other - last) & notLast) : 0;
    }

    public boolean next() {
        return ++index < RunNode.count(leaf) || nextLeaf();
    }

    public boolean previous() {
        if (--index >= 0) {
            return true;
        }
        long slot = path.sidestep(false);
        if (slot != 0) {
            enter(slot);
            index = RunNode.count(leaf) - 1;
        }
        return slot != 0;
    }

    /** Goes to where another cursor of the same stride is. */
    public void moveTo(Cursor other) {
        path.copy(other.path);
        leafSlot = other.leafSlot;
        leaf = other.leaf;
        index = other.index;
    }

    /** How many entries, from this one on, lie side by side and can go in one {@link #remove(int)}. */
    public int adjacentEntries() {
        return RunNode.count(leaf) - index;
    }

    /** Adds an entry after any equal ones, goes to it and returns its address. Its other words are arbitrary. */
    public long insert(long root, long major, long minor) {
        findGap(root, major, minor);
        return insertHere(major, minor);
    }

    /** As {@link #insert}, straight after a {@link #find} of the same pair has failed. */
    public long insertHere(long major, long minor) {
        if (leaves.mustSplit(leaf)) {
            split(major, minor);
        }
        leaf = leaves.open(leaf, index);
        memory.set(leafSlot, leaf);
        long entry = entry();
        int offset = memory.offsetToWrite(entry);
        memory.words[offset] = major;
        memory.words[offset + 1] = minor;
        return entry;
    }

    /** Removes the entry. It never needs room, and leaves the cursor nowhere. */
    public void remove() {
        remove(1);
    }

    public void remove(int entries) {
        long rest = leaves.close(leaf, index, entries);
        // A tree's first leaf is usually on its way out, and not worth moving.
        boolean draining = index == 0 && !path.isEmpty();
        memory.set(leafSlot, draining ? rest : leaves.shrinkIfSparse(rest));
        if (rest == 0) {
            path.removeEmptyChild();
        }
        leaf = 0;
    }

    /** Gives back the unused end of a run. One that was only ever appended to is then as small as it can be. */
    public void trim(long root) {
        if (last(root)) {
            enter(path.move(leafSlot, leaves, NodeEditor.Move.TRIM));
        }
    }

    /** {@linkplain Blocks#relocate Relocates} the nodes above the entry, and stays on it. */
    public void relocate() {
        enter(path.move(leafSlot, leaves, NodeEditor.Move.RELOCATE));
    }

    private void split(long major, long minor) {
        long root = path.root(leafSlot);
        // Splitting at the end keeps the leaves of an in-order stream full.
        boolean appending = index == RunNode.count(leaf) && path.isRightmost();
        int kept = appending ? index : RunNode.count(leaf) / 2;
        long right = leaves.copyTail(leaf, kept);
        memory.set(leafSlot, RunNode.lengthen(leaf, kept - RunNode.count(leaf)));
        long boundMajor = appending ? major : memory.get(RunNode.first(right));
        long boundMinor = appending ? minor : memory.get(RunNode.first(right) + 1);
        path.addChild(root, boundMajor, boundMinor, right, appending);
        findGap(root, major, minor);
    }

    /** Goes to the gap after every entry that is at most this pair, which may be at the end of a leaf. */
    private void findGap(long root, long major, long minor) {
        path.clear();
        long slot = root;
        long node = memory.get(slot);
        while (RunNode.height(node) > 0) {
            int child = Search.child(
                    memory.words, memory.offsetToRead(RunNode.first(node)), RunNode.count(node), major, minor);
            path.push(slot, child);
            slot = RunNode.entry(node, child, BRANCH_STRIDE) + CHILD;
            node = memory.get(slot);
        }
        leafSlot = slot;
        leaf = node;
        index = RunNode.count(node) == 0
                ? 0
                : Search.rank(
                        memory.words,
                        memory.offsetToRead(RunNode.first(node)),
                        RunNode.count(node),
                        stride,
                        major,
                        minor);
    }

    private boolean nextLeaf() {
        long slot = path.sidestep(true);
        if (slot != 0) {
            enter(slot);
            index = 0;
        }
        return slot != 0;
    }

    private void enter(long slot) {
        leafSlot = slot;
        leaf = memory.get(slot);
    }
}
