package io.weir.internal.memory;

/**
 * Keeps two small runs that are read together in one block. They then cost one allocation and one page fault, and the
 * spare room that one does not need goes to the other. Each run's leaf <em>borrows</em> its part of the block; one that
 * outgrows it simply moves out. All three words lie at fixed offsets from an owner's address.
 */
public final class SharedLeaves {
    /** Runs that need more than this go their own ways. */
    static final int MOST_WORDS = 63;

    /** Asked for at a move, beyond what is needed. The size class then rounds it up. */
    private static final int MOST_SPARE_WORDS = 6;

    private final Blocks blocks;
    private final Memory memory;
    private final int firstRoot;
    private final int secondRoot;
    private final int firstStride;
    private final int secondStride;

    /** The word that holds the block's size | address, or zero. */
    private final int blockField;

    public SharedLeaves(
            Blocks blocks, int blockField, int firstRoot, int firstStride, int secondRoot, int secondStride) {
        this.blocks = blocks;
        this.memory = blocks.memory();
        this.blockField = blockField;
        this.firstRoot = firstRoot;
        this.firstStride = firstStride;
        this.secondRoot = secondRoot;
        this.secondStride = secondStride;
    }

    /** Lays both runs out afresh with room for one more entry in each, unless they are too large. There must be room. */
    public void repack(long owner) {
        long first = memory.get(owner + firstRoot);
        long second = memory.get(owner + secondRoot);
        int needed = (Node.count(first) + 1) * firstStride + (Node.count(second) + 1) * secondStride;
        if (needed > MOST_WORDS || Node.height(first | second) > 0) {
            return;
        }
        long old = memory.get(owner + blockField);
        int size = sizeOf(old);
        long block = Node.first(old);
        boolean moves = needed > size || 5 * needed < 3 * size;
        if (moves) {
            size = Blocks.roundUp(
                    old == 0 ? needed : Math.min(MOST_WORDS, needed + Math.min(needed / 4, MOST_SPARE_WORDS)));
            block = blocks.allocate(size);
            memory.set(owner + blockField, (long) size << Memory.ADDRESS_BITS | block);
        }
        int firstCapacity = Node.count(first) + 1 + (size - needed) / (firstStride + secondStride);
        int split = firstCapacity * firstStride;
        int secondCapacity = (size - split) / secondStride;
        // Whichever run is at the front of the block now moves first, so that nothing is overwritten unread.
        if (Node.isBorrowed(first)) {
            place(owner + firstRoot, firstStride, block, firstCapacity);
            place(owner + secondRoot, secondStride, block + split, secondCapacity);
        } else {
            place(owner + secondRoot, secondStride, block + split, secondCapacity);
            place(owner + firstRoot, firstStride, block, firstCapacity);
        }
        if (moves && old != 0) {
            blocks.free(Node.first(old), sizeOf(old));
        }
    }

    /** Frees the block if no entry is left in it. */
    public void freeIfUnused(long owner) {
        long block = memory.get(owner + blockField);
        if (block == 0 || isLodged(owner + firstRoot) || isLodged(owner + secondRoot)) {
            return;
        }
        evict(owner + firstRoot);
        evict(owner + secondRoot);
        memory.set(owner + blockField, 0);
        blocks.free(Node.first(block), sizeOf(block));
    }

    private void place(long root, int stride, long address, int capacity) {
        long node = memory.get(root);
        if (Node.count(node) > 0) {
            memory.copy(Node.first(node), address, Node.count(node) * stride);
        }
        if (node != 0 && !Node.isBorrowed(node)) {
            blocks.free(Node.block(node, stride), Node.capacity(node) * stride);
        }
        memory.set(root, Node.borrowed(address, Node.count(node), capacity));
    }

    private boolean isLodged(long root) {
        long node = memory.get(root);
        return Node.isBorrowed(node) && Node.count(node) > 0;
    }

    private void evict(long root) {
        if (Node.isBorrowed(memory.get(root))) {
            memory.set(root, 0);
        }
    }

    private static int sizeOf(long block) {
        return (int) (block >>> Memory.ADDRESS_BITS);
    }
}
